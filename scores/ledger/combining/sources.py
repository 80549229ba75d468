"""Which boards, and which of their windows and rows, a combined board is made from."""

from collections.abc import Collection, Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from scores.ledger import windows
from scores.models import Board, Combination, Source, SourcePattern, Window
from scores.rules.boards import combined
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.sources import Sources, patterns_matching
from scores.rules.windows.periods import ALL_TIME
from scores.rules.windows.times import Micros
from stores import bulk


class SourceWindow(NamedTuple):
    pk: int
    board: BoardRules
    key: str
    start: Micros

    def time_of(self, reached: Micros) -> Micros:
        """Of a result. A sum of zeros was reached when its window began."""
        return max(reached, self.start)


def matching(sources: Sources) -> list[Board]:
    """By slug."""
    conditions = [Q(slug=slug) for slug in sources.slugs]
    conditions += [Q(slug__startswith=prefix) for prefix in sources.prefixes]
    found = {row for some in bulk.chunks(conditions, 200) for row in Board.objects.filter(reduce(or_, some))}
    return sorted(found, key=lambda row: row.slug)


def naming(slug: str) -> QuerySet[Board]:
    """The combined boards that a board with this slug is a source of, or would be."""
    patterns = SourcePattern.objects.filter(pattern__in=patterns_matching(slug))
    return Board.objects.filter(pk__in=patterns.values("board"))


def boards_of(board: BoardRules) -> dict[int, BoardRules]:
    rows = Board.objects.filter(pk__in=Source.objects.filter(board=board.id).values("source"))
    return {row.pk: row.rules for row in rows}


def dependants_of(board_pk: int) -> QuerySet[Board]:
    return Board.objects.filter(pk__in=Source.objects.filter(source=board_pk).values("board"))


def today_of(board: BoardRules) -> Micros:
    """The start of the last day that the totals of a board with `days` have."""
    return Combination.objects.filter(board=board.id).values_list("today", flat=True).first() or 0


def windows_of(
    board: BoardRules, boards: dict[int, BoardRules], key: str, today: Micros
) -> dict[int, SourceWindow]:
    """Those of the source `boards` that count for one window of the board, by primary key."""
    assert board.sources
    if board.sources.days:
        if key != ALL_TIME.id or not today:
            return {}
        wanted = Q(period="daily", start__range=(combined.first_day(board, board.sources.days, today), today))
    else:
        wanted = Q(key=key, period__in=board.periods)
    found: dict[int, SourceWindow] = {}
    for some in bulk.chunks(boards, bulk.IN_LIST_SIZE):
        rows = Window.objects.filter(wanted, board__in=some).values_list("pk", "board", "key", "start")
        found |= {pk: SourceWindow(pk, boards[source], name, start) for pk, source, name, start in rows}
    return found


def key_for(board: BoardRules, source_key: str) -> str:
    """The id of the board's window that a source's window may count for."""
    return ALL_TIME.id if board.sources and board.sources.days else source_key


def segments_condition(board: BoardRules, column: str = "t.segment") -> str:
    """For the rows of source rankings. A family's name is a slug, and a semicolon sorts after a colon."""
    assert board.sources
    family = board.sources.family
    return f"{column} > '{family}:' AND {column} < '{family};'" if family else f"{column} = ''"


def partitions_of(board: BoardRules) -> str:
    """For `IN (...)`, which lets the primary key of totals find a player."""
    return ", ".join(map(str, range(board.partitions)))


def unpublished(board: BoardRules, key: str) -> QuerySet[Window]:
    """The sources' windows whose first versions a window of the board waits for."""
    return Window.objects.filter(board__dependants__board=board.id, key=key, version=0)


def awaits_a_source() -> Exists:
    """The same, as a condition for a query of windows."""
    of_sources = Window.objects.filter(board__dependants__board=OuterRef("board"))
    return Exists(of_sources.filter(key=OuterRef("key"), version=0))


def touch_dependants(published: Iterable[tuple[int, str]]) -> None:
    """Each is a board's primary key and the id of a window whose newest version has come or gone."""
    names = list(published)
    links = Source.objects.filter(source__in={pk for pk, _ in names}).values_list("source", "board")
    wanted = {(board_pk, key) for source_pk, board_pk in set(links) for pk, key in names if pk == source_pk}
    pks = windows.primary_keys(wanted).values()
    windows.touch({pk: windows.lasting_change() for pk in pks})
    for some in bulk.chunks(pks, bulk.IN_LIST_SIZE):
        Window.objects.filter(pk__in=some).update(due_at=0)


def combined_among(board_pks: Collection[int]) -> set[int]:
    query = "SELECT board_id FROM scores_combination WHERE board_id IN ({})"
    return {pk for (pk,) in bulk.select_in(query, board_pks)}
