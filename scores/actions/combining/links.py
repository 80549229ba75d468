"""Checks and stores which boards are sources of which. All of it runs under the catalog's lock."""

from collections.abc import Iterable, Mapping

from scores.ledger.combining import pending, placings, sources
from scores.models import Board, Combination, Source, SourcePattern
from scores.rules.api.refusals import invalid
from scores.rules.boards import combined
from scores.rules.boards.board_settings import BoardSettings
from scores.rules.boards.sources import MOST_BOARDS, patterns_matching
from stores import clock


def check(
    board: BoardSettings, before: BoardSettings | None, beside: Mapping[str, BoardSettings] | None = None
) -> None:
    """That a board with these settings fits its sources, and the combined boards that name it.

    `beside` has the other boards that are being made or changed with it, by slug.
    """
    planned = {**(beside or {}), board.slug: board}
    others = (row for row in sources.naming(board.slug) if not (before and row.slug == before.slug))
    for row in (row for row in others if row.slug not in planned and not row.fault):
        if objection := combined.objection(row.rules, board):
            raise objection
        is_new = not (before and before.slug == board.slug)
        if is_new and row.sources.values("source").distinct().count() >= MOST_BOARDS:
            raise invalid("slug", f"board {board.slug} would be one source too many for {row.slug}")
    if not board.sources:
        return
    found: dict[str, BoardSettings] = {row.slug: row.rules for row in sources.matching(board.sources)}
    found.pop(before.slug if before else "", None)
    patterns = set(board.sources.boards)
    found |= {slug: each for slug, each in planned.items() if patterns.intersection(patterns_matching(slug))}
    # A source that was deleted stays named, and counts again if it comes back.
    if unknown := board.sources.slugs.difference(
        found, before.sources.slugs if before and before.sources else ()
    ):
        raise invalid("sources", f"there is no board {min(unknown)}")
    if len(found) > MOST_BOARDS:
        raise invalid("sources", f"must match at most {MOST_BOARDS:,} boards, not {len(found):,}")
    for source in found.values():
        if objection := combined.objection(board, source):
            raise objection


def save(row: Board) -> None:
    """After a board was made, or got other rules or another slug."""
    board = row.rules
    Source.objects.filter(source=row).delete()
    if not board.sources:
        _link((each, row) for each in sources.naming(board.slug) if not each.fault)
        return
    for table in (Source, SourcePattern):
        table.objects.filter(board=row).delete()
    SourcePattern.objects.bulk_create(SourcePattern(board=row, pattern=each) for each in board.sources.boards)
    _link((row, each) for each in sources.matching(board.sources))
    Combination.objects.update_or_create(
        board=row, defaults={"starts_over": True, "today": 0, "due_at": clock.now()}
    )


def remove(row: Board) -> None:
    """Of a board that is being deleted."""
    if dependants := list(sources.dependants_of(row.pk).values_list("pk", flat=True)):
        windows = list(row.windows.values_list("pk", "key", "version"))
        pending.start_over(dependants)
        for board_pk in dependants:
            placings.forget(board_pk, [pk for pk, _, _ in windows])
        sources.touch_dependants((row.pk, key) for _, key, version in windows if version)
    for rows in (row.sources, row.dependants, SourcePattern.objects.filter(board=row)):
        rows.all().delete()
    pending.forget(row.pk)


def _link(pairs: Iterable[tuple[Board, Board]]) -> None:
    Source.objects.bulk_create(
        Source(board=board, source=source, period=period)
        for board, source in pairs
        for period in combined.source_periods(board.rules)
    )
