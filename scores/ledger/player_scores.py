"""Some players' scores as the ledger has them: their totals, plus their events in the tail."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

from scores.ledger import damage, event_rows, totals
from scores.ledger.event_rows import EventRow
from scores.live.repairs import LedgerScores
from scores.models import Total, Window
from scores.rules.boards.board_rules import BoardRules, Partition, RankingId
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.scoring.membership import parts_of
from scores.rules.scoring.score import Score, combine
from scores.rules.windows.periods import Span
from stores import bulk

SHORT_TAIL = 5_000
"""Up to this length, reading all of the tail is quicker than looking through many players' events."""
LAST_PLAYER = 2**32
TOTAL_WINDOW, TOTAL_PLAYER, TOTAL_SEGMENT, USER_ID, BANNED = 0, 2, 3, -2, -1
"""Where a row of totals has these. A rebuild reads millions, so the rows stay the driver's tuples."""

Scores = dict[RankingId, dict[str, Score]]
Keys = dict[RankingId, list[tuple[int, str]]]
"""Each row is a sort key and a user."""


class PlayerRange(NamedTuple):
    """Of primary keys."""

    after: int = 0
    last: int = LAST_PLAYER


def of_users(wanted: Mapping[Partition, Collection[str]]) -> dict[Partition, LedgerScores]:
    """In the live windows. An id that the ledger does not know, or from another partition, gets no score."""
    boards = {partition.board.id: partition.board for partition in wanted}
    players = {row[1]: row for row in _players(set().union(*wanted.values()))}
    windows, tails = (
        _live_windows(boards.values()),
        _tails(boards.values(), [row[0] for row in players.values()]),
    )
    found = {}
    for partition, user_ids in wanted.items():
        board = partition.board
        known = players.keys() & user_ids
        here = [players[each] for each in known if board.partition_number(each) == partition.number]
        names = {pk: user_id for pk, user_id, banned in here if not banned}
        stored = _stored(partition, windows[board.id], names)
        scores, head = _add_up(board, windows[board.id], names, tails[board.id], stored)
        bans = {user_id: True for _, user_id, banned in here if banned}
        found[partition] = LedgerScores(list(user_ids), bans, head, scores)
    return found


def of_range(partition: Partition, players: PlayerRange) -> LedgerScores:
    """Of those in the range who have a total in a live window."""
    board = partition.board
    windows, folded = _live_windows([board])[board.id], totals.last_folded()
    if event_rows.newest_id() - folded <= SHORT_TAIL:
        tail = list(event_rows.of_boards([board.id], folded))
    else:
        tail = list(event_rows.of_range(board.id, *players, after=folded))
    damage.require_whole_totals([board])
    query = (
        f"SELECT {totals.columns(board)}, p.user_id, p.banned FROM scores_total t"
        f" {bulk.by_primary_key(Total)} {bulk.join_in_order()} players_player p ON p.id = t.player_id"
        " WHERE t.`partition` = %s AND t.player_id > %s AND t.player_id <= %s AND t.window_id IN ({})"
    )
    stored = list(bulk.select_in(query, windows, partition.number, *players))
    names = {row[TOTAL_PLAYER]: row[USER_ID] for row in stored if not row[BANNED]}
    banned = {row[USER_ID]: True for row in stored if row[BANNED]}
    scores, head = _add_up(board, windows, names, tail, stored)
    return LedgerScores(list({*names.values(), *banned}), banned, head, scores)


def keys_of_totals(partition: Partition, players: PlayerRange) -> Keys:
    """In the live windows of a board whose scores are nothing but keys. The tail is left out."""
    board = partition.board
    query = (
        f"SELECT {board.sign} * t.score, p.user_id FROM scores_total t {bulk.by_primary_key(Total)}"
        f" {bulk.join_in_order()} players_player p ON p.id = t.player_id WHERE t.window_id = %s"
        " AND t.`partition` = %s AND t.player_id > %s AND t.player_id <= %s AND NOT p.banned"
    )
    return {
        RankingId(board, window_id): list(bulk.stream(query, [window_pk, partition.number, *players]))
        for window_pk, window_id in _live_windows([board])[board.id].items()
    }


def in_window(board: BoardRules, span: Span, user_ids: Collection[str]) -> Scores:
    """Whether the window is live or not, and as if nobody were banned."""
    scores: Scores = defaultdict(dict)
    windows = dict(Window.objects.filter(board_id=board.id, key=span.id).values_list("pk", "key"))
    for partition in board.all_partitions():
        names = _residents(partition, user_ids)
        tail = _tails([board], names)[board.id]
        for ranking, found in _add_up(board, windows, names, tail, _stored(partition, windows, names))[
            0
        ].items():
            scores[ranking] |= found
    return scores


def ranges(partition: Partition, size: int, within: PlayerRange) -> Iterator[PlayerRange]:
    """Ranges that cover everyone with a total in a live window, each with about `size` of those at most."""
    windows, (after, last) = list(_live_windows([partition.board])[partition.board.id]), within
    query = (
        f"SELECT player_id FROM scores_total {bulk.by_primary_key(Total)} WHERE window_id = %s"
        " AND `partition` = %s AND player_id > %s AND player_id < %s ORDER BY player_id LIMIT 1 OFFSET %s"
    )
    while windows:
        step = max(size // len(windows), 1)
        ends = {pk: list(bulk.stream(query, [pk, partition.number, after, last, step - 1])) for pk in windows}
        if not (windows := [pk for pk in windows if ends[pk]]):
            break
        end = min(ends[pk][0][0] for pk in windows)
        yield PlayerRange(after, end)
        after = end
    yield PlayerRange(after, last)


def without_live_total(partition: Partition, user_ids: Collection[str]) -> set[str]:
    """Those of these ids that `of_range` never mentions."""
    names = _residents(partition, user_ids)
    found = {
        row[TOTAL_PLAYER]
        for row in _stored(
            partition, _live_windows([partition.board])[partition.board.id], names, whole_board=True
        )
    }
    return set(user_ids).difference(names[pk] for pk in found)


def _players(user_ids: Iterable[str]) -> list[tuple[int, str, bool]]:
    """The primary key and id of each, and whether they are banned."""
    return list(
        bulk.select_in("SELECT id, user_id, banned FROM players_player WHERE user_id IN ({})", user_ids)
    )


def _residents(partition: Partition, user_ids: Collection[str]) -> dict[int, str]:
    here = [user_id for user_id in user_ids if partition.board.partition_number(user_id) == partition.number]
    return {pk: user_id for pk, user_id, _ in _players(here)}


def _live_windows(boards: Collection[BoardRules]) -> dict[int, dict[int, str]]:
    """Of each board, the keys by primary key."""
    windows: dict[int, dict[int, str]] = {board.id: {} for board in boards}
    for board_pk, pk, key in Window.objects.filter(board__in=windows, live=True).values_list(
        "board", "pk", "key"
    ):
        windows[board_pk][pk] = key
    return windows


def _tails(boards: Collection[BoardRules], player_pks: Collection[int]) -> dict[int, list[EventRow]]:
    """Of each board, these players' events that are not folded yet."""
    tails: dict[int, list[EventRow]] = {board.id: [] for board in boards}
    with_events = [board.id for board in boards if not board.sources]
    for event in event_rows.tail_of_players(with_events, player_pks, totals.last_folded()):
        tails[event.board_id].append(event)
    damage.require_whole_totals(boards)
    return tails


def _add_up(
    board: BoardRules,
    windows: Mapping[int, str],
    names: Mapping[int, str],
    tail: list[EventRow],
    stored: Iterable[bulk.Row],
) -> tuple[Scores, int]:
    """The scores of the named players, and the greatest position met.

    Folding and pruning go on meanwhile. So the tail is read first, and each total says which events it has.
    """
    found: dict[tuple[str, str], dict[str, Score]] = defaultdict(dict)
    for row in stored:
        if user_id := names.get(row[TOTAL_PLAYER]):
            found[windows[row[TOTAL_WINDOW]], row[TOTAL_SEGMENT]][user_id] = totals.score_of_row(board, row)

    tail, wanted = [event for event in tail if event.player_id in names], set(windows.values())
    for event in sorted(tail, key=attrgetter("id")):
        added, user_id = totals.fold(board, [event]), names[event.player_id]
        for window_id in wanted.intersection(added):
            for (_, _, segment), score in added[window_id].items():
                known = found[window_id, segment].setdefault(user_id, score)
                if known.last_event < event.id:
                    found[window_id, segment][user_id] = combine(board.scoring, known, score)

    if board.moves_players:
        wholes = {window_id: share for (window_id, segment), share in found.items() if segment == WHOLE_BOARD}
        found.clear()
        for window_id, share in wholes.items():
            for user_id, score in share.items():
                for part in parts_of(score):
                    found[window_id, part][user_id] = score

    positions = [score.position for share in found.values() for score in share.values()]
    head = max([0, *positions, *(event.position for event in tail)])
    return {RankingId(board, *place): share for place, share in found.items()}, head


def _stored(
    partition: Partition,
    window_pks: Collection[int],
    player_pks: Collection[int],
    *,
    whole_board: bool = False,
) -> Iterator[bulk.Row]:
    query = f"{totals.select(Total, partition.board)} WHERE t.`partition` = %s"
    query += " AND t.segment = ''" if whole_board else ""
    # Each pair of a window and a player is one range of the key, and a planner takes only so many.
    for some in bulk.chunks(window_pks, max(10_000 // max(len(player_pks), 10), 1)):
        listed = ", ".join(map(str, some))
        yield from bulk.select_in(
            f"{query} AND t.window_id IN ({listed}) AND t.player_id IN ({{}})", player_pks, partition.number
        )
