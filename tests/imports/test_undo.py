"""Taking an import back."""

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError

from scores.actions.moderation import import_undoing
from scores.imports import store
from scores.models import Correction, Event, ImportRun, Job, UnfinishedImport
from scores.queries.boards import catalog
from stores.errors import MustWait, Unavailable


@pytest.fixture
def play(api, load):
    api.create_board("cup", periods=["all_time"], operator="sum")
    return lambda content, **options: load(content, "cup", window="all", **options)


def undo(which):
    call_command("undo_import", "cup", which)


def correct(api, action, **which):
    return api.post("/v1/boards/cup/corrections", {"action": action, "reason": "Why not", **which})


def test_rankings_are_as_before_and_the_file_can_be_imported_another_way(api, play, tmp_path):
    api.submit("a", 1, "cup", event_id="live").expect(201)
    content = "event_id,user_id,points,Net\nx,a,10,7\n,b,20,8\ny,c,30,9\n"
    play(content)
    play("user_id,points\nd,2\n", filename="other.csv")
    correct(api, "revoke", user_id="c").expect(200)
    (path := tmp_path / "renamed.csv").write_text(content)
    undo(path)
    assert api.top("cup") == [(1, "d", 2), (2, "a", 1)]
    with pytest.raises(CommandError, match=r"no import to undo that matches .*\n.*\n\d+: other.csv"):
        undo(path)

    assert play(content, columns={"points": "Net"}).new == 3
    # Nothing brings the undone events back beside the new ones.
    assert correct(api, "restore", user_id="c").expect(200)["changed"] == 0
    correct(api, "restore", event_id=Event.objects.filter(points=10).get().event_id).expect(409)
    undoing = Correction.objects.get(undoes_import__isnull=False)
    api.post(f"/v1/boards/cup/corrections/{undoing.pk}/undo", {"reason": "Why not"}).expect(400)
    undo("other.csv")
    assert api.top("cup") == [(1, "c", 9), (2, "a", 8), (2, "b", 8)]
    call_command("verify_board", "cup")


def test_an_import_that_a_later_one_rests_on_is_undone_after_it(api, play):
    first = play("user_id,points\na,5\n").number
    grown = play("user_id,points\na,5\nb,1\n", repeats="skip").number
    totals = play("user_id,points\nb,9\n", totals=True).number
    for number, later in ((first, grown), (grown, totals)):
        with pytest.raises(CommandError, match=f"Import {later} left out rows that import {number}"):
            undo(number)
    ImportRun.objects.filter(pk=first).update(received_at=None)  # as format 2 left it
    for number in (totals, grown, first):
        undo(number)
    assert api.top("cup") == []
    with pytest.raises(CommandError, match="undone already"):
        undo(first)


def test_undone_totals_of_a_best_can_be_imported_again_until_they_are_pruned(api, load):
    api.create_board("cup", operator="best", periods=["all_time"])
    content = "user_id,points,occurred_at\na,5,2024-05-02\n"
    undo(load(content, "cup", window="all", totals=True).number)
    number = load(content, "cup", window="all", totals=True).number
    call_command("prune_ledger", "cup", "--before", "2024-06-01")
    with pytest.raises(CommandError, match="has been pruned"):
        undo(number)
    assert api.top("cup") == [(1, "a", 5)]


def test_a_half_import_is_undone_even_if_the_undoing_fails_once(api, play, monkeypatch):
    def fail(*_):
        if Event.objects.exists():
            raise OperationalError("gone away")

    monkeypatch.setattr(store, "CHUNK_SIZE", 1)
    content = "user_id,points\na,5\nb,1\n"
    with pytest.raises(Unavailable):
        play(content, progress=fail)
    number = ImportRun.objects.get().pk
    import_undoing.start(catalog.board("cup"), number, "", "tests")
    Job.objects.update(state="failed")
    with pytest.raises(MustWait, match="is being undone"):
        play(content)
    undo(number)
    assert (api.top("cup"), UnfinishedImport.objects.count()) == ([], 0)
    assert play(content).new == 2
