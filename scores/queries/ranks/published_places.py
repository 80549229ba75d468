"""Some players' places in a window's newest version, at about the cost of a live read.

It is one query, where the ORM would take six. Callers that arrive together share it. If the process has
the places already, it only asks whether the version is still the newest, and nobody was merged or erased.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from msgspec import json

from scores.rules.boards.board_rules import RankingId
from scores.rules.scoring.numbers import from_units
from scores.rules.scoring.rankings import Compared
from stores import bulk, lanes, sql
from stores.batcher import Batchers

MOST_RANKINGS_HELD, MOST_PLAYERS_HELD = 100, 2_000
_STAMP = "w.version, (SELECT revision FROM scores_catalog WHERE id = 1)"
_WINDOW = "w.board_id = %s AND w.`key` = %s"

Places = dict[str, Compared]


class _Known(NamedTuple):
    stamp: bulk.Row
    asked: set[str]
    places: Places


_known: dict[RankingId, _Known] = {}


def of_players(ranking: RankingId, user_ids: Sequence[str]) -> Places | None:
    """None without a version. It may have other players too, and must not be changed."""
    lanes.step_aside()
    return _shared(ranking, user_ids)


def _answer(ranking: RankingId, questions: list[Sequence[str]]) -> Places | None:
    user_ids = {user_id for asked in questions for user_id in asked}
    known, window = _known.get(ranking), (ranking.board.id, ranking.window)
    with sql.for_a_reader():
        if known and user_ids <= known.asked:
            stamps = bulk.fetch(f"SELECT {_STAMP} FROM scores_window w WHERE {_WINDOW}", window)
            if list(stamps) == [known.stamp]:
                return known.places
        rows = list(bulk.select_in(_query(), user_ids, *window, ranking.segment))
    if not rows:
        return None
    stamp, settings = rows[0][:2], rows[0][2]
    if not known or known.stamp != stamp or len(known.asked) > MOST_PLAYERS_HELD:
        if len(_known) >= MOST_RANKINGS_HELD:
            _known.clear()
        known = _known[ranking] = _Known(stamp, set(), {})
    decimals = json.decode(settings)["decimals"] if settings else ranking.board.decimals
    known.places.update(_best_rows(rows, decimals))
    known.asked.update(user_ids)
    return known.places


_shared = Batchers(lanes.on_thread(_answer))


def _best_rows(rows: Sequence[bulk.Row], decimals: int) -> Places:
    """A player may have a row under each of their ids."""
    found = [
        (*standing, user_id)
        for _, _, _, user_id, *both in rows
        for standing in (both[:2], both[2:])
        if standing[0]
    ]
    return {
        user_id: Compared(rank, from_units(score, decimals))
        for rank, score, user_id in sorted(found, reverse=True)
    }


@cache
def _query() -> str:
    player, by_player = "COALESCE(p.merged_into_id, p.id)", bulk.by_index("standing_by_player")
    return (
        f"SELECT {_STAMP}, v.settings, p.user_id, s.`rank`, s.score, t.`rank`, t.score"
        f" FROM scores_window w {bulk.join_in_order()} scores_version v"
        f" ON {_WINDOW} AND v.window_id = w.id AND v.number = w.version"
        " LEFT JOIN scores_ranking r ON r.version_id = v.id AND r.segment = %s"
        " LEFT JOIN players_player p ON p.user_id IN ({})"
        f" LEFT JOIN scores_standing s {by_player} ON s.ranking_id = r.id AND s.player_id = {player}"
        f" LEFT JOIN players_player m {bulk.by_index('player_by_merged_into')} ON m.merged_into_id = {player}"
        f" LEFT JOIN scores_standing t {by_player} ON t.ranking_id = r.id AND t.player_id = m.id"
    )
