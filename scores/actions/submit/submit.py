"""Takes events: into the journal, or straight into the ledger while Redis cannot have them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from players import profiles
from scores.actions.submit import ask_ledger, merged, refused_events, to_journal
from scores.actions.submit.results import Result, by_board
from scores.actions.sync.persist import BATCH_SIZE
from scores.actions.sync.repair import repair
from scores.ledger import append, pruning
from scores.live import recent_ids, state
from scores.queries.boards import catalog
from scores.rules import limits
from scores.rules.api.refusals import BoardReplaced, Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.events import (
    EventFingerprint,
    JournalEvent,
    Submission,
    too_old,
    validate_event,
)
from scores.rules.windows.times import SECOND, Micros
from stores import clock, lanes, sql
from stores.batcher import Batchers
from stores.outages import none_in_outage, skipped_in_outage
from stores.redis import IS_CLUSTER


def submit(board: BoardRules, submission: Submission) -> Result:
    """With the player's places around the event. Those that wait for one partition are offered together."""
    result = _begin(board, submission, clock.now())
    if result.refusal:
        _offer([result], singles=True)
    else:
        # So that nobody shares a failure, or a wait for SQL, that they would not have met alone.
        group = board.uid, board.partition_number(submission.user_id), result.may_be_old_retry
        _offer_together(group, result)
    _finish([result])
    if isinstance(result.refusal, BoardReplaced):
        raise result.refusal
    return result


def submit_to_boards(submissions: Sequence[tuple[BoardRules, Submission]]) -> list[Result]:
    """All the events of a board that is found to be outdated are refused with BoardReplaced."""
    now = clock.now()
    results = [_begin(board, submission, now) for board, submission in submissions]
    _offer(results, singles=False)
    _finish(results)
    return results


def _begin(board: BoardRules, submission: Submission, now: Micros) -> Result:
    try:
        event = JournalEvent.of(board, submission, now)
    except Refusal as refusal:  # no event of the board has such values, so it is no retry
        return Result(board, submission, JournalEvent.placeholder(submission), "rejected", refusal)
    result = Result(
        board, submission, event, None, validate_event(board, event), occurred_at=event.occurred_at
    )
    if submission.event_id:
        result.may_be_old_retry = bool(result.refusal) or (submission.occurred_at or 0) < now - limits.RECENT
    return result


def _offer(results: list[Result], *, singles: bool) -> None:
    """The quick steps, which settle nearly every event."""
    # Asking first keeps a batch in order, and an id's claim right. Other writes are spared the question.
    if results and (IS_CLUSTER or not singles or results[0].board.partitions > 1):
        merged.redirect(results)
    objected = [result for result in results if result.refusal]
    if doubtful := [result for result in results if result.may_be_old_retry]:
        known = _ask_ledger(doubtful)
        for result in doubtful:
            if first_use := known.get(result.event.digest):
                result.resolve_duplicate(first_use)
    # These statuses have not met Redis, which knows when a board is gone.
    if settled_early := objected + [result for result in doubtful if result.status]:
        _refuse_all_of(catalog.outdated(by_board(settled_early)), results)
        for board, share in by_board(_unsettled(objected)).items():
            _reject_unless_retried(board, share)

    if refused := _to_journal(_unsettled(results), singles, asked=False):
        known = _ask_ledger(refused)  # which is all that a partition wants just after a rebuild
        # A retry is left to `_queue`, which knows whether Redis refused it because the board is gone.
        _to_journal([result for result in refused if result.event.digest not in known], singles, asked=True)
    _try_to_confirm(results)  # an outage is for those who need the ledger to meet


def _to_journal(results: list[Result], singles: bool, *, asked: bool) -> list[Result]:
    """Returns those that Redis would not take."""
    to_journal.offer(results, singles=singles, asked=asked)
    if turned_away := [result for result in _unsettled(results) if result.is_for_merged_id]:
        merged.redirect(turned_away)
        to_journal.offer(turned_away, singles=singles, asked=asked)
    return _unsettled(results)


_try_to_confirm = skipped_in_outage(ask_ledger.confirm)
_offer_together = Batchers[tuple, Result, None](
    lambda _, results: _offer(results, singles=True), gather_seconds=ask_ledger.GATHER_SECONDS
)


@lanes.on_thread_if_need_be
def _finish(results: list[Result]) -> None:
    """For the events of one request, so that no other meets its failure or waits in line behind it."""
    ask_ledger.await_confirmation(results)
    merged.reopen_retries(results)
    if _unsettled(results):
        _resolve_repeats(results)
        for board, share in by_board(_unsettled(results)).items():
            try:
                _queue(board, share)
            except BoardReplaced:
                catalog.newest()  # Redis may not have heard yet, and the caller is about to try again
                _refuse_all_of([board], results)

    for result in results:
        board, now = result.board, result.event.received_at
        if result.status == "queued":
            result.position = None
        if result.status == "rejected":
            if result.refusal and not isinstance(result.refusal, BoardReplaced):
                refused_events.remember(board, result.submission, result.refusal)
        elif not result.late and result.occurred_at < now - board.grace_seconds * SECOND:
            result.late = any(board.closes_at(span) <= now for span in board.spans_at(result.occurred_at))


def _refuse_all_of(boards: Collection[BoardRules], results: Sequence[Result]) -> None:
    for result in results if boards else ():
        if result.board in boards:
            result.reject(BoardReplaced())


def _unsettled(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.status is None]


def _ask_ledger(results: Sequence[Result]) -> dict[str, EventFingerprint]:
    """For ids that Redis may have forgotten. If SQL is down, persist finds the duplicates later.

    Meanwhile an event without a time is ranked: nearly all are new, and the rankings would stand still.
    """
    known = none_in_outage(ask_ledger.find)([result.event.digest for result in results])
    if known is None:
        for result in results:
            result.is_held = result.event.time_was_sent
    return known or {}


def _reject_unless_retried(board: BoardRules, results: Sequence[Result]) -> None:
    """A retry stays a duplicate even if the bounds have changed, or the season has ended, since."""
    remembered = none_in_outage(recent_ids.recall)(board, [result.event for result in results]) or [
        None
    ] * len(results)
    for result, first_use in zip(results, remembered, strict=True):
        if first_use is None:
            result.status = "rejected"
        else:
            result.reject_if_in_conflict(first_use)


def _resolve_repeats(results: Sequence[Result]) -> None:
    """Redis may have taken only the start of a batch. Queued, a repeat would displace the first."""
    journaled = {result.event.digest: result for result in results if result.status in ("accepted", "queued")}
    for result in _unsettled(results):
        if first := journaled.get(result.event.digest):
            result.resolve_duplicate(replace(EventFingerprint.of(first.event), position=first.position))


def _queue(board: BoardRules, results: Sequence[Result]) -> None:
    with sql.short_timeout():
        try:
            earlier = append.store_directly(board, [result.event for result in results])
        except Refusal as refusal:
            if refusal.code != Code.TOO_OLD:
                raise
            cutoff = pruning.pruned_before(board)
            for result in results:
                if result.event.occurred_at < cutoff:
                    result.reject(too_old(cutoff))
            return _queue(board, _unsettled(results))
    for result, first_use in zip(results, earlier, strict=True):
        if first_use:
            result.resolve_duplicate(first_use)
        else:
            result.status = "queued"
    _rank_queued(results)


@skipped_in_outage
def _rank_queued(results: Sequence[Result]) -> None:
    """A partition that became ready just now has repaired its marked players without these."""
    players = defaultdict(set)
    for result in results:
        players[result.partition].add(result.event.user_id)
    with sql.short_timeout():
        for partition, live in zip(players, state.inspect(list(players)), strict=True):
            if live.takes_writes and live.backlog < BATCH_SIZE:
                repair(partition, players[partition])
                profiles.refresh_stale(players[partition])
