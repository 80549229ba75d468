"""Asks which windows need a version, rather than firing at midnight: a missed or doubled tick is harmless."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import Q, QuerySet

from scores.actions.publishing import range_check
from scores.actions.publishing.publish import publish_if_due
from scores.ledger import changes, damage, folding, window_scores
from scores.ledger.combining import sources
from scores.models import Board, Change, Window
from scores.queries.history import unfinished_imports
from scores.rules.api.refusals import BoardReplaced
from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows import publish_timing
from scores.rules.windows.times import MINUTE, Micros
from stores import bulk, clock, sql
from stores.errors import Unavailable

GROUP_SIZE, SMALL_TOTALS = 50, 200
AWAITING_REST = 10 * MINUTE
"""For a window that waits for a source, whose version brings it forward."""


def to_look_at(board: BoardRules | None = None) -> QuerySet[Window]:
    """Of one board or of all. It leaves out those that can only wait, for an import or a correction."""
    windows = Window.objects.filter(due_at__lte=clock.now(), **({"board_id": board.id} if board else {}))
    return windows.filter(
        Q(live=True, version__gt=0) | (~unfinished_imports.is_waiting() & ~range_check.HOLDS_BACK)
    )


def due_groups(board: BoardRules | None = None, *, wait_for_quiet: bool = True) -> Iterator[list[Window]]:
    """The windows that need work, newest first, as `publish_if_due` takes them. It puts the others off."""
    listed = sorted(to_look_at(board).values_list("end", "pk"), reverse=True)
    for pks in bulk.chunks((pk for _, pk in listed), 4 * GROUP_SIZE):
        windows, now = _with_boards(Window.objects.filter(pk__in=pks).order_by("-end")), clock.now()
        if outdated := [each.pk for each in windows if (each.due_at, each.needs_review) != _plan(each, now)]:
            _store_plans(outdated)
        due = [
            each
            for each in windows
            if _is_unfreed(each)
            or (
                not _awaits_a_source(each)
                and publish_timing.is_due(each.board.rules, each, now, wait_for_quiet=wait_for_quiet)
            )
        ]
        if due:
            folding.fold_tail()  # or a window would look smaller than it is
            small = window_scores.small_windows([window.pk for window in due], SMALL_TOTALS)
            yield from bulk.chunks((window for window in due if window.pk in small), GROUP_SIZE)
            yield from ([window] for window in due if window.pk not in small)


def publish_due_windows(
    board: BoardRules | None = None, seconds: float = math.inf, *, wait_for_quiet: bool = True
) -> None:
    """Starts no more of them once `seconds` have passed. A damaged window raises, after the others."""
    deadline, failure = time.monotonic() + seconds, None
    for whole_group in due_groups(board, wait_for_quiet=wait_for_quiet):
        groups, published = [whole_group], False
        for group in groups:
            try:
                publish_if_due(group, wait_for_quiet=wait_for_quiet)
                published = True
            except (Unavailable, BoardReplaced):
                pass
            except sql.ERRORS:
                raise
            except Exception as error:
                failure = error
                groups += [[window] for window in group if len(group) > 1]
        if published and time.monotonic() > deadline:
            break
    if failure:
        raise failure


def _with_boards(rows: QuerySet[Window]) -> list[Window]:
    """Without those of deleted boards, and of boards that are set aside or being replayed."""
    windows = list(rows.annotate(awaits_a_source=sources.awaits_a_source()))
    usable = damage.with_valid_rules(
        Board.objects.filter(damage=None, replay=None)
        .in_bulk({window.board_id for window in windows})
        .values()
    )
    boards = {board.pk: board for board in usable}
    for window in windows:
        if window.board_id in boards:
            window.board = boards[window.board_id]
    return [window for window in windows if window.board_id in boards]


def _awaits_a_source(window: Window) -> bool:
    return window.awaits_a_source  # type: ignore[attr-defined]  # `_with_boards` adds it


def _is_unfreed(window: Window) -> bool:
    return window.live and window.version > 0


def _plan(window: Window, now: Micros) -> tuple[Micros, bool]:
    """Its `due_at` and `needs_review`."""
    board = window.board.rules
    if _awaits_a_source(window) and not _is_unfreed(window):
        return max(board.closes_at(window.span), now + AWAITING_REST), False
    due_at = 0 if _is_unfreed(window) else publish_timing.next_look(board, window, now)
    return due_at or window.due_at, publish_timing.needs_review(board, window, now)


@sql.own_transaction
def _store_plans(window_pks: Sequence[int]) -> None:
    """The boards are read under the windows' locks, which a change to a board's settings takes too."""
    changes.lock()
    now, plans, announcements = clock.now(), defaultdict(list), []
    for window in _with_boards(Window.objects.select_for_update().filter(pk__in=window_pks)):
        due_at, needs_review = _plan(window, now)
        plans[due_at, needs_review].append(window.pk)
        if needs_review and not window.needs_review:
            where = {"board": window.board, "slug": window.board.slug, "details": {"window": window.key}}
            announcements.append(Change(type=Change.Type.WINDOW_NEEDS_REVIEW, **where))
    for (due_at, needs_review), pks in plans.items():
        Window.objects.filter(pk__in=pks).update(due_at=due_at, needs_review=needs_review)
    changes.record(announcements)
