import logging
import threading
import time

import pytest
import standardwebhooks
from django.utils.http import http_date

from scores import tasks
from scores.background import leases
from scores.models import AuditEntry, Board, Change, Webhook
from scores.rules import limits
from scores.rules.windows.times import DAY, HOUR, SECOND
from scores.webhooks import actions, delivery, expiry, sending
from stores import clock, sql
from tests.support.queries import sql_cursors
from tests.support.waiting import eventually
from tests.support.webhooks import Receiver, deliver, senders


def ids(receiver):
    return [change["id"] for change in receiver.changes]


def test_it_sends_the_feed_from_its_creation_on_signed_and_in_order(api, receiver, happen):
    (before,) = happen()
    secret = api.post("/v1/webhooks", {"url": receiver.url}).expect(201)["secret"]
    happen(2, details={"window": "2024-05"})
    api.create_board("laps", decimals=1, announce_leaders=1)
    api.submit("ann", "9.5", "laps").expect(201)
    tasks.announce_leaders.run()
    deliver()
    verify = standardwebhooks.Webhook(secret).verify
    verified = [verify(request.body, request.headers) for request in receiver.requests]
    assert verified == api.get("/v1/changes", after=before).expect(200)["items"]
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 3
    assert not delivery.has_work()


def test_a_failure_holds_back_what_follows_until_it_is_paused_and_resumed(
    api, hook, receiver, happen, caplog
):
    caplog.set_level(logging.INFO)
    first, second = happen(2)
    receiver.answer = lambda handler: 500
    deliver()
    assert api.get(hook["path"]).expect(200)["status"] == "failing"
    assert 0 < Webhook.objects.get().retry_at - Webhook.objects.get().failing_since < 9 * SECOND

    for failing_for, status in ((3 * DAY - HOUR, "failing"), (3 * DAY, "paused")):
        Webhook.objects.update(retry_at=0, failing_since=clock.now() - failing_for)
        deliver()
        assert api.get(hook["path"]).expect(200)["status"] == status
        assert not delivery.has_work()

    receiver.answer = lambda handler: 200
    assert api.post(f"{hook['path']}/resume").expect(200)["status"] == "active"
    deliver()
    assert ids(receiver) == [first] * 4 + [second]
    assert len({request.headers["webhook-id"] for request in receiver.requests[:4]}) == 1
    shown = api.get(hook["path"])
    assert [each["status"] for each in shown.json["deliveries"]] == [200, 200, 500, 500, 500]
    assert "is paused" in caplog.text
    audit = list(AuditEntry.objects.filter(action__endswith="webhook").order_by("pk").values())
    assert [entry["action"] for entry in audit] == ["create_webhook", "resume_webhook"]
    assert hook["secret"][6:] not in f"{caplog.text}{shown.text}{api.get('/v1/webhooks').text}{audit}"


@pytest.mark.only_on("sqlite")
def test_the_waits_grow_to_a_ceiling_and_are_spread():
    for failures, longest in {1: 2 * SECOND, 2: 4 * SECOND, 3: 8 * SECOND, 99: 4 * HOUR}.items():
        waits = [delivery.wait_after(failures) / longest for _ in range(500)]
        assert 0.75 <= min(waits) < 0.8 < 0.95 < max(waits) <= 1


def test_a_receiver_that_is_gone_pauses_it_at_once_and_loses_nothing(api, hook, receiver, happen):
    first, second = happen(2)
    receiver.answer = lambda handler: 410
    deliver()
    assert api.get(hook["path"]).expect(200)["status"] == "paused"

    receiver.answer = lambda handler: 204
    api.post(f"{hook['path']}/resume").expect(200)
    deliver()
    assert ids(receiver) == [first, first, second]


def test_retry_after_puts_the_next_try_off(hook, receiver, happen):
    happen()
    waits = {"600": 600, http_date(time.time() + 7200): 7200, "9" * 18: 3 * 86_400}
    for header, seconds in (waits | dict.fromkeys(["0", "-5", "soon", "\xb2", http_date(0)], 2)).items():
        reply = f"HTTP/1.1 429 Too Many Requests\r\nRetry-After: {header}\r\n\r\n".encode("latin1")
        receiver.answer = lambda handler, reply=reply: handler.wfile.write(reply) and None
        Webhook.objects.update(retry_at=0, failures=0, failing_since=None)
        deliver()
        webhook = Webhook.objects.get()
        assert 0.75 * seconds <= (webhook.retry_at - webhook.failing_since) / SECOND <= seconds, header


@pytest.mark.parametrize("final", [204, 500])
def test_interim_replies_are_passed_over(receiver, final):
    interim = b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
    receiver.answer = lambda handler: handler.wfile.write(interim) and final
    assert sending.send(receiver.url, "whsec_c2VjcmV0", "1", b"{}").status == final


def test_types_and_boards_choose_what_is_sent(api, receiver, happen):
    api.create_board("cup")
    wishes = {
        "/types": {"types": ["player.banned"]},
        "/boards": {"boards": ["cup", "track_*"]},
        "/both": {"boards": ["cup"], "types": ["window.published", "player.banned"]},
    }
    for path, wish in wishes.items():
        api.post("/v1/webhooks", {"url": receiver.url.replace("/hook", path), **wish}).expect(201)
    (renamed,) = happen(type="window.published", slug="trophy", board=Board.objects.get(slug="cup"))
    (made_again,), (track,), (ban,) = (
        happen(slug="cup"),
        happen(slug="track_1"),
        happen(1, "player.banned", None),
    )
    happen(slug="track-1", type="window.published")
    deliver()
    assert {
        path: [each.change["id"] for each in receiver.requests if each.path == path] for path in wishes
    } == {
        "/types": [ban],
        "/boards": [renamed, made_again, track],
        "/both": [renamed, ban],
    }
    assert not delivery.has_work()


def test_a_replay_during_a_delivery_is_not_lost_and_never_skips(api, hook, receiver, happen):
    first, second, third = happen(3)
    api.post(f"{hook['path']}/replay", {"after": third}).expect(200)

    def replay_once(handler):
        if len(receiver.requests) == 3:
            with sql.long_timeout():
                actions.replay_webhook(hook["id"], first, "tests")
        return 204

    receiver.answer = replay_once
    deliver()
    assert ids(receiver) == [first, second, third, second, third]


def test_a_test_is_sent_once_even_while_paused_and_few_deliveries_are_kept(api, hook, receiver, monkeypatch):
    monkeypatch.setattr(limits, "DELIVERIES_KEPT", 2)
    Webhook.objects.update(paused=True)
    for status in (200, 500, 201):
        receiver.answer = lambda handler, status=status: status
        api.post(f"{hook['path']}/test").expect(202)
        deliver()
    assert [change["type"] for change in receiver.changes] == ["webhook.test"] * 3
    shown = api.get(hook["path"]).expect(200)
    assert (shown["status"], [each["status"] for each in shown["deliveries"]]) == ("paused", [201, 500])


def test_deleting_it_during_a_delivery_ends_it(api, hook, receiver, happen):
    deleted = threading.Event()
    receiver.answer = lambda handler: deleted.wait(15) and 204
    happen(2)
    delivery.start_work()
    eventually(lambda: receiver.requests)
    api.delete(hook["path"]).expect(204)
    deleted.set()
    deliver()
    assert len(receiver.requests) == 1
    assert api.delete(hook["path"]).expect(404)["code"] == "webhook_not_found"


def test_receivers_that_hang_delay_no_other_webhook_and_no_publish(api, hook, receiver, happen, work):
    with Receiver() as silent:
        silent.answer = silent.hang
        for _ in range(8):  # more than this process has SQL connections
            api.post("/v1/webhooks", {"url": silent.url}).expect(201)
        happen()
        eventually(lambda: delivery.start_work() or len(silent.requests) == 8)
        api.submit("ann", 1, occurred_at="2024-05-14T00:00:00Z").expect(201)
        eventually(lambda: work() or "window.published" in [change["type"] for change in receiver.changes])
        assert (len(silent.requests), Webhook.objects.filter(failures=0).count()) == (8, 9)


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("start", "piece", "status"),
    [
        (b"", b"", None),
        (b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a", None),
        (b"", b"HTTP/1.1 100 Continue\r\n\r\n", None),
        (b"", b"HTTP/1.1 102 Processing\r\n\r\n", None),
        (b"HTTP/1.1 200 OK\r\n\r\n", b"a" * 10_000, 200),
    ],
    ids=["silence", "headers", "continue", "processing", "body"],
)
def test_a_reply_without_end_is_cut_off(receiver, monkeypatch, start, piece, status):
    def drip(handler):
        handler.wfile.write(start)
        while not receiver.closing.wait(0.01):
            handler.wfile.write(piece)

    receiver.answer = drip
    monkeypatch.setattr(sending, "DEADLINE_SECONDS", 10 if status else 0.2)
    outcome = sending.send(receiver.url, "whsec_c2VjcmV0", "1", b"{}")
    assert outcome == (status, None if status else "There was no reply within 0.2 seconds.", 0)


@pytest.mark.only_on("sqlite")
def test_a_webhook_that_another_process_holds_is_left_to_it(hook, receiver, happen):
    happen()
    with leases.hold(f"webhook:{hook['id']}"):
        deliver()
    assert receiver.requests == []
    deliver()
    assert len(receiver.requests) == 1


@pytest.mark.only_on("sqlite")
def test_an_idle_tick_is_one_query():
    with sql_cursors() as opened:
        assert not delivery.has_work()
    assert (len(opened), senders()) == (1, [])


def test_expiry_spares_what_a_paused_webhook_has_not_had(api, hook, receiver, happen, work):
    old = [clock.now() - age * DAY for age in (93, 92, 91, 89)]
    Change.objects.bulk_create(Change(id=at, type="window.needs_review", slug="main") for at in old)
    (new,) = happen()
    Webhook.objects.update(paused=True, sent_through=old[1])
    work()
    assert not expiry.has_expired_changes()
    assert api.get("/v1/changes", after=old[0]).expect(410)["code"] == "changes_expired"
    api.post(f"{hook['path']}/replay", {"after": old[0]}).expect(410)
    assert api.get("/v1/changes", after=old[1]).status == 410
    for after in (None, 0, old[1] + 1):
        assert [each["id"] for each in api.get("/v1/changes", after=after).json["items"]] == [*old[2:], new]

    api.post(f"{hook['path']}/resume").expect(200)
    deliver()
    assert ids(receiver) == [*old[2:], new]
    work()
    assert [each["id"] for each in api.get("/v1/changes").json["items"]] == [old[3], new]


@pytest.mark.only_on("sqlite")
def test_bad_requests_are_refused(api, hook, receiver, make_key, monkeypatch):
    for key in (make_key("write"), make_key("admin", boards=["main"])):
        api.with_key(key).get("/v1/webhooks").expect(403)
        api.with_key(key).post("/v1/webhooks", {"url": receiver.url}).expect(403)
        api.with_key(key).delete(hook["path"]).expect(403)
    for field, value in (
        ("types", ["window.open"]),
        ("types", []),
        ("boards", ["mian"]),
        ("boards", ["a*b"]),
    ):
        refusal = api.post("/v1/webhooks", {"url": receiver.url, field: value}).expect(400)
        assert refusal["detail"].startswith(field)
    monkeypatch.setattr(limits, "WEBHOOKS", 1)
    assert "delete one" in api.post("/v1/webhooks", {"url": receiver.url}).expect(400)["detail"]
