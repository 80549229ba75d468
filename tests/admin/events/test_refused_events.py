import json
import threading

import pytest

from players.models import Player
from scores.actions.finish_restore import finish_restore
from scores.actions.submit import refused_events
from scores.admin.shared.base import url
from scores.api import refused
from scores.models import ApiKey, AuditEntry, Event, RefusedEvent, SetAside
from scores.queries.boards import catalog
from scores.queries.history.refused_events import for_export
from scores.rules import limits
from scores.rules.api.refusals import Code, Refusal
from scores.rules.progress import no_progress
from scores.rules.scoring.events import Submission
from tests.admin.support import board_pk, event_pk, player_pk


def refuse(api, user_id, points=77, **fields):
    api.patch("/v1/boards/main", {"max_points": 9}).expect(200)
    api.submit(user_id, points, **fields).expect(409, 422)
    refused_events.wait_until_stored()


def test_a_refusal_is_found_wherever_staff_would_look_until_an_erasure(api, admin, published):
    refuse(api, "ann", event_id="win", proof_ref="match")
    refuse(api, "stranger", 5, event_id="ann-1")
    pages = [admin.read("scores_event_changelist", q=text) for text in ("ann", "win", "match")]
    pages += [admin.read("players_player_change", player_pk("ann")), admin.read("scores_window_changelist")]
    assert all("points 77" in page and "must be at most 9" in page for page in pages)
    assert "points 77" not in admin.read("players_player_change", player_pk("bob"))

    original = url("scores_event_change", event_pk("ann-1"))
    assert original in admin.get(url("players_player_changelist", q="stranger")).text
    assert "stranger , points 5" in admin.read("scores_event_change", event_pk("ann-1"))

    ann = Player.objects.get(user_id="ann")
    assert [(row["event_id"], row["points"]) for row in for_export(ann)] == [("win", "77")]
    api.delete("/v1/players/ann").expect(204)
    assert (RefusedEvent.objects.count(), "ann" in str(RefusedEvent.objects.values_list())) == (1, False)


@pytest.mark.only_on("sqlite")
def test_an_event_set_aside_and_its_original_lead_to_each_other(admin, published):
    event = Event.objects.get(event_id="ann-1")
    SetAside.objects.create(board_id=board_pk(), position=1, digest=event.digest, detail="other points")
    assert url("scores_event_change", event.pk) in admin.get(url("scores_window_changelist")).text
    assert "other points" in admin.read("scores_event_change", event.pk)


def test_only_the_newest_stay(api, monkeypatch):
    monkeypatch.setattr(refused_events, "MOST_KEPT", 2)
    for user_id in "abc":
        refuse(api, user_id)
    assert list(RefusedEvent.objects.order_by("pk").values_list("user_id", flat=True)) == ["b", "c"]
    assert not refused_events.expired().exists()
    monkeypatch.setattr(refused_events, "KEPT_FOR", 0)
    assert refused_events.expired().count() == 2


@pytest.mark.only_on("sqlite")
def test_a_request_does_not_wait_for_sql(api, monkeypatch):
    answered, batches = threading.Event(), []
    monkeypatch.setattr(refused_events, "REST_SECONDS", 0)
    monkeypatch.setattr(refused_events, "_store", lambda batch: answered.wait() and batches.append(batch))
    for _ in range(3 * refused_events.MOST_WAITING):
        refused_events.remember(
            catalog.board("main"), Submission(user_id="a", points=1), Refusal(Code.INVALID, "no")
        )
    answered.set()
    refused_events.wait_until_stored()
    assert 0 < sum(map(len, batches)) <= 2 * refused_events.MOST_WAITING + 1


@pytest.fixture
def full_allowance(monkeypatch):
    monkeypatch.setattr(refused, "_spent_until", {True: 0.0, False: 0.0})


def test_every_cause_leaves_one_trace(api, admin, make_key, full_allowance):
    api.create_board("other")
    revoked = make_key("write")
    admin.send("scores_apikey_revoke", ApiKey.objects.latest("pk").pk)
    catalog.forget()

    def text(event, ending):
        return f"{json.dumps(event)[:-1]}{ending}".encode()

    causes = {
        "misspelt": lambda event: api.post("/v1/scores", event | {"pionts": 1}),
        "camel": lambda event: api.post("/v1/scores", {"userId": "camel", "eventId": event["event_id"]}),
        "spaced": lambda event: api.post("/v1/scores", event | {"user_id": "spaced "}),
        "wordy": lambda event: api.post("/v1/scores", event | {"points": "many"}),
        "future": lambda event: api.post("/v1/scores", event | {"occurred_at": "2099-01-01T00:00:00Z"}),
        "broken": lambda event: api.post("/v1/scores", text(event, ",")),
        "huge": lambda event: api.post("/v1/scores", text(event, " " * limits.BODY_BYTES + "}")),
        "query": lambda event: api.post("/v1/scores?nonsense=1", event),
        "method": lambda event: api.put("/v1/scores", event),
        "slash": lambda event: api.post("/v1/scores/", event),
        "board": lambda event: api.post("/v1/boards/nope/scores", event),
        "revoked": lambda event: api.with_key(revoked).post("/v1/scores", event),
        "keyless": lambda event: api.with_key(None).post("/v1/scores", event),
        "scope": lambda event: api.with_key(make_key("read")).post("/v1/scores", event),
        "cover": lambda event: api.with_key(make_key("write", ["other"])).post("/v1/scores", event),
        "bare list": lambda event: api.post("/v1/events", [event]),
        "batch key": lambda event: api.with_key(revoked).post("/v1/events", {"events": [event]}),
        "batch field": lambda event: api.post("/v1/events", {"events": [event | {"pionts": 1}]}),
        "batch board": lambda event: api.post("/v1/events", {"events": [event | {"board": "nope"}]}),
    }
    told = {}
    for cause, send in causes.items():
        reply = send({"user_id": cause, "event_id": f"{cause}-1", "points": 1}).json
        told[cause] = (cause, f"{cause}-1", reply.get("results", [reply])[0]["detail"])
    refused_events.wait_until_stored()
    assert sorted(RefusedEvent.objects.values_list("user_id", "event_id", "detail")) == sorted(told.values())
    assert "No such board nope" in admin.read("scores_event_changelist", q="board-1")
    page = admin.read("scores_event_changelist", q="revoked", board=board_pk())
    assert ("unknown or revoked" in page, "anyone may have sent it" in page) == (True, True)
    assert api.get("/v1/player-data/board").json["refused_events"][0]["board"] == "nope"


def test_a_flood_without_a_key_pushes_out_nothing_of_a_game(api, monkeypatch, full_allowance):
    monkeypatch.setattr(refused_events, "MOST_KEPT", 2)
    monkeypatch.setattr(refused_events, "MOST_KEPT_WITHOUT_KEY", 3)
    monkeypatch.setattr(refused, "SECONDS_PER_REQUEST", 600)
    refuse(api, "ann")
    for flood in "ab":
        api.with_key(None).post("/v1/events", {"events": [{"user_id": flood}] * 9}).expect(401)
    api.submit("bob", 1, pionts=1).expect(400)
    refused_events.wait_until_stored()
    assert sorted(RefusedEvent.objects.values_list("user_id", flat=True)) == ["a", "a", "a", "ann", "bob"]


def test_someone_who_never_reached_the_ledger_is_found_exported_and_erased(api, admin, staff):
    refuse(api, "zoë")
    content = json.dumps({"event_id": "jeu-é", "proof_ref": "match"})
    for position, user_id in enumerate(("zoë", "yan")):
        SetAside.objects.create(
            board_id=board_pk(), position=position, user_id=user_id, detail="clash", content=content
        )
    for page in ("scores_event_changelist", "scores_event_refused"):
        assert ["clash" in admin.read(page, q=text) for text in ("yan", "jeu-é", "match", "jeu")] == [
            True
        ] * 3 + [False]
    assert "Export data" not in staff("Viewers").read("players_player_changelist", q="zoë")
    assert "Export data Erase…" in admin.read("players_player_changelist", q="zoë")
    held = json.loads(admin.get(url("players_player_export_unregistered", user_id="zoë")).getvalue())
    assert (len(held["refused_events"]), len(held["events_set_aside"])) == (1, 1)

    admin.send("players_player_erase_unregistered", query={"user_id": "zoë"}, confirm="zoë")
    api.delete("/v1/players/yan").expect(204)
    assert (RefusedEvent.objects.count(), SetAside.objects.count()) == (0, 0)
    assert admin.read("scores_auditentry_changelist").count("Erased someone who had only") == 2
    assert admin.get(url("players_player_export_unregistered", user_id="zoë")).status_code == 404


def test_a_restore_erases_them_again(api, tmp_path):
    for user_id in ("zoë", "yan"):
        refuse(api, user_id)
    backed_up = RefusedEvent.objects.get(user_id="zoë")
    api.delete("/v1/players/zoë").expect(204)
    backed_up.save()
    AuditEntry.objects.filter(action=AuditEntry.Action.ERASE_REFUSED).delete()
    assert finish_restore(tmp_path / "lost.csv", no_progress).erasures == 1
    assert RefusedEvent.objects.get().user_id == "yan"

    refuse(api, "zoë")
    assert finish_restore(tmp_path / "lost.csv", no_progress).erasures == 0


def test_a_stranger_neither_brings_back_an_erased_id_nor_passes_for_the_game(api, full_allowance):
    api.submit("leaver", 1).expect(201)
    api.delete("/v1/players/leaver").expect(204)
    events = [{"user_id": "leaver"}, {"user_id": "ann"}, {"event_id": "nobody's"}]
    api.with_key(None).post("/v1/events", {"events": events}).expect(401)
    refuse(api, "ann")
    assert set(RefusedEvent.objects.values_list("user_id", flat=True)) == {"ann", None}
    held = api.get("/v1/player-data/ann").json["refused_events"]
    assert [each["had_key"] for each in held] == [False, True]


def test_nothing_that_is_sent_costs_another_refusal_its_trace(api, full_allowance, caplog):
    odd = ["\ud800", "a\0b", "", " ", "😀" * 999, None, True, -1, 1.5, 10**99, [], {"a": 1}]
    fields = ("user_id", "event_id", "proof_ref", "points", "board")
    events = [{"user_id": "ann", "pionts": 1, field: value} for field in fields for value in odd]
    events += [{"user_id": "ann", "points": 1, value: 1} for value in odd[:5]] + odd
    for client in (api, api.with_key(None)):
        client.post("/v1/events", json.dumps({"events": events}).encode())
        for value in odd[:5]:
            client.post("/v1/scores", json.dumps({"user_id": "bob", "points": 1, value: 1}).encode())
    refused_events.wait_until_stored()
    assert "could not be stored" not in caplog.text
    assert RefusedEvent.objects.filter(user_id="bob").count() == 10
