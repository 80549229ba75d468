import re

import pytest
from axes.models import AccessAttempt, AccessLog
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.urls import get_resolver
from django_otp.plugins.otp_static.models import StaticToken

from scores.actions.finish_restore import finish_restore
from scores.admin.shared.base import url
from scores.rules.progress import no_progress
from tests.admin.sign_in.support import (
    CODE,
    LOGIN,
    OWN,
    PASSWORD,
    code_of,
    is_in,
    recovery_codes,
    set_up,
    with_password,
)


@pytest.fixture
def mo(api):
    return User.objects.create_superuser("mo", password=PASSWORD)


def every_route(patterns=None, prefix="/"):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"\(\?P<app_label>(\w+).*?\)", r"\1", str(each.pattern)).strip("^$")
        route = re.sub(r"\(\?P<.*?\)|<.*?>", "1", route)
        if hasattr(each, "url_patterns"):
            yield from every_route(each.url_patterns, route)
        elif route.startswith("/admin/"):
            yield route


def test_a_code_is_needed_and_works_once(mo, admin, later):
    browser, elsewhere = with_password(), with_password()
    browser.get(OWN)
    assert "That code is wrong" in browser.post(OWN, {"code": "12345"}).text
    assert is_in(with_password())
    key, codes = set_up(browser)
    assert (len(set(codes)), is_in(browser), is_in(elsewhere)) == (10, True, False)
    assert not StaticToken.objects.filter(token=codes[0].replace("-", "")).exists()

    later(30)
    for code in (code_of(key), f" {codes[0].upper()} "):
        first, second = with_password(next="/admin/auth/user/"), with_password()
        assert (first.reply.url, is_in(first)) == (CODE, False)
        assert first.post(CODE, {"code": code}).url == "/admin/auth/user/"
        assert "was used already" in second.post(CODE, {"code": code}).text
        assert (is_in(first), is_in(second)) == (True, False)

    assert "9 recovery codes left" in browser.post(OWN, {"do": "remove", "code": "nonsense"}).text
    renewed = recovery_codes(browser.post(OWN, {"do": "renew", "code": codes[1]}))
    assert "That code is wrong" in browser.post(OWN, {"do": "remove", "code": codes[2]}).text
    browser.post(OWN, {"do": "remove", "code": renewed[0]})
    assert (is_in(browser), is_in(first), is_in(with_password())) == (True, False, True)
    log = admin.read("scores_auditentry_changelist", actor="staff:mo")
    for sentence in (
        "Set up a second factor for mo",
        "with a password and a second factor",
        "Used a recovery code of mo, which leaves 9",
        "Made new recovery codes for mo",
        "Removed the second factor of mo",
    ):
        assert sentence in log


@pytest.mark.only_on("sqlite")
def test_no_route_opens_on_a_password_alone(mo, settings):
    routes = [route for route in every_route() if not route.startswith(LOGIN) and route != "/admin/logout/"]
    assert len(routes) > 80
    assert not [route for route in routes if "otp" in route]

    def ends(browser, method, route):
        reply = getattr(browser, method)(route)
        if route == "/admin/search/" and reply.url == url("players_player_changelist"):
            reply = browser.get(reply.url)
        assert reply.status_code == 302, route
        return reply.url.partition("?")[0]

    settings.LEADERBOARD_REQUIRE_SECOND_FACTOR = True
    browser = with_password()
    for method in ("get", "post"):
        assert {ends(browser, method, route) for route in routes if route != OWN} == {OWN}
    assert "is silent" not in browser.get(OWN).text
    set_up(browser)
    assert "by LEADERBOARD_REQUIRE_SECOND_FACTOR" in browser.send("auth_user_require_factor")

    settings.LEADERBOARD_REQUIRE_SECOND_FACTOR = False
    browser = with_password()
    for method in ("get", "post"):
        assert {ends(browser, method, route) for route in routes} == {LOGIN}


@pytest.mark.only_on("sqlite")
def test_wrong_codes_lock_out_although_the_password_is_right(mo, admin, later):
    key, codes = set_up(with_password())
    later(30)
    waiting = with_password()
    replies = [with_password().post(CODE, {"code": "000000"}).status_code for _ in range(5)]
    assert replies == [200, 200, 200, 200, 429]
    assert waiting.post(CODE, {"code": codes[0]}).status_code == with_password().reply.status_code == 429
    assert "000000" not in AccessAttempt.objects.get().post_data
    assert "Locked out mo" in admin.read("scores_auditentry_changelist")

    for number in range(15):  # from many addresses, none of which is locked out
        later(0.02 * 2 ** min(number + 4, 8))
        waiting.post(CODE, {"code": "000000"}, REMOTE_ADDR=f"127.0.1.{number}")
    assert waiting.post(CODE, {"code": code_of(key)}, REMOTE_ADDR="127.0.2.1").status_code == 200
    assert waiting.post(CODE, {"code": codes[0]}, REMOTE_ADDR="127.0.2.1").status_code == 302


@pytest.mark.only_on("sqlite")
def test_a_half_finished_login_ends_with_time_or_a_new_password(mo, later):
    _, codes = set_up(with_password())
    slow = with_password()
    later(601)
    assert slow.post(CODE, {"code": codes[0]}).url == LOGIN
    browser = with_password()
    mo.set_password("another")
    mo.save()
    assert browser.post(CODE, {"code": codes[0]}).url == LOGIN


def test_an_administrator_requires_and_resets(mo, admin, staff):
    moderator, browser = staff("Moderators"), with_password()
    for address in (url("auth_user_require_factor"), url("auth_user_reset_factor", mo.pk)):
        assert moderator.post(address).status_code == 403
    set_up(admin)
    assert "These accounts have none: mo" in admin.read("auth_user_require_factor")
    old_page = admin.shown(url("auth_user_require_factor"))
    admin.send("auth_user_require_factor")
    assert "Nothing was done" in admin.send("auth_user_require_factor", **old_page)
    assert browser.get("/admin/").url == OWN
    set_up(browser)
    assert "mo Superuser Active Set up Reset" in admin.read("auth_user_changelist")

    admin.send("auth_user_reset_factor", mo.pk)
    assert browser.get("/admin/").url.startswith(LOGIN)
    browser = with_password()
    set_up(browser)
    call_command("reset_second_factor", "mo")
    assert not is_in(browser)
    with pytest.raises(CommandError, match="has no second factor"):
        call_command("reset_second_factor", "mo")
    admin.send("auth_user_require_factor")
    assert is_in(with_password())
    log = admin.read("scores_auditentry_changelist")
    assert (log.count("Removed the second factor of mo"), log.count("Made a second factor")) == (2, 2)


@pytest.mark.only_on("sqlite")
def test_a_session_that_was_ended_unseen_does_not_come_back(mo, admin):
    forgotten, browser = with_password(), with_password()
    set_up(browser)
    call_command("reset_second_factor", "mo")
    assert not is_in(forgotten)

    stolen = with_password()
    rights = {"username": "mo", "is_staff": "on", "is_superuser": "on"}
    admin.send("auth_user_change", mo.pk, **rights)
    admin.send("auth_user_change", mo.pk, is_active="on", **rights)
    assert (is_in(stolen), is_in(admin), is_in(with_password())) == (False, True, True)
    assert not AccessLog.objects.exists()  # no page shows it, and nothing would ever prune it


@pytest.mark.only_on("sqlite")
def test_a_restore_logs_everyone_out(mo, tmp_path):
    browser = with_password()
    finish_restore(tmp_path / "lost.csv", no_progress)
    assert not is_in(browser)
