import pytest
from django.core.management import call_command
from django.db.models import F

from scores.actions.moderation import corrections
from scores.actions.sync.persist import persist
from scores.ledger import event_rows
from scores.ledger.amend import amend
from scores.models import Event, Total, Window
from tests.support.faults import main_partition

MAY = {"occurred_at": "2024-05-02T10:00:00Z"}


def has_changes(api):
    return api.get("/v1/windows/2024-05").expect(200)["has_changes"]


def test_a_version_made_from_wrong_totals_can_be_replaced_after_a_recount(api, work):
    api.patch("/v1/boards/main", {"publishing": "review"}).expect(200)
    api.submit("ann", 5, **MAY).expect(201)
    work()
    Total.objects.update(score=F("score") + 100)
    api.post("/v1/windows/2024-05/publish", {}).expect(202)
    work()
    assert api.top(window="2024-05") == [(1, "ann", 105)]

    call_command("rebuild_board", "main", "--recount")

    assert has_changes(api)
    api.post("/v1/windows/2024-05/publish", {}).expect(202)
    work()
    assert api.top(window="2024-05") == [(1, "ann", 5)]


@pytest.mark.parametrize("tiebreaks", [{}, {"goals": -3, "time": 0}])
def test_a_window_has_changes_only_while_its_standings_differ(api, work, tiebreaks):
    api.patch("/v1/boards/main", {"tiebreaks": [{"name": name} for name in tiebreaks]}).expect(200)
    api.submit("ann", 5, event_id="a", tiebreaks=tiebreaks, **MAY).expect(201)
    api.submit("ann", 2, **MAY).expect(201)
    work()
    ban, lift = ((api.patch, "/v1/players/ann", {"banned": banned}) for banned in (True, False))
    revoke, restore = (
        (api.post, "/v1/corrections", {"action": action, "event_id": "a"}) for action in ("revoke", "restore")
    )
    for steps in ([revoke, restore], [ban, revoke, lift, restore], [revoke, ban, restore, lift]):
        for send, path, body in steps:
            assert has_changes(api) == ((send, path, body) != steps[0])
            send(path, body).expect(200)
        assert not has_changes(api)


@pytest.mark.parametrize("is_folded", [True, False])
def test_a_new_kind_of_change_is_its_edit_and_nothing_else(api, work, is_folded):
    api.submit("ann", 5).expect(201)
    work() if is_folded else persist([main_partition()])
    revisions = dict(Window.objects.values_list("key", "revision"))

    def change_points(amendment):
        with amendment.changing_events(main_partition().board, [Event.objects.get().player_id]):
            Event.objects.update(points=7)

    amend(change_points, "staff")

    assert api.top() == [(1, "ann", 7)]
    assert {window.revision - revisions[window.key] for window in Window.objects.all()} == {1}


def test_only_a_change_to_a_deciding_event_reads_the_players_others(api, work, monkeypatch):
    for at in range(4):
        api.submit("bot", 2**at, event_id=f"e{at}").expect(201)
    work()
    read, of_players = [], event_rows.of_players
    monkeypatch.setattr(
        event_rows,
        "of_players",
        lambda *args, **more: (read.append(row) or row for row in of_players(*args, **more)),
    )
    for action, event_id, score, reads in [
        ("revoke", "e1", 13, 0),
        ("revoke", "e3", 5, 4),
        ("restore", "e3", 13, 0),
    ]:
        read.clear()
        api.post("/v1/corrections", {"action": action, "event_id": event_id}).expect(200)
        assert (api.top(), len(read)) == ([(1, "bot", score)], reads)
    call_command("verify_board", "main")


def test_revoking_by_player_reads_each_event_once(api, work, monkeypatch):
    api.submit_batch([{"user_id": "bot", "points": 1}] * 100)
    work()
    monkeypatch.setattr(corrections, "STEP_EVENTS", 10)
    read, of_players = [], event_rows.of_players
    monkeypatch.setattr(
        event_rows,
        "of_players",
        lambda *args, **more: (read.append(row) or row for row in of_players(*args, **more)),
    )

    assert api.post("/v1/corrections", {"action": "revoke", "user_id": "bot"}).expect(200)["changed"] == 100

    assert (len(read), api.top()) == (100, [])
