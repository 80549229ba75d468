import pytest

from scores.admin.shared.base import url
from scores.models import Webhook
from tests.admin.support import shown_on
from tests.support.history import ban
from tests.support.webhooks import Receiver, deliver, only_loopback

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def receiver(transactional_db, settings):
    settings.LEADERBOARD_WEBHOOK_ALLOW = ["127.0.0.1/32"]
    with only_loopback(), Receiver() as receiver:
        yield receiver


def test_a_webhook_from_creation_to_deletion(receiver, api, admin):
    form = {"url": receiver.url, "types": ["player.banned"]} | shown_on(admin.get(url("scores_webhook_add")))
    assert "There is no board" in admin.send("scores_webhook_add", **form, boards="nope")
    created = admin.send("scores_webhook_add", **form)
    assert "Nothing was done" in admin.send("scores_webhook_add", **form)
    webhook = Webhook.objects.get()
    assert webhook.secret in created

    asked = admin.send("scores_webhook_test", webhook.pk)
    assert "You asked for a test." in asked
    assert "waits for the job worker" in asked
    deliver()
    assert "Delivered, 204" in admin.read("scores_webhook_change", webhook.pk)
    assert "neither paused nor failing" in admin.read("scores_webhook_resume", webhook.pk)

    receiver.answer = lambda handler: 500
    api.submit("ann", 1).expect(201)
    ban(api, "ann")
    deliver()
    pages = admin.read("scores_webhook_changelist") + admin.read("scores_webhook_change", webhook.pk)
    assert "500 204" in pages
    assert "The next try is at" in pages
    assert webhook.secret not in pages
    assert f"1 webhook is not delivering, so changes wait. {webhook.pk} is failing" in admin.read("index")

    assert "Changes that wait now: 1." in admin.read("scores_webhook_delete", webhook.pk)
    assert "leave the time empty: 1." in admin.read("scores_webhook_replay", webhook.pk)

    receiver.answer = lambda handler: 204
    for page in (admin.send("scores_webhook_resume", webhook.pk), admin.read("scores_webhook_changelist")):
        assert ("Retrying" in page, "Active" in page) == (True, False)
    deliver()
    assert "Active" in admin.read("scores_webhook_change", webhook.pk)
    assert "changes that it never got" in admin.read("scores_webhook_replay", webhook.pk)
    assert "lies ahead" in admin.send("scores_webhook_replay", webhook.pk, since="2999-01-01T00:00")
    assert "You asked for" in admin.send("scores_webhook_replay", webhook.pk, since="2025-01-01T00:00")
    deliver()
    assert [change["type"] for change in receiver.changes[1:]] == ["player.banned"] * 3

    assert "No webhooks" in admin.send("scores_webhook_delete", webhook.pk)
    log = admin.read("scores_auditentry_changelist")
    assert "Deleted the webhook" in log
    assert "send the changes since 2025-01-01 00:00:00 UTC" in log


def test_the_pages_say_what_is_not_sent(receiver, api, admin):
    admin.send("scores_webhook_add", url=receiver.url, boards="main, track-*")

    def pages():
        return admin.read("scores_webhook_changelist") + admin.read(
            "scores_webhook_change", Webhook.objects.get().pk
        )

    assert pages().count("Every change except bans, merges and erasures") == 2
    assert "No board matches track-* yet" in pages()
    api.create_board("track-1")
    assert "No board matches" not in pages()


def test_a_delivery_names_its_board_and_window(receiver, api, admin, published):
    webhook = Webhook.objects.create(url=receiver.url, sent_through=0)
    old_page = admin.shown(url("scores_webhook_replay", webhook.pk))
    deliver()
    assert "window.published, on main , window 2025-05, version 1" in admin.read(
        "scores_webhook_change", webhook.pk
    )
    assert "not delivering" not in admin.read("index")
    admin.send("scores_webhook_replay", webhook.pk)
    assert "Nothing was done" in admin.send("scores_webhook_replay", webhook.pk, **old_page)
