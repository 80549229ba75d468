"""What differs between two versions of a window, or between the newest and the next.

Players are named by primary key, since jobs keep these results and an erasure must not have to find them.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Q

from scores.ledger import history, window_scores
from scores.ledger.combining.versions import rows_to_publish
from scores.models import AuditEntry, Standing, Version, Window
from scores.models.tiebreaks import COLUMNS
from scores.rules import limits
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.progress import Progress, no_progress
from scores.rules.scoring.tally import Tally
from stores import bulk

TOP = 100
LISTED = 100

Placing = tuple[int, int, tuple[int, ...]]
"""Rank, score and tie-breaks."""


class Move(NamedTuple):
    """In units. Jobs store it as a list, so new fields go last and have defaults."""

    player_pk: int
    old_rank: int | None
    old_score: int | None
    new_rank: int | None
    new_score: int | None
    old_tiebreaks: Sequence[int] = ()
    new_tiebreaks: Sequence[int] = ()

    @property
    def is_rescored(self) -> bool:
        """Or else only other players' changes moved the row."""
        return (self.old_score, self.old_tiebreaks) != (self.new_score, self.new_tiebreaks)


class Leader(NamedTuple):
    """In units, and stored like a `Move`."""

    player_pk: int
    rank: int
    score: int
    tiebreaks: Sequence[int]


def moves_near_top(old_pk: int, new_pk: int) -> list[Move]:
    players = _top(old_pk).keys() | _top(new_pk).keys()
    return _moves(_placings(old_pk, players), _placings(new_pk, players))


def changed_scores(old_pk: int, new_pk: int, offset: int = 0) -> dict[str, Any]:
    """A page of those who came, went, or have another score or tie-break, in the order of `_moves`.

    It reads both rankings, so is for a job.
    """
    one_side = (
        "SELECT a.`rank` AS placed, {} AS is_in_new, a.player_id AS player FROM scores_standing a"
        f" LEFT JOIN scores_standing b {bulk.by_index('standing_by_player')}"
        " ON b.ranking_id = %s AND b.player_id = a.player_id"
        " WHERE a.ranking_id = %s AND (b.score IS NULL {})"
    )
    differs = " ".join(f"OR b.{column} <> a.{column}" for column in ("score", *COLUMNS))
    query = (
        f"{one_side.format(0, '')} UNION ALL {one_side.format(1, differs)} ORDER BY placed, is_in_new, player"
    )
    listed, count = [], 0
    with bulk.snapshot() as snapshot:
        for count, (_, _, pk) in enumerate(bulk.stream(query, [new_pk, old_pk, old_pk, new_pk], snapshot), 1):
            if offset < count <= offset + LISTED:
                listed.append(pk)
    return {"count": count, "moves": _moves(_placings(old_pk, listed), _placings(new_pk, listed))}


def preview(board: BoardRules, window: Window, progress: Progress = no_progress) -> dict[str, Any]:
    """The version that publishing would make now, and what it would change on the whole board.

    It computes the window, so for a large one it is for a job.
    """
    version = window.versions.filter(number=window.version).first()
    old_pk = version.ranking_of(WHOLE_BOARD)[0] if version else 0
    old_top, new, leaders, tally = _top(old_pk), {}, [], Tally(board)
    causes = _causes(board, window, version) if version else {}
    progress(0.1)
    with rows_to_publish(window) as chunks:
        for chunk in chunks:
            tally.add(chunk)
            for row in (row for row in chunk if row.rank and row.segment == WHOLE_BOARD):
                if row.place < limits.PAGE_SIZE:
                    leaders.append(Leader(row.player_pk, row.rank, row.score, row.tiebreaks))
                if row.place < TOP or row.player_pk in old_top:
                    new[row.player_pk] = (row.rank, row.score, row.tiebreaks)
            progress(
                0.5 + 0.5 * min(tally.whole_board.total / version.total, 1)
                if version and version.total
                else 0.5
            )
    return causes | {
        "digest": tally.digest(),
        "total": tally.whole_board.total,
        "leaders": leaders,
        "moves": _moves(old_top | _placings(old_pk, new), new),
    }


def _causes(board: BoardRules, window: Window, version: Version) -> dict[str, Any]:
    """The events, corrections and bans since a version."""
    late = history.counted_after(board, window.span, version.computed_through).values_list("pk")
    with bulk.snapshot() as snapshot:  # which has no time limit
        late_rows = bulk.stream(*late.query.sql_with_params(), snapshot)
        first_late = [pk for (pk,) in islice(late_rows, LISTED)]
        late_count = len(first_late) + sum(1 for _ in late_rows)
    bans = Q(window_scores.has_total_in(window), action__in=["ban", "lift_ban"])
    actions = AuditEntry.objects.filter(
        Q(history.has_event_in(board, window.span)) | bans, at__gt=version.published_at
    )
    return {
        "late": first_late,
        "late_count": late_count,
        "actions": list(actions.order_by("-at").values_list("pk", flat=True)[:LISTED]),
        "action_count": actions.count(),
    }


def _top(pk: int) -> dict[int, Placing]:
    return _by_player(Standing.objects.filter(ranking=pk, place__lt=TOP))


def _placings(pk: int, player_pks: Iterable[int]) -> dict[int, Placing]:
    return _by_player(Standing.objects.filter(ranking=pk, player__in=list(player_pks)))


def _by_player(standings: Iterable[Standing]) -> dict[int, Placing]:
    return {each.player_id: (each.rank, each.score, each.tiebreaks) for each in standings}


def _moves(old: Mapping[int, Placing], new: Mapping[int, Placing]) -> list[Move]:
    moved = [pk for pk in old.keys() | new.keys() if old.get(pk) != new.get(pk)]
    moved.sort(key=lambda pk: ((new.get(pk) or old[pk])[0], pk in new, pk))
    return [_move(pk, old.get(pk), new.get(pk)) for pk in moved]


def _move(player_pk: int, old: Placing | None, new: Placing | None) -> Move:
    old_rank, old_score, old_tiebreaks = old or (None, None, ())
    new_rank, new_score, new_tiebreaks = new or (None, None, ())
    return Move(player_pk, old_rank, old_score, new_rank, new_score, old_tiebreaks, new_tiebreaks)
