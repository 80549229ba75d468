"""Hashes of what players have scored. They are combined by XOR, so putting things back undoes a change."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from scores.ledger import event_rows, totals, windows
from scores.ledger.recount import Mismatch
from scores.models import Event, Total
from scores.models.tiebreaks import COLUMNS as TIEBREAKS
from scores.rules.boards.board_rules import BoardRules

Fingerprints = dict[tuple[int, int], int]
"""By the primary keys of a window and a player."""


def of_totals(board_pks: Collection[int], player_pks: Collection[int]) -> Fingerprints:
    found: Fingerprints = defaultdict(int)
    columns = ", ".join(("window_id", "player_id", "segment", *totals.VALUES, *TIEBREAKS))
    for row in totals.of_players(Total, columns, board_pks, player_pks):
        found[row[:2]] ^= _hash_of_total(row)
    return found


def of_changes(board: BoardRules, mismatches: Iterable[Mismatch]) -> Fingerprints:
    """What a recount has made of those that `of_totals` gives."""
    found: Fingerprints = defaultdict(int)
    for window_pk, (_, player_pk, segment), *scores in mismatches:
        for each in filter(None, scores):
            row = window_pk, player_pk, segment, *totals.stored_values(board, each)
            found[window_pk, player_pk] ^= _hash_of_total(row)
    return found


def of_tail(boards: Mapping[int, BoardRules], player_pks: Collection[int]) -> Fingerprints:
    found: Fingerprints = defaultdict(int)
    tail = [
        ((event.board_id, span.id), event)
        for event in event_rows.tail_of_players(boards, player_pks, totals.last_folded())
        if event.state == Event.State.COUNTED
        for span in boards[event.board_id].spans_at(event.occurred_at, event.skipped_periods)
    ]
    window_pks = windows.primary_keys({name for name, _ in tail})
    for name, event in tail:
        scored = event.id, event.segment, event.occurred_at, event.points, event.tiebreaks
        found[window_pks[name], event.player_id] ^= _hash(scored)
    return found


def together(first: Fingerprints, *others: Fingerprints) -> Fingerprints:
    """Adds to the first, and returns it."""
    for other in others:
        for place, value in other.items():
            first[place] ^= value
    return first


def _hash_of_total(row: tuple) -> int:
    """Of the columns that a ranking depends on."""
    window_pk, player_pk, segment, score, reached, events, _, position, _, _, _, *tiebreaks = row
    given = [value for value in tiebreaks if value is not None]
    return _hash((window_pk, player_pk, segment, score, reached, events, position, *given))


def _hash(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(value).encode(), digest_size=7).digest())
