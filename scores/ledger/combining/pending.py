"""The work that combined boards have yet to do."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import Exists, Min, OuterRef, Q, Sum

from scores.models import Board, Combination, Recount, Source, SourceChange
from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows.times import Micros
from stores import bulk, clock

EVERYONE = 0
"""As the `source_window` of a recount."""


def note_changes(players: Mapping[int, Collection[int]]) -> None:
    """By the primary key of a window in which their totals or bans have changed, under the lock on totals."""
    query = (
        f"SELECT s.board_id, w.id FROM scores_window w {bulk.join_in_order()} scores_source s"
        " ON s.source_id = w.board_id AND s.period = w.period WHERE w.id IN ({})"
    )
    now = clock.now()
    rows = [
        (board_pk, window_pk, " ".join(map(str, some)), len(some), now)
        for board_pk, window_pk in list(bulk.select_in(query, players))
        for some in bulk.chunks(players[window_pk], bulk.IN_LIST_SIZE)
    ]
    bulk.insert(SourceChange, ("board_id", "window_id", "players", "count", "since"), rows)


def take_changes(board: BoardRules, most: int) -> dict[int, set[int]]:
    """The oldest, of about so many players, by window. The caller's transaction must serve them."""
    listed = SourceChange.objects.filter(board=board.id).order_by("pk").values_list("pk", "count")
    pks = next(bulk.chunks_by_weight(listed[: bulk.IN_LIST_SIZE], most), [])
    taken, players = SourceChange.objects.filter(pk__in=pks), dict[int, set[int]]()
    for window_pk, text in taken.values_list("window", "players"):
        players.setdefault(window_pk, set()).update(map(int, text.split()))
    taken.delete()
    return players


def add_recounts(board: BoardRules, windows: Iterable[tuple[str, int]], *, of_placings: bool = False) -> None:
    """Each is the id of a window of the board, and a `source_window`. One that has begun starts again."""
    rows = [(board.id, of_placings, *each, 0, clock.now()) for each in sorted(windows)]
    columns = ("board_id", "of_placings", "key", "source_window", "after_player", "since")
    bulk.upsert(Recount, columns, rows, "after_player = 0")


def start_over(board_pks: Iterable[int]) -> None:
    for some in bulk.chunks(sorted(board_pks), bulk.IN_LIST_SIZE):
        Combination.objects.filter(board__in=some).update(starts_over=True, due_at=clock.now())


def boards_with_work(source: bulk.Source = None) -> set[int]:
    query = (
        "SELECT DISTINCT board_id FROM scores_sourcechange UNION SELECT DISTINCT board_id FROM scores_recount"
        " UNION SELECT board_id FROM scores_combination WHERE due_at <= %s"
    )
    return {int(pk) for (pk,) in bulk.stream(query, [clock.now()], source)}


def boards_due() -> list[int]:
    """Without those that must wait for a replay or a mending, of their own or of a source."""
    due: list[int] = []
    for some in bulk.chunks(boards_with_work(), bulk.IN_LIST_SIZE):
        hindered = Source.objects.filter(board__in=some).exclude(source__damage=None, source__replay=None)
        usable = Board.objects.filter(pk__in=some, damage=None, replay=None)
        due += usable.exclude(pk__in=hindered.values("board")).values_list("pk", flat=True)
    return due


def waiting_since() -> Micros | None:
    times = [
        SourceChange.objects.order_by("pk").values_list("since", flat=True).first(),
        Recount.objects.order_by("pk").values_list("since", flat=True).first(),
        Combination.objects.filter(due_at__lte=clock.now()).aggregate(first=Min("due_at"))["first"],
    ]
    return min(filter(None, times), default=None)


def count(board: BoardRules) -> int:
    """In the order in which one kind of work makes the next."""
    return (
        Combination.objects.filter(board=board.id, due_at__lte=clock.now()).count()
        + SourceChange.objects.filter(board=board.id).aggregate(sum=Sum("count", default=0))["sum"]
        + Recount.objects.filter(board=board.id).count()
    )


def has_recounts(board: BoardRules) -> bool:
    return bool(with_recounts([board]))


def with_recounts(boards: Iterable[BoardRules]) -> set[int]:
    """The primary keys of those whose totals are computed only in part."""
    combinations = Combination.objects.filter(board__in={board.id for board in boards if board.sources})
    is_walking = Exists(Recount.objects.filter(board=OuterRef("board")))
    return set(combinations.filter(Q(starts_over=True) | is_walking).values_list("board", flat=True))


def forget(board_pk: int) -> None:
    for table in (Combination, SourceChange, Recount):
        table.objects.filter(board=board_pk).delete()
