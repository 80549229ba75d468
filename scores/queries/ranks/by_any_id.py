"""Finds players' rows by any of their ids.

A live ranking has a player under their own id alone. A version has the ids that it was made with.
"""

from collections.abc import Callable, Sequence

from players import merges
from scores.live.ranking import LiveRanking
from scores.queries import merged_ids
from scores.queries.ranks.published import PublishedRanking
from scores.rules.scoring.rankings import RankedRows

Ranking = LiveRanking | PublishedRanking


def around(ranking: Ranking, user_id: str, reach: int) -> RankedRows:
    return _read(ranking, [user_id], lambda asked: ranking.around(asked[0], reach))


def lookup(ranking: Ranking, user_ids: Sequence[str]) -> RankedRows:
    return _read(ranking, user_ids, ranking.lookup)


def _read(ranking: Ranking, user_ids: Sequence[str], take: Callable[[list[str]], RankedRows]) -> RankedRows:
    shown_as = ranking.best_ids(merges.all_ids(user_ids)) if isinstance(ranking, PublishedRanking) else {}
    while True:  # the player whom an id stands for may have been merged in turn since
        found = take(asked := list({shown_as.get(user_id, user_id) for user_id in user_ids}))
        missing = _missing(found, asked) if isinstance(ranking, LiveRanking) and not found.none_merged else ()
        if not (further := missing and merged_ids.among(missing)):
            found.shown_as = shown_as
            return found
        shown_as = {user_id: further.get(into, into) for user_id, into in shown_as.items()} | further


def seated(ranking: Ranking, user_ids: Sequence[str]) -> RankedRows:
    """A seat that a player has taken over shows the row of the id that had it: see `seats.write_moves`."""
    found = ranking.lookup(user_ids)
    if isinstance(ranking, PublishedRanking):
        several = merges.all_ids(_missing(found, user_ids))
        if heirs := {user_id: ids for user_id, ids in several.items() if user_id == next(iter(ids.values()))}:
            return ranking.lookup(list({*user_ids, *ranking.best_ids(heirs).values()}))
    return found


def _missing(found: RankedRows, user_ids: Sequence[str]) -> set[str]:
    return set(user_ids).difference([row.user_id for row in found.rows])
