"""Single writes that wait in one process share a script and a commit, and each gets its own answer."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import DataError

from scores.actions.submit import ask_ledger, submit, to_journal
from scores.actions.sync.persist import persist
from scores.actions.sync.recover import recover
from scores.ledger import append, duplicates
from scores.live import busy, journal, state
from scores.queries.boards import catalog
from scores.rules.limits import MAX_SCORE
from scores.rules.scoring.events import JournalEvent, Submission
from stores import clock
from stores.errors import Unavailable
from stores.sql_pool import new_connection
from tests.support.faults import before_next, ledger_ids, main_partition, now
from tests.support.waiting import eventually


@pytest.fixture
def send_together(api, monkeypatch):
    """Holds one write in Redis until these wait behind it, in order. Gives the replies and scripts' sizes."""

    def waiting():
        batches = [each._of_threads.next for each in submit._offer_together._by_key.values()]
        return sum(len(batch.items) for batch in batches if batch)

    def send(*events, first_status=201):
        sizes, go_on, real, at = [], threading.Event(), journal.submit, now()

        def held(batches, **options):
            sizes.extend(len(entries) for _, entries in batches)
            go_on.wait(30)
            return real(batches, **options)

        monkeypatch.setattr(journal, "submit", held)
        with ThreadPoolExecutor(len(events) + 1) as threads:
            first = threads.submit(api.submit, "first", 10, event_id="first", occurred_at=at)
            eventually(lambda: sizes)
            replies = []
            for user_id, points, event_id in events:
                replies.append(threads.submit(api.submit, user_id, points, event_id=event_id, occurred_at=at))
                eventually(lambda: waiting() == len(replies), interval=0.005)
            go_on.set()
        first.result().expect(first_status)
        return [reply.result() for reply in replies], sizes

    return send


@pytest.mark.parametrize("mode", ["journal", "ledger"])
def test_each_gets_the_answer_that_it_would_have_had_alone(api, work, settings, send_together, mode):
    settings.LEADERBOARD_ACK = mode
    work()

    replies, sizes = send_together(
        ("A", 5, "a1"), ("A", 5, "a1"), ("B", 5, "a1"), ("A", MAX_SCORE, "a2"), ("A", 7, "a3"), ("B", 11, "b")
    )

    assert sizes == [1, 6]
    assert [reply.status for reply in replies] == [201, 200, 409, 422, 201, 201]
    taken = [reply.expect(201) for reply in replies if reply.status == 201]
    assert [(each["previous_rank"], each["rank"], each["score"]) for each in taken] == [
        (None, 2, 5),
        (2, 1, 12),
        (None, 2, 11),
    ]
    assert replies[1].expect(200)["position"] == taken[0]["position"]
    if mode == "journal":
        work()
    assert sorted(ledger_ids()) == ["a1", "a3", "b", "first"]


@pytest.mark.only_on("sqlite")
def test_a_write_that_made_the_commit_does_not_look_itself_up(api, work, settings, monkeypatch):
    settings.LEADERBOARD_ACK = "ledger"
    work()
    asked, real = [], duplicates.find
    monkeypatch.setattr(duplicates, "find", lambda digests: asked.extend(digests) or real(digests))

    api.submit("A", 5, event_id="a", occurred_at=now()).expect(201)

    assert (ledger_ids(), asked) == (["a"], [])


@pytest.mark.only_on("sqlite")
def test_a_repeat_is_a_duplicate_in_any_of_the_scripts_of_a_batch(api):
    ids = [*range(to_journal.RANKINGS_PER_SCRIPT + 5), 0, to_journal.RANKINGS_PER_SCRIPT + 1]

    reply = api.post(
        "/v1/events", {"events": [{"user_id": "A", "points": 1, "event_id": each} for each in ids]}
    )

    assert [result["status"] for result in reply.expect(200)["results"][-3:]] == [
        "accepted",
        *["duplicate"] * 2,
    ]
    assert api.standing("A")["score"] == len(ids) - 2


@pytest.mark.only_on("sqlite")
def test_an_event_that_sql_refuses_fails_no_other_that_is_queued(api, send_together, monkeypatch):
    state.mark_not_ready(main_partition())
    real = append.store_directly

    def refuse_one(board, entries):
        if any(entry.event_id == "bad" for entry in entries):
            raise DataError("A trigger refuses it.")
        return real(board, entries)

    monkeypatch.setattr(append, "store_directly", refuse_one)

    replies, _ = send_together(("A", 1, "a"), ("B", 1, "bad"), ("C", 1, "c"), first_status=202)

    assert [reply.status for reply in replies] == [202, 500, 202]
    assert ledger_ids() == ["a", "c", "first"]


@pytest.mark.only_on("sqlite")
def test_a_failed_commit_fails_only_those_that_need_it(api, work, settings, send_together, monkeypatch):
    settings.LEADERBOARD_ACK = "ledger"
    work()

    def busy_sql(*args, **options):
        raise Unavailable("SQL is busy.")

    monkeypatch.setattr(ask_ledger, "try_to_persist", busy_sql)

    replies, _ = send_together(("A", 1, "a"), ("B", 1, "first"), first_status=503)

    assert [reply.status for reply in replies] == [503, 409]


@pytest.mark.only_on("mariadb")
def test_writes_wait_for_a_held_lock_side_by_side(api, work, settings):
    settings.LEADERBOARD_ACK = "ledger"
    work()
    replies = []

    with ThreadPoolExecutor(2) as threads, closing(new_connection(5)) as holder:
        holder.set_autocommit(False)
        holder.cursor().execute("SELECT * FROM scores_checkpoint FOR UPDATE")
        for user_id in "AB":
            replies.append(threads.submit(api.submit, user_id, 1))
            eventually(lambda: len(api.top()) == len(replies))
        holder.rollback()

    assert [reply.result().status for reply in replies] == [201, 201]


@pytest.fixture
def between_scripts(monkeypatch):
    """Each script takes two events of a batch, and these steps follow the scripts in turn."""
    monkeypatch.setattr(to_journal, "RANKINGS_PER_SCRIPT", 2)
    steps, real = [], journal.submit

    def then_a_step(batches, **options):
        receipts = real(batches, **options)
        if steps:
            steps.pop(0)()
        return receipts

    monkeypatch.setattr(journal, "submit", then_a_step)
    return lambda *given: steps.extend(given)


def statuses_of_batch(api, *events, board="main"):
    sent = [{"user_id": "A", "points": points, "event_id": event_id} for event_id, points in events]
    results = api.post(f"/v1/boards/{board}/events", {"events": sent}).expect(200)["results"]
    return [result["status"] for result in results]


@pytest.mark.only_on("sqlite")
def test_a_repeat_after_an_outage_within_a_batch_does_not_displace_the_original(api, work, between_scripts):
    between_scripts(lambda: state.mark_not_ready(main_partition()))

    statuses = statuses_of_batch(api, ("a", 1), ("b", 2), ("a", 100), ("b", 2), ("c", 4))

    assert statuses == ["accepted", "accepted", "rejected", "duplicate", "queued"]
    work()
    assert api.standing("A")["score"] == 7


@pytest.mark.only_on("sqlite")
def test_a_batch_keeps_its_order_when_redis_returns_halfway(api, work, between_scripts):
    api.create_board("level", operator="latest", periods=["all_time"])
    state.mark_not_ready(catalog.board("level").all_partitions()[0])
    between_scripts(work)

    statuses_of_batch(api, ("a", 1), ("b", 2), ("c", 3), board="level")

    work()
    assert api.standing("A", "level")["score"] == 3


@pytest.mark.only_on("sqlite")
def test_a_journal_with_room_takes_the_whole_of_a_batch(api, work, settings, between_scripts):
    settings.LEADERBOARD_JOURNAL_LIMIT = 2
    work()

    assert statuses_of_batch(api, ("a", 1), ("b", 1), ("c", 1)) == ["accepted"] * 3
    assert statuses_of_batch(api, ("d", 1)) == ["queued"]


@pytest.mark.only_on("sqlite")
def test_a_cluster_lists_a_journal_that_was_emptied_within_a_batch(api, work, between_scripts, monkeypatch):
    api.submit("A", 1).expect(201)
    work()
    api.submit("A", 1).expect(201)
    monkeypatch.setattr(to_journal, "IS_CLUSTER", True)
    monkeypatch.setitem(journal._BESIDE_BOARDS, "busy", False)
    between_scripts(lambda: (persist([main_partition()], even_if_empty=True), busy.remove(busy.read())))

    statuses_of_batch(api, ("a", 1), ("b", 1), ("c", 1))

    assert main_partition().tag in busy.read()


@pytest.mark.only_on("sqlite")
def test_a_write_gets_no_rank_that_leaves_out_queued_events(api, work):
    append.store_directly(
        board := catalog.board("main"),
        [JournalEvent.of(board, Submission(user_id="A", points=5), clock.now())],
    )
    state.hold_reads([main_partition()])

    reply = api.submit("A", 1).expect(201)

    assert (reply["score"], reply["rank"]) == (None, None)
    work()
    assert api.submit("A", 1).expect(201)["score"] == 7


def test_an_event_of_a_board_that_has_just_been_replaced_makes_no_duplicate(api, work, monkeypatch):
    def send():
        return api.submit("A", 1, "cup", event_id="a", occurred_at=at)

    def replace_board():
        api.delete("/v1/boards/cup", confirm="cup").expect(204)
        api.create_board("cup")

    at = now()
    api.create_board("cup")
    send().expect(201)
    work()
    before_next(monkeypatch, to_journal, "offer", replace_board)

    send().expect(201)
    assert api.top("cup") == [(1, "A", 1)]


def test_an_event_for_a_merged_id_that_redis_refuses_once_is_no_duplicate(api, work, between_scripts):
    api.submit("guest", 1).expect(201)
    api.submit("A", 1).expect(201)
    api.post("/v1/players/guest/merge", {"into": "A"}).expect(200)
    work()
    between_scripts(lambda: state.mark_not_ready(main_partition()), lambda: recover([main_partition()]))

    assert api.submit("guest", 1).expect(201)["score"] == 3
