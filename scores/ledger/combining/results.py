"""Reads players' rows in source rankings: as the ledger has them now, or as versions do."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from scores.ledger.combining.sources import SourceWindow, segments_condition
from scores.models import Placing, Total
from scores.rules.boards import combined
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.combined import Result
from scores.rules.boards.segments import WHOLE_BOARD
from stores import bulk

FEW_WINDOWS = 64
"""Up to so many, each is searched for the players. With more, each player's rows are read by their index."""

Windows = Mapping[int, SourceWindow]


def rows(
    board: BoardRules, windows: Windows, player_pks: Collection[int], *, with_segments: bool = True
) -> Iterator[bulk.Row]:
    """Each is a player, a window, a rank, a score, the time reached and a segment. Bans are ignored.

    The rank is 0 unless the board gives points.
    """
    assert board.sources
    segment = "t.segment" if with_segments else f"'{WHOLE_BOARD}'"
    if board.sources.points:
        query = (
            f"SELECT player_id, window_id, `rank`, score, reached, {segment} FROM scores_placing t"
            f" {bulk.by_index(Placing._meta.indexes[0].name)} WHERE board_id = {board.id}"
        )
        queries = [f"{query} AND window_id + 0 IN ({listed})" for listed in bulk.listed(windows)]
    else:
        by_minimum = defaultdict(list)
        for window in windows.values():
            by_minimum[window.board.min_events].append(window.pk)
        partitions = ", ".join(
            map(str, range(max((w.board.partitions for w in windows.values()), default=1)))
        )
        if len(windows) <= FEW_WINDOWS:
            search = f"{bulk.by_primary_key(Total)} WHERE `partition` IN ({partitions}) AND window_id"
        else:
            search = f"{bulk.by_index(Total._meta.indexes[0].name)} WHERE window_id + 0"
        queries = [
            f"SELECT player_id, window_id, 0, score, reached, {segment} FROM scores_total t {search}"
            f" IN ({listed}) AND {segments_condition(board)} AND events >= {minimum}"
            for minimum, window_pks in by_minimum.items()
            for listed in bulk.listed(window_pks)
        ]
    may_scan = not board.sources.points and len(windows) <= FEW_WINDOWS
    for players in bulk.among("player_id", player_pks, may_scan=may_scan):
        for query in queries:
            yield from bulk.stream(f"{query} AND {players}", [])


def of_players(board: BoardRules, windows: Windows, player_pks: Collection[int]) -> dict[int, list[Result]]:
    keys = {each: combined.result_keys(board, each) for each in {w.board.decimals for w in windows.values()}}
    readers = {pk: (keys[window.board.decimals], window.start) for pk, window in windows.items()}
    found: dict[int, list] = defaultdict(list)
    for player_pk, window_pk, rank, score, reached, _ in rows(
        board, windows, player_pks, with_segments=False
    ):
        key_of, start = readers[window_pk]
        found[player_pk].append((key_of(rank, score), reached if reached > start else start))
    return found


def rank_now(window: SourceWindow, segment: str, player_pk: int) -> int:
    """By counting the window's totals, for one that Redis no longer holds."""
    source = window.board
    own = Total.objects.filter(window=window.pk, board=source.id, player=player_pk, segment=segment)
    values = {"t.score": source.sign} | {
        f"t.tiebreak_{at}": sign for at, sign in enumerate(source.tiebreak_signs, 1)
    }
    keys = [f"{sign} * {column}" for column, sign in values.items()]
    keys += ["t.reached", "p.user_id"] * (source.ties == "first")
    ranking = (
        f"FROM scores_total t {bulk.by_primary_key(Total)} {bulk.join_in_order()} players_player p"
        f" ON p.id = t.player_id WHERE t.window_id = {window.pk} AND t.segment = %s"
    )
    listed = ", ".join(f"{key} AS key_{at}" for at, key in enumerate(keys))
    for partition in own.values_list("partition", flat=True):
        theirs = f"SELECT {listed} {ranking} AND t.`partition` = {partition} AND t.player_id = {player_pk}"
        for mine in list(bulk.stream(theirs, [segment])):
            ahead = (
                f"SELECT {'DISTINCT' * (source.ties == 'dense')} {listed} {ranking} AND NOT p.banned"
                f" AND t.events >= {source.min_events}"
                f" AND ({', '.join(keys)}) < ({', '.join(['%s'] * len(keys))})"
            )
            ((count,),) = bulk.stream(f"SELECT COUNT(*) FROM ({ahead}) ahead", [segment, *mine])
            return count + 1
    return 0
