"""Counts totals again from the events that are kept: after a correction, and to check them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from itertools import chain, islice
from typing import NamedTuple

from django.db.models import Q
from msgspec.structs import replace

from scores.ledger import damage, event_rows, totals
from scores.ledger.totals import Key, Totals, Windows
from scores.models import PrunedTotal, Total, Window
from scores.models.totals import BaseTotal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.progress import Progress
from scores.rules.scoring.numbers import out_of_range
from scores.rules.scoring.score import Score, combine, without
from stores import bulk
from stores.bulk import Source

STEP_TOTALS = 20_000


class Mismatch(NamedTuple):
    window_pk: int
    key: Key
    stored: Score | None
    right: Score | None

    @property
    def player_pk(self) -> int:
        return self.key[1]


def recount(board: BoardRules, player_pks: Collection[int]) -> Iterator[Mismatch]:
    """Those that it has mended. Only `amend` calls it, since a total that changes has consequences."""
    for mismatches in _compare(board, player_pks, None):
        yield from _mend(board, mismatches)


def share_of(board: BoardRules, event_pks: Iterable[int]) -> Windows:
    """What these events contribute to the totals."""
    folded = totals.last_folded()
    return totals.fold_boards(
        {board: event_rows.counted_among(sorted(pk for pk in event_pks if pk <= folded))}
    )


def exchange(board: BoardRules, old: Windows, new: Windows) -> Iterator[Mismatch]:
    """As `recount`, when only some events have changed their share. Most players' others need not be read."""
    keys = {place: {*old.get(place, ()), *new.get(place, ())} for place in old.keys() | new.keys()}
    mismatches, undecided = [], set()
    for place, stored in totals.read(Total, keys).items():
        for key in keys[place]:
            right = total = stored.get(key)
            if part := old.get(place, {}).get(key):
                right = total and without(board.scoring, total, part)
            # A sum that is out of range may have been stored short.
            if (part and not right) or (total and out_of_range(total.key, *total.tiebreak_keys)):
                undecided.add(key[1])
            if added := new.get(place, {}).get(key):
                right = combine(board.scoring, right, added) if right else added
            mismatches.append(Mismatch(place[1], key, total, right))
    yield from _mend(board, [each for each in mismatches if each.player_pk not in undecided])
    yield from recount(board, undecided)


def _mend(board: BoardRules, mismatches: list[Mismatch]) -> list[Mismatch]:
    wrong: dict[int, dict[Key, Score | None]] = defaultdict(dict)
    for mismatch in mismatches:
        wrong[mismatch.window_pk][mismatch.key] = mismatch.right
    totals.delete([(pk, *key) for pk in wrong for key, score in wrong[pk].items() if score is None])
    totals.write(
        Total, {(board, pk): {key: score for key, score in wrong[pk].items() if score} for pk in wrong}
    )
    return mismatches


def check(board: BoardRules, progress: Progress) -> Iterator[Mismatch]:
    """Every total of the board, against one snapshot of the ledger."""
    everyone = " UNION ".join(
        [
            f"SELECT player_id FROM scores_event {bulk.by_index('event_of_player')}"
            f" WHERE board_id = {board.id}",
            *(
                f"SELECT t.player_id FROM scores_window w {bulk.join_in_order()} {table._meta.db_table} t"
                f" ON t.window_id = w.id WHERE w.board_id = {board.id}"
                for table in (Total, PrunedTotal)
            ),
        ]
    )
    with bulk.snapshot() as listing, bulk.snapshot() as snapshot:
        ((last,),) = bulk.stream("SELECT MAX(id) FROM players_player", [], listing)
        with closing(bulk.stream(f"{everyone} ORDER BY 1", [], listing)) as rows:
            for players in bulk.chunks((pk for (pk,) in rows), 10_000):
                yield from chain.from_iterable(_compare(board, players, snapshot))
                progress(min(players[-1] / last, 1))


def main_scores_if(board: BoardRules, player_pk: int, states: Mapping[int, int]) -> dict[str, Score]:
    """A player's scores on the whole board, by window of the main period, if some events had these states."""
    events = event_rows.of_players([board.id], [player_pk])
    kept = totals.fold(board, (replace(each, state=states.get(each.id, each.state)) for each in events))
    pruned = _stored(PrunedTotal, board, [player_pk], None)
    windows = Window.objects.filter(board=board.id, period=board.periods[0])
    played = Q(key__in=kept) | Q(pk__in=pruned)
    return {
        window_id: score
        for pk, window_id in windows.filter(played).values_list("pk", "key")
        for (_, _, segment), score in totals.merge(board, kept[window_id], pruned[pk]).items()
        if segment == WHOLE_BOARD
    }


def _compare(board: BoardRules, player_pks: Iterable[int], source: Source) -> Iterator[list[Mismatch]]:
    """In steps of about STEP_TOTALS, although a player may have one total or thousands."""
    remaining, size = iter(sorted(player_pks)), 50
    while some := list(islice(remaining, size)):
        damage.require_stored_under(board, source)
        folded = totals.last_folded(source)
        with closing(event_rows.of_players([board.id], some, source=source)) as events:
            counted = totals.fold_boards({board: (each for each in events if each.id <= folded)}, source)
        kept = {window_pk: found for (_, window_pk), found in counted.items()}
        stored, pruned = (_stored(table, board, some, source) for table in (Total, PrunedTotal))
        mismatches, held = [], 0
        for pk in stored.keys() | kept.keys() | pruned.keys():
            found, right = stored[pk], totals.merge(board, kept.get(pk, {}), pruned[pk])
            held += len(right)
            for key in found.keys() | right.keys():
                old, new = found.get(key), right.get(key)
                if old != new and not (
                    old and new and totals.stored_values(board, old) == totals.stored_values(board, new)
                ):
                    mismatches.append(Mismatch(pk, key, old, new))
        yield mismatches
        size = max(min(size * STEP_TOTALS // max(held, 1), 4 * size, bulk.IN_LIST_SIZE), 1)


def _stored(
    table: type[BaseTotal], board: BoardRules, player_pks: list[int], source: Source
) -> dict[int, Totals]:
    found: dict[int, Totals] = defaultdict(dict)
    for row in totals.of_players(table, totals.columns(board), [board.id], player_pks, source):
        window_pk, partition, player_pk, segment, *_ = row
        found[window_pk][partition, player_pk, segment] = totals.score_of_row(board, row)
    return found
