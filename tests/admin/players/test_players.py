import json

import pytest
from django.apps import apps

from players.models import Player
from scores.admin.players import player_search
from scores.admin.shared.base import url
from scores.ledger import search
from scores.models import AuditEntry, Event, Job, UploadPiece
from tests.admin.support import LAST_YEAR, board_pk, event_pk, player_pk


def test_each_event_says_why_it_does_not_count(api, admin, work, published):
    api.submit("ann", 1, event_id="now").expect(201)
    api.submit("ann", 2, event_id="doubtful", verified=False).expect(201)
    api.submit("ann", 3, event_id="late", occurred_at=LAST_YEAR).expect(201)
    api.post("/v1/corrections", {"action": "revoke", "event_id": "ann-1", "reason": "Aimbot"}).expect(200)
    work()

    def outcomes():
        page = admin.get(url("players_player_change", player_pk("ann"))).context
        return {v.event.event_id: (v.outcome, len(v.outdated)) for v in page["statuses"]}

    assert outcomes() == {
        "now": ("counted", 0),
        "doubtful": ("unverified", 0),
        "late": ("late", 1),
        "ann-1": ("revoked", 1),
    }
    page = admin.read("players_player_change", player_pk("ann"))
    assert "Late, awaiting review" in page
    assert "Aimbot" in page
    assert "2025-05, version 1 1 of 3 30" in page

    admin.send("scores_window_publish", published.pk, reason="Seen")
    work()
    assert (outcomes()["late"], outcomes()["ann-1"]) == (("counted", 0), ("revoked", 0))
    admin.send(
        "scores_event_correct", query={"action": "restore", "event": event_pk("ann-1")}, reason="Sorry"
    )
    assert outcomes()["ann-1"] == ("corrected", 1)
    admin.send("players_player_ban", player_pk("ann"), reason="Cheat")
    assert outcomes()["now"] == ("banned", 0)


def test_search_reaches_old_players_by_the_start_of_id_or_name(admin, monkeypatch):
    monkeypatch.setattr(player_search, "NEWEST_PLAYERS", 1)
    for user_id, name in (("kai2", None), ("kai", "Red Fox"), ("x", "KAIser"), ("y", "Blue Fox")):
        Player.objects.create(user_id=user_id, name=name)
    assert [player.user_id for player in player_search.find_players("kai", 10)] == ["kai", "x", "kai2"]
    assert [player.user_id for player in player_search.find_players("fox", 10)] == ["y"]


def test_one_search_finds_events_by_id_proof_or_player(api, admin, work):
    api.submit("7", 1, event_id="a").expect(201)
    api.submit("kai", 1, event_id="7").expect(201)
    api.submit("kai", 1, event_id="b", proof_ref="7").expect(201)
    work()
    for by, event_id in (("", "7"), ("proof", "b"), ("player", "a")):
        page = admin.get(url("scores_event_changelist", q="7", by=by)).context
        assert [status.event.event_id for status in page["statuses"]] == [event_id]


def test_pages_of_events_miss_none_that_share_a_position(api, work):
    api.submit_batch([{"user_id": "kai", "points": 1}] * 12)
    work()
    for number, pk in enumerate(Event.objects.values_list("pk", flat=True)):
        Event.objects.filter(pk=pk).update(position=1 + number % 4)
    seen, start = [], None
    while start or not seen:
        events, start = search.newest_events(board_pk(), 5, start)
        seen += [event.pk for event in events]
    assert sorted(seen) == sorted(Event.objects.values_list("pk", flat=True))


def test_export_holds_everything(api, admin, published):
    admin.send("players_player_profile", player_pk("ann"), name="Ann", reason="Asked")
    api.submit_batch([{"user_id": "ann", "points": 1, "metadata": {"map": 1}}] * 1000)
    reply = admin.get(url("players_player_export", player_pk("ann")))
    held = json.loads(b"".join(reply.streaming_content))
    assert held["player"] == api.get("/v1/players/ann").json
    assert (held["player"]["name"], len(held["events"]), held["events"][0]["metadata"]) == (
        "Ann",
        1001,
        {"map": 1},
    )
    assert [(row["window"], row["rank"]) for row in held["standings"]] == [("2025-05", 1)]
    assert [row["reason"] for row in held["staff_actions"]] == ["Asked"]


def test_after_erasure_no_trace_is_left_by_the_console(api, admin, work, published, redis_server):
    api.submit("secret-id", 99, name="Secret Name", occurred_at=LAST_YEAR).expect(201)
    api.submit("secret-id", 5).expect(201)
    work()
    pk = player_pk("secret-id")
    (live,) = [
        key
        for key in redis_server.client.scan_iter(_type="zset")
        if redis_server.client.zscore(key, "secret-id")
    ]
    redis_server.client.zincrby(live, 1, "secret-id")
    admin.send("scores_board_verify", board_pk())
    admin.send("scores_window_preview", published.pk)
    admin.upload(b"user_id,name,points\nsecret-id,Secret Name,1", "secret-id.csv", window="2025-04")
    imported = admin.upload(b"user_id,points\nx,1", "Secret Name.csv", window="2025-03")
    work()
    admin.send("scores_job_import", imported.pk)
    admin.upload(b"user_id,points\nx,secret-id", window="2025-04")
    work()
    admin.upload(b"user_id,points\nsecret-id,2", window="2025-04")
    admin.send("players_player_ban", pk, reason="secret-id cheats")
    assert Job.objects.get(kind="verify").result["count"] == 1

    assert "not the same" in admin.send("players_player_erase", pk, confirm="yes")
    assert "The player is erased" in admin.send("players_player_erase", pk, confirm="secret-id")
    admin.send("players_player_mentions", pk, all="1")
    work()
    rows = [row for model in apps.get_models() for row in model._base_manager.values_list()]
    assert [row for row in rows if "secret" in str(row).lower()] == []
    assert not UploadPiece.objects.exists()
    assert "Upload it again" in admin.read("scores_job_change", Job.objects.latest("pk").pk)


def test_a_profile_does_not_change_without_its_audit_row(api, admin, monkeypatch):
    api.put("/v1/players/ann", {"name": "Ann"}).expect(200)
    assert "no visible" in admin.send("players_player_profile", player_pk("ann"), name="\u200b", reason="x")

    def fail(*args, **kwargs):
        raise RuntimeError

    monkeypatch.setattr(AuditEntry, "save", fail)
    with pytest.raises(RuntimeError):
        admin.send("players_player_profile", player_pk("ann"), name="Other", reason="Rude")
    assert api.get("/v1/players/ann").json["name"] == "Ann"
