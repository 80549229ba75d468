"""Offers events to Redis, and settles those that it takes or refuses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from players import erased_ids, profile_cache
from scores.actions.submit.results import Result, by_board
from scores.live import busy, catalog_copy, journal, recent_ids
from scores.live.journal import Submitted
from scores.live.read_replies import LivePlace
from scores.rules import limits
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards import segments
from scores.rules.boards.board_rules import BoardRules, Partition
from scores.rules.scoring.events import latest_names, too_old
from scores.rules.windows.times import SECOND
from stores import bulk, lanes, sql
from stores.outages import none_in_outage, skipped_in_outage
from stores.redis import IS_CLUSTER

RANKINGS_PER_SCRIPT = 170
"""About five milliseconds, in which Redis serves nobody else."""
SLOW_DOWN_FROM_BACKLOG = 25_000
DELAY_SECONDS_PER_EVENT = 1 / 20_000


def offer(results: list[Result], *, singles: bool, asked: bool) -> None:
    """`singles` also get their places. `asked` says that the ledger has none of their ids."""
    boards, shares = by_board(results), dict[Partition, list[Result]]()
    for board, share in boards.items():
        shares |= (
            _claim_ids_and_split(board, share, asked)
            if board.partitions > 1
            else {Partition(board, 0): share}
        )
    # What could not be acknowledged had better not be counted either.
    only_if_durable = sql.breaker.is_open or sql.write_breaker.is_open
    banned = _banned_among({result.event.user_id for result in results}) if IS_CLUSTER and results else None
    held = [result.event.digest for result in results if result.is_held]
    receipts: dict[Partition, list[Submitted]] = defaultdict(list)
    refused: set[Partition] = set()  # their later events must not overtake those that will be queued
    for number, scripts in enumerate(_in_rounds(shares)):
        parts = [(partition, part) for partition, part in scripts if partition not in refused]
        batches = [(partition, [result.event for result in part]) for partition, part in parts]
        answers = journal.submit(
            batches,
            rank=singles,
            only_if_durable=only_if_durable,
            continues=number > 0,
            asked=asked,
            banned=banned or (),
            held=held,
        )
        for (partition, part), receipt in zip(parts, answers, strict=True):
            if receipt:
                receipts[partition].append(receipt)
                _read_reply(part, receipt)
            else:
                refused.add(partition)
    if IS_CLUSTER:
        _list_as_busy(receipts)
        _cache_names([result for result in results if result.event.user_id not in (banned or ())])
    for board, share in boards.items():
        if board.partitions > 1:
            _release_refused_ids(board, share)
    if not singles:
        _slow_down_if_behind(first for first, *_ in receipts.values())


def _in_rounds(shares: dict[Partition, list[Result]]) -> Iterable[list[tuple[Partition, list[Result]]]]:
    """A partition's scripts go one after another. Sent at once, they would let no read in between."""
    scripts = [[(each, part) for part in _in_scripts(each.board, share)] for each, share in shares.items()]
    return (list(filter(None, parts)) for parts in zip_longest(*scripts))


def _in_scripts(board: BoardRules, results: list[Result]) -> Iterable[list[Result]]:
    if len(results) * len(board.periods) <= RANKINGS_PER_SCRIPT and not (board.segments or board.teams):
        return [results]
    weighed = (
        (each, len(board.periods) * (1 + 2 * len(segments.split(each.event.segment)))) for each in results
    )
    return bulk.chunks_by_weight(weighed, RANKINGS_PER_SCRIPT)


@lanes.on_thread_if_need_be
@none_in_outage
def _banned_among(user_ids: set[str]) -> list[str]:
    if (banned := none_in_outage(catalog_copy.banned_among)(user_ids)) is not None:
        return banned
    with sql.short_timeout():
        query = "SELECT user_id FROM players_player WHERE banned = 1 AND user_id IN ({})"
        return [
            *(user_id for (user_id,) in bulk.select_in(query, user_ids)),
            *erased_ids.banned_among(user_ids),
        ]


def _list_as_busy(receipts: dict[Partition, list[Submitted]]) -> None:
    """One that had a backlog at each script is listed already, unless nobody seems to be persisting it."""
    busy.add(
        [
            partition
            for partition, own in receipts.items()
            if any(not got.backlog or got.since_persist > 2 * SECOND for got in own)
        ]
    )


def _claim_ids_and_split(
    board: BoardRules, results: Sequence[Result], asked: bool
) -> dict[Partition, list[Result]]:
    """If an id cannot be claimed, no event gets a share, and the ledger decides on them all."""
    shares = defaultdict(list)
    claims = none_in_outage(recent_ids.claim)(board, [result.event for result in results], asked=asked) or ()
    for result, claim in zip(results, claims, strict=False):
        if not (claim and result.reject_if_in_conflict(claim)):
            shares[result.partition].append(result)
    return shares


def _read_reply(results: Sequence[Result], receipt: Submitted) -> None:
    for result, outcome in zip(results, receipt.outcomes, strict=True):
        if isinstance(outcome, int):
            result.accept(outcome)
            continue
        result.late = outcome.in_final_window
        if outcome.first_use:
            result.resolve_duplicate(outcome.first_use)
        elif outcome.kind == "accepted":
            result.accept(outcome.position)
        elif outcome.kind == "too_old":
            result.reject(too_old(outcome.position))
        elif outcome.kind == "merged":
            result.is_for_merged_id = True
        else:
            cause = f"would take the score past ±{limits.MAX_SCORE}"
            result.reject(Refusal(Code.SCORE_OUT_OF_RANGE, cause, "points"))
    if not receipt.durable:
        for result in results:
            result.awaits_ledger = result.status not in (None, "rejected")
    for result, (before, after) in zip(results, receipt.places, strict=False):
        if isinstance(after, LivePlace):
            result.before, result.after = before if isinstance(before, LivePlace) else None, after


@skipped_in_outage
def _release_refused_ids(board: BoardRules, results: Sequence[Result]) -> None:
    codes = (Code.SCORE_OUT_OF_RANGE, Code.TOO_OLD)
    recent_ids.release(board, [each.event for each in results if each.refusal and each.refusal.code in codes])


@skipped_in_outage
def _cache_names(results: Sequence[Result]) -> None:
    names = latest_names(result.event for result in results if result.status == "accepted")
    profile_cache.write({user: profile_cache.Profile(*naming) for user, naming in names.items()})


def _slow_down_if_behind(receipts: Iterable[Submitted]) -> None:
    """Batches can outrun persist. While it is at work and behind, the next is held back a little."""
    backlog = sum(receipt.backlog for receipt in receipts if receipt.since_persist < 2 * SECOND)
    if backlog > SLOW_DOWN_FROM_BACKLOG:
        lanes.BATCHES.rest(min((backlog - SLOW_DOWN_FROM_BACKLOG) * DELAY_SECONDS_PER_EVENT, 1))
