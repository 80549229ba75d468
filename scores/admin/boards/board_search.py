"""Boards, a page at a time."""

from collections.abc import Iterable

from django.db.models import Exists, F, OuterRef, QuerySet, Sum
from django.db.models.functions import Coalesce

from players.searching import containing
from scores.actions.setup.keys import PATTERN
from scores.models import Activity, Board
from scores.queries.boards import catalog, partitions
from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows.times import HOUR
from stores import clock

SEARCHED_BY_EVENT_ID = 1_000
"""An event's id can only be looked up board by board."""


def matching(text: str = "") -> QuerySet[Board]:
    """By any part of the slug or name, in the order of their slugs. The alarms name those set aside."""
    # Asked plainly, a planner takes the index of `deleted_at`, and then sorts every board.
    boards = Board.including_deleted.alias(gone=Coalesce("deleted_at", None)).filter(
        gone__isnull=True, damage=None
    )
    return boards.filter(containing(text, "slug", "name")) if text else boards


def unmatched_patterns(names: Iterable[str]) -> list[str]:
    """Of slugs and patterns such as `track-*`, the patterns that cover no board so far."""
    patterns = filter(PATTERN.fullmatch, names)
    return [pattern for pattern in patterns if not catalog.slugs_starting_with(pattern[:-1])]


def by_slug(text: str, after: str, limit: int, among: Iterable[int] | None = None) -> list[Board]:
    boards = matching(text) if among is None else matching(text).filter(pk__in=among)
    return list(boards.filter(slug__gt=after)[:limit])


def busiest_first(text: str, offset: int, limit: int) -> list[BoardRules]:
    """By the events of the last hour. Those that received none follow, by slug."""
    recent, boards = Activity.objects.filter(minute__gte=clock.now() - HOUR), matching(text)
    of_matches = recent.filter(Exists(boards.filter(pk=OuterRef("board"))))
    # The + 0 keeps the planner on the index of minutes.
    busy = of_matches.annotate(on=F("board_id") + 0).values_list("on").annotate(sent=Sum("events"))
    pks = [pk for pk, _ in busy.order_by("-sent", "on")[offset : offset + limit]]
    if wanted := limit - len(pks):
        skipped = offset - busy.count() if offset and not pks else 0
        idle = boards.filter(~Exists(recent.filter(board=OuterRef("pk")))).values_list("pk", flat=True)
        pks += idle[skipped : skipped + wanted]
    found = partitions.boards_with_ids(pks)
    return [found[pk] for pk in pks if pk in found]


def for_event_ids(picked: Board | None) -> tuple[list[BoardRules], bool]:
    """The boards on which to look for an id, and whether there are others."""
    if picked:
        return [picked.rules], False
    boards = busiest_first("", 0, SEARCHED_BY_EVENT_ID + 1)
    return boards[:SEARCHED_BY_EVENT_ID], len(boards) > SEARCHED_BY_EVENT_ID
