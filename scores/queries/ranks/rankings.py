"""Every read of a ranking, live or final, in the shapes that the API returns."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from operator import methodcaller
from typing import Any, NamedTuple, TypeVar

from django.db.models import Subquery
from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, astuple

from players import profiles
from players.profile_cache import name_rows
from scores.live.ranking import LiveRanking, WindowPublished
from scores.live.scripts import NotReady
from scores.models import Version, Window
from scores.queries.ranks import by_any_id, movement, results
from scores.queries.ranks.published import PublishedRanking
from scores.rules import limits
from scores.rules.api.cursors import decode_cursor, encode_cursor
from scores.rules.api.refusals import Code, Refusal, invalid
from scores.rules.api.replies import (
    Distribution,
    Group,
    GroupRow,
    PlayerScore,
    RankingHeader,
    ScorePage,
    WindowStatus,
)
from scores.rules.boards import combined
from scores.rules.boards.board_rules import BoardRules, RankingId
from scores.rules.scoring.rankings import Histogram, RankedRows, Row
from scores.rules.scoring.ties import Ranker, top_percent
from scores.rules.windows.times import optional_text
from stores import bulk, clock, lanes, sql
from stores.batcher import Batchers, shared_by_equal_callers
from stores.outages import none_in_outage

SHARED_RANKS, SHARED_PART_ROWS = 200, 400
"""Rows in one script, which holds Redis for a few milliseconds."""

Found = TypeVar("Found", RankedRows, Histogram)
_Players = dict[str, tuple[dict[str, Any], Row, int, list[Row] | UnsetType]]
"""For each who has a rank: the header's fields, their row, how many are ahead, and their neighbours."""

_bound_text = lru_cache(maxsize=1024)(optional_text)


class Selection(NamedTuple):
    board: BoardRules
    window: str = "current"
    segment: str | None = None
    version: int | None = None
    """None for the newest; 0 for the live ranking."""
    team: str | None = None
    compare: str | None = None
    """The window in which each row's player is looked up too."""
    for_players: bool = False
    """They are not shown who a banned player is."""


class Readers(NamedTuple):
    """What reads a window while it is live, and once it is published."""

    live: Callable[[RankingId], Any]
    published: Callable[[RankingId, Version], Any]


def page(selection: Selection, limit: int = 10, offset: int = 0, cursor: str | None = None) -> ScorePage:
    header, rows, next_cursor = read_page(selection, limit, offset, cursor, selection.board.uid)
    return ScorePage(**asdict(header), items=rows, next_cursor=next_cursor)


_shared_page = shared_by_equal_callers(lanes.on_thread_if_need_be(page))


def shared_page(selection: Selection, limit: int, offset: int, cursor: str | None) -> ScorePage:
    """Requests that want the same page at once share one read, which begins after they have all asked."""
    if cursor is not None:  # which has a window of its own
        return page(selection, limit, offset, cursor)
    if not needs_only_redis(selection):
        lanes.step_aside()  # it may wait for another's read of SQL
    return _shared_page(selection, limit, offset)


def needs_only_redis(selection: Selection) -> bool:
    board, window = selection.board, selection.window
    if selection.version or selection.compare:
        return False
    if window == "current" and not board.ends_at:
        return True
    return (now := clock.now()) < board.closes_at(board.find_span(window, now))


def read_page(
    selection: Selection,
    limit: int,
    offset: int,
    cursor: str | None,
    purpose: str,
    readers: Readers | None = None,
) -> tuple[RankingHeader, list, str | None]:
    """The header, the rows and the next cursor."""
    board = selection.board
    if board.partitions > 1 and offset > limits.PARTITIONED_OFFSET:
        raise invalid(
            "offset", f"stops at {limits.PARTITIONED_OFFSET:,} on a partitioned board; use the cursor"
        )
    cursor_version = resume = None
    if cursor is not None:
        if offset:
            raise invalid("offset", "cannot be combined with cursor")
        window, segment, cursor_version, resume, *team = decode_cursor(purpose, cursor)
        if cursor_version <= 0:  # of a live ranking, whose places mean nothing under other rules
            if -cursor_version != board.revision:
                raise Refusal(
                    Code.VERSION_CONFLICT, "is from before the board was replayed; start again", "cursor"
                )
            cursor_version = 0
        selection = selection._replace(window=window, segment=segment, team=team[0] if team else None)

    header, found = read(
        selection, lambda ranking: ranking.page(limit, offset, resume), cursor_version, readers
    )
    if not found.resume:
        return header, found.rows, None
    place = [
        header.window,
        header.segment,
        header.version or -board.revision,
        found.resume,
        *filter(None, [selection.team]),
    ]
    return header, found.rows, encode_cursor(purpose, *place)


def player(
    selection: Selection, user_id: str, around: int | None = None, readers: Readers | None = None
) -> PlayerScore:
    header, found = read(
        selection, lambda ranking: by_any_id.around(ranking, user_id, around or 0), readers=readers
    )
    for row in found.rows:
        if row.user_id == found.shown_as.get(user_id, user_id):
            return PlayerScore(
                **asdict(header),
                **asdict(row),
                top_percent=top_percent(found.ahead, found.total),
                neighbours=UNSET if around is None else found.rows,
            )
    board = rules_of(selection.board, header)
    if board.sources and combined.needs_every_result(board):
        events, needed, score = results.shortfall(selection.board, header, user_id)
    elif (needed := board.min_events) > 1:
        events, score = found.unranked or (0, None)
    else:
        raise Refusal(Code.NOT_RANKED, f"has no score in window {header.window}", "user_id")
    counted = "results" if board.sources else "events"
    cause = f"has {events:,} of the {needed:,} {counted} needed to rank in window {header.window}"
    raise Refusal(Code.NOT_RANKED, cause, "user_id", events=events, score=score)


def shared_player(selection: Selection, user_id: str, around: int | None) -> PlayerScore:
    """Requests that differ only in the player share one read, which begins after they have all asked."""
    board = selection.board
    # A dense rank alone does not tell how many players are ahead.
    can_share = board.ties != "dense" if around is None else board.partitions == 1
    if can_share and needs_only_redis(selection):
        found = (
            _live_rows(selection, user_id) if around is None else _live_around((selection, around), user_id)
        )
        if user_id in found:
            header, row, ahead, neighbours = found[user_id]
            percent = top_percent(ahead, header["total"])
            return PlayerScore(**header, **asdict(row), top_percent=percent, neighbours=neighbours)
    return player(selection, user_id, around)


@Batchers
def _live_rows(selection: Selection, wanted: list[str]) -> _Players:
    players: _Players = {}
    for user_ids in bulk.chunks(set(wanted), SHARED_RANKS):
        header, found = read(selection, methodcaller("lookup", user_ids))
        fields = asdict(header)
        players |= {
            row.user_id: (fields, row, row.rank - 1, UNSET) for row in found.rows if not header.version
        }
    return players


@Batchers
def _live_around(question: tuple[Selection, int], wanted: list[str]) -> _Players:
    selection, reach = question
    found = read_parts(selection, wanted, 2 * reach + 1, lambda live, some: live.around_each(some, reach))
    return {
        user_id: (asdict(header), row, part.ahead, part.rows)
        for user_id, (header, part) in found.items()
        for row in part.rows
        if row.user_id == user_id
    }


def read_parts(
    selection: Selection,
    wanted: list[str],
    rows_each: int,
    take: Callable[[LiveRanking, list[str]], RankedRows],
) -> dict[str, tuple[RankingHeader, RankedRows]]:
    """Some rows for each of several players, in few scripts. Nothing if the window is published."""

    def take_if_live(user_ids: list[str], ranking: LiveRanking | PublishedRanking) -> RankedRows:
        return take(ranking, user_ids) if isinstance(ranking, LiveRanking) else RankedRows(0, 0, [])

    parts: dict[str, tuple[RankingHeader, RankedRows]] = {}
    for user_ids in bulk.chunks(set(wanted), max(SHARED_PART_ROWS // rows_each, 1)):
        header, found = read(selection, partial(take_if_live, user_ids))
        parts |= {user_id: (header, part) for user_id, part in found.parts.items()}
    return parts


def lookup(selection: Selection, user_ids: Sequence[str]) -> Group:
    wanted = list(dict.fromkeys(user_ids))
    header, found = read(selection, lambda ranking: by_any_id.lookup(ranking, wanted))
    group = Ranker(rules_of(selection.board, header).ties)
    ranked = {row.user_id for row in found.rows}
    return Group(
        **asdict(header),
        items=[GroupRow(*astuple(row), group_rank=group.rank(row.rank)) for row in found.rows],
        missing=[user_id for user_id in wanted if found.shown_as.get(user_id, user_id) not in ranked],
    )


def distribution(selection: Selection, buckets: int = 20) -> Distribution:
    header, histogram = read(selection, lambda ranking: ranking.histogram(buckets))
    return Distribution(**asdict(header), items=histogram.buckets)


def read(
    selection: Selection,
    take: Callable[[Any], Found],
    cursor_version: int | None = None,
    readers: Readers | None = None,
) -> tuple[RankingHeader, Found]:
    board, now = selection.board, clock.now()
    span, segment = (
        board.find_span(selection.window, now),
        board.find_segment(selection.segment, selection.team),
    )
    live, published = readers or (LiveRanking, PublishedRanking)
    status: WindowStatus = "open" if now < board.closes_at(span) else "closed"
    ranking, number, found = RankingId(board, span.id, segment), 0, None

    if not (selection.version or cursor_version or (status == "closed" and _is_published(board, span.id))):
        try:
            found = take(live(ranking))
        except WindowPublished:
            found = None
    if found is None:
        with sql.for_a_reader():
            version = find_version(board, span.id, selection.version)
            status, number = "final", version.number or 0
            if cursor_version not in (None, number):
                cause = f"belongs to version {cursor_version} of this window, not {number}; start again"
                raise Refusal(Code.VERSION_CONFLICT, cause, "cursor")
            found = take(published(ranking, version))
    if isinstance(found, RankedRows) and not found.named:
        add_names(found.rows)
        if number and selection.for_players:  # a live ranking has no banned player
            hide_banned(found.rows)
    if selection.compare and isinstance(found, RankedRows):
        movement.add_to_rows(found.rows, board, span, segment, selection.compare)

    header = RankingHeader(
        board=board.slug,
        window=span.id,
        window_start=_bound_text(board.start_of(span)),
        window_end=_bound_text(board.end_of(span)),
        segment=selection.segment,
        team=selection.team or UNSET,
        status=status,
        version=number,
        computed_through=found.computed_through,
        total=found.total,
    )
    return header, found


def rules_of(board: BoardRules, header: RankingHeader) -> BoardRules:
    """Those of the ranking that was read. A version keeps the ones that it was made with."""
    if not (board.revision and header.version):
        return board
    with sql.for_a_reader():
        return find_version(board, header.window, header.version).rules(board)


def add_names(rows: Sequence[Row]) -> None:
    if rows:
        name_rows(rows, profiles.look_up([row.user_id for row in rows]))


def hide_banned(rows: Sequence[Row]) -> None:
    query = "SELECT user_id, banned FROM players_player WHERE user_id IN ({})"
    with sql.for_a_reader():
        is_banned = dict[str, bool](bulk.select_in(query, {row.user_id for row in rows}))
    for row in rows:
        if is_banned.get(row.user_id):
            row.name = row.avatar = None


@none_in_outage
def _is_published(board: BoardRules, window_id: str) -> bool:
    """With SQL down, a window that Redis still holds is served from there, as provisional."""
    with sql.for_a_reader():
        return Window.objects.filter(board_id=board.id, key=window_id, version__gt=0).exists()


def find_version(board: BoardRules, window_id: str, number: int | None) -> Version:
    windows = Window.objects.filter(board_id=board.id, board__deleted_at=None, key=window_id)
    versions = Version.objects.filter(window=Subquery(windows.values("pk")), number__isnull=False)
    if version := (versions if number is None else versions.filter(number=number)).order_by("number").last():
        return version
    if number is None:
        raise NotReady(board.all_partitions()[0])
    raise Refusal(Code.VERSION_NOT_FOUND, f"window {window_id} has no version {number}", "version")
