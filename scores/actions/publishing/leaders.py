"""Tells the feed when the first rows of a board's open main window change."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from scores.actions.sync.persist import persist
from scores.background import leases
from scores.ledger import changes, leader_checks
from scores.live.ranking import LiveRanking, WindowPublished
from scores.models import AnnouncedLeaders, Change, LeaderCheck, NamedLeader
from scores.queries.boards import partitions
from scores.rules import limits
from scores.rules.api.refusals import BoardReplaced
from scores.rules.boards.board_rules import BoardRules, RankingId
from scores.rules.scoring.rankings import Row
from scores.rules.windows.periods import Span
from scores.rules.windows.times import SECOND, Micros
from stores import bulk, clock, sql
from stores.errors import MustWait, Unavailable

GROUP_SIZE = 200
"""Boards that share a transaction."""
NOTICED_WITHIN = 5 * SECOND
"""A check may be asked for this long after the change, by when its window may have closed."""

Leaders = list[list]
"""As in `AnnouncedLeaders.rows`. No id is stored, so erasure has nothing to find."""
OfWindows = dict[Span, Leaders]


def announce(lease: leases.Held) -> None:
    # Read before the rankings, so that a change which this misses keeps its check.
    checks: dict[int, dict[int, Micros]] = defaultdict(dict)
    for pk, board_pk, due_at in leader_checks.due().values_list("pk", "board", "due_at"):
        checks[board_pk][pk] = due_at
    for group in bulk.chunks(checks, GROUP_SIZE):
        boards, now = partitions.boards_with_ids(group), clock.now()
        found, served = {}, list[int]()
        for board_pk in group:
            with suppress(Unavailable, BoardReplaced):  # its checks stay for the next tick
                if (board := boards.get(board_pk)) and board.announce_leaders:
                    found[board] = _read(board, min(checks[board_pk].values()), now)
                served += checks[board_pk]
        if served:
            with bulk.letting_others_write():
                _record(found, served, now, lease)


def _read(board: BoardRules, since: Micros, now: Micros) -> OfWindows:
    current, found = board.find_span("current", now), {}
    for span in (board.span_before(current), current):
        if span and board.closes_at(span) > since - NOTICED_WITHIN:
            with suppress(WindowPublished):
                rows = LiveRanking(RankingId(board, span.id)).page(board.announce_leaders).rows
                found[span] = _without_ids(board, rows)
    return found


def _without_ids(board: BoardRules, rows: list[Row]) -> Leaders:
    user_ids = [row.user_id for row in rows]
    if len(pks := _primary_keys(user_ids)) < len(rows):  # a newcomer is still in a journal
        persist({board.partition_of(user_id) for user_id in user_ids if user_id not in pks})
        if len(pks := _primary_keys(user_ids)) < len(rows):
            raise MustWait("A leader is being erased.")
    return [[row.rank, pks[row.user_id], str(row.score)] for row in rows]


def _primary_keys(user_ids: Collection[str]) -> dict[str, int]:
    return dict(bulk.select_in("SELECT user_id, id FROM players_player WHERE user_id IN ({})", user_ids))


@sql.own_transaction
def _record(
    found: Mapping[BoardRules, OfWindows], served: list[int], now: Micros, lease: leases.Held
) -> None:
    lease.confirm()
    stored = AnnouncedLeaders.objects.filter(board__in=[board.id for board in found])
    last = {(each.board_id, each.window): each.rows for each in stored}
    news = [change for board in found for change in _store_changed(board, found[board], last)]
    changes.record(news)
    _note_named(news)
    for chunk in bulk.chunks(served, bulk.IN_LIST_SIZE):
        LeaderCheck.objects.filter(pk__in=chunk).delete()
    for board in found:
        # An event may be dated a little ahead, and so lead a window that has yet to begin.
        end = board.find_span("current", now).end
        is_near = now < end <= now + limits.CLOCK_SKEW + NOTICED_WITHIN
        if is_near and not LeaderCheck.objects.filter(board=board.id, due_at=end).exists():
            leader_checks.ask([board], at=end)


def _note_named(news: list[Change]) -> None:
    rows = [
        (pk, change.board_id, change.id, change.id)
        for change in news
        for pk in {pk for _, pk, _ in change.details["leaders"] + change.details["previous"]}
    ]
    columns = ("player_id", "board_id", "first_change", "last_change")
    bulk.upsert(NamedLeader, columns, rows, "last_change = {last_change}")


def _store_changed(
    board: BoardRules, windows: OfWindows, last: Mapping[tuple[int, str], Leaders]
) -> Iterator[Change]:
    for span, leaders in windows.items():
        previous = last.get((board.id, span.id), [])
        # As sets, since an erasure can change the order within a tie.
        if {(rank, pk) for rank, pk, _ in leaders} == {(rank, pk) for rank, pk, _ in previous}:
            continue
        announced = AnnouncedLeaders.objects.filter(board=board.id)
        if (board.id, span.id) in last:
            announced.filter(window=span.id).update(rows=leaders)
        else:
            announced.filter(start__lt=(board.span_before(span) or span).start).delete()
            announced.create(board_id=board.id, window=span.id, start=span.start, rows=leaders)
        details = {"window": span.id, "leaders": leaders, "previous": previous}
        yield Change(type=Change.Type.LEADERS_CHANGED, board_id=board.id, slug=board.slug, details=details)
