"""Keeps the first rows of source rankings, for a board that gives points by rank.

A board that needs a result in every ranking keeps one row of each, as proof that it has a player.
A ranking is read again only if a change may have let in somebody who was not among its first rows.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import mul
from typing import NamedTuple

from scores.ledger.combining.sources import SourceWindow, partitions_of, segments_condition
from scores.ledger.per_board import ARMS
from scores.models import Placing, SourceRanking, Total
from scores.models.tiebreaks import COLUMNS
from scores.rules.boards import combined
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.board_settings import Ties
from scores.rules.scoring.ties import Ranker
from stores import bulk

Name = tuple[int, str]
"""Of a source ranking: its window's primary key, and its segment."""
Places = dict[int, tuple[int, int, int]]
"""The rank, score and time reached of each player."""
Order = tuple[int, ...]

_KEY = ("board_id", "window_id", "segment", "player_id")
_NOT_BANNED = "t.player_id NOT IN (SELECT id FROM players_player WHERE banned = 1)"


class Row(NamedTuple):
    """They sort in board order."""

    order: Order
    user_id: str
    player_pk: int
    score: int
    reached: int


def are_kept(board: BoardRules) -> bool:
    return bool(board.sources and board.sources.points) or combined.needs_every_result(board)


def count_rankings(board: BoardRules, window_pks: Collection[int]) -> int:
    """Those that have a player."""
    query = "SELECT COUNT(*) FROM scores_sourceranking WHERE board_id = %s AND window_id IN ({})"
    return sum(count for (count,) in bulk.select_in(query, window_pks, board.id))


def follow(board: BoardRules, changed: Mapping[SourceWindow, set[int]]) -> set[int]:
    """After changes to these players. Returns all whose placings are not what they were."""
    windows, cutoffs = {each.pk: each for each in changed}, _cutoffs(board, [each.pk for each in changed])
    rows = _rows_of(board, changed)
    touched = {name for name, found in rows.items() if _makes_the_cut(found, cutoffs.get(name))}
    arms = (
        f"window_id = {window.pk} AND player_id IN ({listed})"
        for window, player_pks in changed.items()
        for listed in bulk.listed(player_pks)
    )
    was_placed = set(_stored(board, arms))
    touched |= was_placed

    stored = _stored(board, (f"window_id = {pk}" for pk in {pk for pk, _ in touched}))
    others: dict[SourceWindow, set[int]] = defaultdict(set)
    for name in touched:
        others[windows[name[0]]] |= stored[name].keys() - changed[windows[name[0]]]
    unchanged, after = _rows_of(board, others), {}
    for name in touched:
        window, old = windows[name[0]], cutoffs.get(name)
        places, new = _place(board, window, rows[name] + unchanged[name])
        # Whoever was not placed is behind the old cutoff, or level with it if ids decide ties.
        may_be_level = new == old and name in was_placed and _ties(board, window) == "first"
        if old is not None and (new is None or new > old or may_be_level):
            places, new = _place(board, window, _leading(board, window, name[1])[name])
        after[name] = places, new
    return _save(board, stored, cutoffs, after)


def read_again(board: BoardRules, window: SourceWindow) -> None:
    stored, rows = _stored(board, [f"window_id = {window.pk}"]), _leading(board, window)
    after = {name: _place(board, window, rows[name]) for name in stored.keys() | rows.keys()}
    _save(board, stored, _cutoffs(board, [window.pk]), after)


def forget(board_pk: int, window_pks: Collection[int] | None = None) -> None:
    """Of these source windows, or of all."""
    for table in (Placing, SourceRanking):
        rows = table.objects.filter(board=board_pk)
        if window_pks is None:
            bulk.delete_in_ranges(rows, "window_id")
        for some in bulk.chunks(window_pks or (), bulk.IN_LIST_SIZE):
            rows.filter(window__in=some).delete()


def _depth(board: BoardRules) -> int:
    assert board.sources
    return len(board.sources.points or [0])


def _ties(board: BoardRules, window: SourceWindow) -> Ties:
    return window.board.ties if board.sources and board.sources.points else "first"


def _makes_the_cut(rows: list[Row], cutoff: Order | None) -> bool:
    return cutoff is None or min(rows).order <= cutoff


def _place(board: BoardRules, window: SourceWindow, rows: list[Row]) -> tuple[Places, Order | None]:
    """The first of these, and their cutoff unless a player behind them all would be placed too."""
    ranker, depth, places, cutoff = Ranker(_ties(board, window)), _depth(board), Places(), None
    for row in sorted(rows):
        if (rank := ranker.rank(row.order)) > depth:
            return places, cutoff
        places[row.player_pk], cutoff = (rank, row.score, row.reached), row.order
    return places, cutoff if ranker.rank("behind") > depth else None


def _rows_of(board: BoardRules, players: Mapping[SourceWindow, set[int]]) -> dict[Name, list[Row]]:
    conditions = [
        (window, f"t.player_id IN ({listed}) AND {segments_condition(board)}")
        for window, player_pks in players.items()
        for listed in bulk.listed(player_pks)
    ]
    return _rows(conditions, [])


def _leading(board: BoardRules, window: SourceWindow, segment: str | None = None) -> dict[Name, list[Row]]:
    """At least the rows to be placed, in one ranking or in all. The database finds them by score alone."""
    assert board.sources
    source, depth, is_dense = window.board, _depth(board), _ties(board, window) == "dense"
    order, within = f"t.score {source.order.upper()}", "<=" if source.order == "asc" else ">="
    ranked = f"FROM scores_total t {bulk.by_primary_key(Total)} WHERE {_in_ranking(window)} AND {_NOT_BANNED}"
    if segment is None and board.sources.family:
        rank = f"{'DENSE_RANK' if is_dense else 'RANK'}() OVER (PARTITION BY t.segment ORDER BY {order})"
        ranks = f"SELECT t.player_id, {rank} AS place {ranked} AND {segments_condition(board)}"
        leaders = bulk.stream(f"SELECT DISTINCT player_id FROM ({ranks}) ranks WHERE place <= {depth}", [])
        return _rows_of(board, {window: {pk for (pk,) in leaders}})
    scores = f"SELECT {'DISTINCT' * is_dense} t.score {ranked} AND t.segment = %s ORDER BY {order}"
    last = list(bulk.stream(f"{scores} LIMIT 1 OFFSET {depth - 1}", [segment or ""]))
    condition = "t.segment = %s" + (f" AND t.score {within} {last[0][0]:d}" if last else "")
    return _rows([(window, condition)], [segment or ""])


def _in_ranking(window: SourceWindow) -> str:
    return (
        f"t.window_id = {window.pk} AND t.`partition` IN ({partitions_of(window.board)})"
        f" AND t.events >= {window.board.min_events}"
    )


def _rows(conditions: list[tuple[SourceWindow, str]], params: list[str]) -> dict[Name, list[Row]]:
    boards, found = {window.pk: window.board for window, _ in conditions}, defaultdict(list)
    width = max((len(each.tiebreaks) for each in boards.values()), default=0)
    columns = ", ".join(["t.reached", "t.score", *(f"t.{name}" for name in COLUMNS[:width])])
    select = (
        f"SELECT t.window_id, t.segment, p.user_id, p.id, {columns} FROM scores_total t"
        f" {bulk.by_primary_key(Total)} {bulk.join_in_order()} players_player p ON p.id = t.player_id"
    )
    arms = (
        f"{select} WHERE {_in_ranking(window)} AND {rest} AND NOT p.banned" for window, rest in conditions
    )
    for window_pk, segment, user_id, player_pk, reached, *values in _union(arms, params):
        source = boards[window_pk]
        order = (*map(mul, values, (source.sign, *source.tiebreak_signs)), reached * (source.ties == "first"))
        found[window_pk, segment].append(Row(order, user_id, player_pk, values[0], reached))
    return found


def _union(queries: Iterable[str], params: list[str]) -> Iterator[bulk.Row]:
    for some in bulk.chunks(queries, ARMS):
        yield from bulk.stream(" UNION ALL ".join(some), params)


def _stored(board: BoardRules, conditions: Iterable[str]) -> dict[Name, Places]:
    select = (
        "SELECT window_id, segment, player_id, `rank`, score, reached FROM scores_placing"
        f" {bulk.by_primary_key(Placing)} WHERE board_id = {board.id}"
    )
    found: dict[Name, Places] = defaultdict(dict)
    for row in _union((f"{select} AND {each}" for each in conditions), []):
        found[row[:2]][row[2]] = row[3:]
    return found


def _cutoffs(board: BoardRules, window_pks: Collection[int]) -> dict[Name, Order | None]:
    query = "SELECT window_id, segment, cutoff FROM scores_sourceranking WHERE board_id = %s"
    rows = bulk.select_in(query + " AND window_id IN ({})", window_pks, board.id)
    return {(pk, segment): tuple(json.loads(cutoff) or ()) or None for pk, segment, cutoff in rows}


def _save(
    board: BoardRules,
    stored: Mapping[Name, Places],
    cutoffs: Mapping[Name, Order | None],
    after: Mapping[Name, tuple[Places, Order | None]],
) -> set[int]:
    gone, new, emptied, rankings = (list[bulk.Row]() for _ in range(4))
    for name, (places, cutoff) in after.items():
        before = stored[name]
        gone += [(board.id, *name, pk) for pk in before.keys() - places.keys()]
        new += [(board.id, *name, pk, *place) for pk, place in places.items() if before.get(pk) != place]
        if not places:
            emptied.append((board.id, *name))
        elif name not in cutoffs or cutoffs[name] != cutoff:
            rankings.append((board.id, *name, json.dumps(cutoff)))
    bulk.delete(Placing, _KEY, gone)
    updates = "`rank` = {rank}, score = {score}, reached = {reached}"
    bulk.upsert(Placing, (*_KEY, "rank", "score", "reached"), new, updates)
    bulk.delete(SourceRanking, _KEY[:3], emptied)
    bulk.upsert(SourceRanking, (*_KEY[:3], "cutoff"), rankings, "cutoff = {cutoff}")
    return {row[3] for row in (*gone, *new)}
