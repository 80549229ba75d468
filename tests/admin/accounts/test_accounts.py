import re
from datetime import UTC, datetime

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import Group, Permission, User
from django.core.management.sql import emit_post_migrate_signal
from django.db import transaction

from scores.admin.shared.base import url
from tests.admin.support import shown_on, words

pytestmark = pytest.mark.only_on("sqlite")
PASSWORDS = dict.fromkeys(["password1", "password2"], "a long pass phrase")
ACTIVE = {"is_active": "on", "is_staff": "on"}


@pytest.fixture(autouse=True)
def quick_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def test_all_that_is_done_to_an_account_is_audited(admin, stranger):
    viewers, moderators = (Group.objects.get(name=name).pk for name in ("Viewers", "Moderators"))
    shown = shown_on(admin.get(url("auth_user_add")))
    admin.send("auth_user_add", username="mo", is_staff="on", groups=[viewers], **PASSWORDS | shown)
    mo = User.objects.get(username="mo").pk
    admin.send("auth_user_change", mo, username="mo", groups=[moderators], **ACTIVE)
    for username in ["mo"] * 7 + ["hunter2"] * 5:
        stranger.post("/admin/login/", {"username": username, "password": "wrong"})
    stranger.post("/admin/login/", {"username": "mo", "password": PASSWORDS["password1"]})
    assert AccessAttempt.objects.get(username="mo").failures_since_start == 5  # so its end has not moved
    assert "mo Moderators Locked out" in admin.read("auth_user_changelist")
    admin.send("auth_user_password_change", mo, **PASSWORDS)
    assert "mo Moderators Active" in admin.read("auth_user_changelist")

    stranger.post("/admin/login/", {"username": "mo", "password": "wrong"})
    attempt = AccessAttempt.objects.get(username="mo").pk
    assert "The failed logins of mo from 127.0.0.1" in admin.read("axes_accessattempt_delete", attempt)
    admin.send("axes_accessattempt_delete", attempt, post="yes")
    admin.send("auth_group_add", name="Auditors")
    admin.send("auth_user_delete", mo)
    log = admin.read("scores_auditentry_changelist", actor="staff:staff0")
    for sentence in (
        "Added the account mo",
        "“Groups” from nothing to Viewers",
        "“Groups” from Viewers to Moderators",
        "Set the password of mo",
        "Cleared the failed logins of mo",
        "Saved the group Auditors",
        "Deleted the account mo",
    ):
        assert log.count(sentence) == 1, sentence
    log = admin.read("scores_auditentry_changelist")
    assert (log.count("Locked out"), "hunter2" in log, "md5" in log) == (1, False, False)


def test_the_last_superuser_keeps_their_rights(admin, staff):
    me = User.objects.get().pk
    assert "last superuser" in admin.send("auth_user_change", me, username="staff0", **ACTIVE)
    assert "last superuser" in admin.send("auth_user_delete", me)
    User.objects.create_superuser("no-password")
    assert "last superuser" in admin.send("auth_user_delete", me)
    staff()
    page = url("auth_user_change", me)
    admin.post(page, {"username": "staff0", **ACTIVE, **admin.shown(page)})
    assert not User.objects.get(pk=me).is_superuser


def test_an_old_page_does_not_give_rights_back(admin):
    mo = User.objects.create_user("mo", password="secret", is_staff=True)
    mo.groups.set(groups := [Group.objects.get(name="Moderators").pk])
    page = admin.get(url("auth_user_change", mo.pk))
    assert "md5" not in shown_on(page)["shown"]
    mo.groups.clear()
    form = {"username": "moe", "groups": groups, **ACTIVE, **shown_on(page)}
    reply = admin.post(url("auth_user_change", mo.pk), form)
    assert "Groups: was Moderators , and is now nothing" in words(reply)
    assert reply.context["adminform"].form["groups"].value() == []
    assert (User.objects.get(pk=mo.pk).username, mo.groups.exists()) == ("mo", False)


def test_deleting_a_group_or_an_account_says_who_loses_what(admin):
    group = Group.objects.create(name="Judges")
    mo = User.objects.create_user("mo", is_staff=True)
    shown = admin.shown(url("auth_group_delete", group.pk))
    mo.groups.add(group)
    reply = admin.send("auth_group_delete", group.pk, **shown)
    assert "Its members: was nobody , and is now mo" in reply
    assert "lose the rights that only this group gives them: mo." in reply

    shown = admin.shown(url("auth_user_delete", mo.pk))
    assert "The group is deleted" in admin.send("auth_group_delete", group.pk)
    reply = admin.send("auth_user_delete", mo.pk, **shown)
    assert "Role: was Judges , and is now No group" in reply
    assert "What they did stays in the audit log" in reply
    assert "Deleted the group Judges" in admin.read("scores_auditentry_changelist")


def test_only_those_with_the_permission_delete_a_group_or_an_account(stranger):
    mo = User.objects.create_user("mo", is_staff=True)
    mo.user_permissions.set(Permission.objects.filter(codename__in=["change_user", "change_group"]))
    stranger.force_login(mo, "django.contrib.auth.backends.ModelBackend")
    for page in (url("auth_user_delete", mo.pk), url("auth_group_delete", Group.objects.first().pk)):
        assert stranger.post(page).status_code == 403


def test_djangos_own_pages_have_the_consoles_breadcrumbs(admin):
    def crumbs(*page):
        header = admin.get(url(*page)).text.partition("console-header")[2].partition("</header>")[0]
        return re.findall("<bdi>(.*?)</bdi>", header)

    assert crumbs("auth_user_change", User.objects.get().pk) == ["Accounts", "staff0"]
    assert crumbs("auth_group_add") == ["Groups", "Add group"]
    assert crumbs("axes_accessattempt_changelist") == ["Failed logins"]


def test_djangos_own_pages_show_times_in_utc(admin):
    at = datetime(2026, 3, 4, 15, 6, 7, tzinfo=UTC)
    attempt = AccessAttempt.objects.create(username="mo", ip_address="127.0.0.1", failures_since_start=1)
    AccessAttempt.objects.update(attempt_time=at)
    mo = User.objects.create(username="mo", last_login=at, date_joined=at)
    assert "2026-03-04 15:06:07 UTC" in admin.read("axes_accessattempt_changelist")
    page = admin.read("axes_accessattempt_change", attempt.pk)
    assert "2026-03-04 15:06:07 UTC" in page
    assert "+00:00" not in page
    assert admin.read("auth_user_change", mo.pk).count("2026-03-04 15:06:07 UTC") == 2


def test_a_deleted_group_stays_deleted(admin):
    with transaction.atomic():  # the tests share these groups
        Group.objects.get(name="Viewers").delete()
        emit_post_migrate_signal(0, False, "default")
        assert not Group.objects.filter(name="Viewers").exists()
        transaction.set_rollback(True)
