"""Deletes big things in small transactions."""

from django.db.models import QuerySet

from leaderboard_site.stores import bulk
from scores.actions import leases
from scores.live import state
from scores.models import AuditEntry, Board, Event, Ranking, RepairMark, Standing, Version

CHUNK_SIZE = 5_000


def purge_board(board_pk: int) -> None:
    """Finishes what `delete_board` began."""
    with leases.hold(f"purge:{board_pk}"):
        for board in Board.including_deleted.filter(pk=board_pk, deleted_at__isnull=False):
            state.drop(board.rules)
            if _is_being_published(board):
                return  # rows written from now on would outlive the board; a later tick tries again
            AuditEntry.objects.filter(board=board).update(event=None)
            _delete_in_chunks(RepairMark.objects.filter(board=board))
            _delete_in_chunks(Event.objects.filter(board=board))
            delete_versions(Version.objects.filter(window__board=board))
            board.delete()


def delete_versions(versions: QuerySet[Version]) -> None:
    for ranking in Ranking.objects.filter(version__in=versions):
        standings = Standing.objects.filter(ranking=ranking)
        while (first := standings.order_by("place").values_list("place", flat=True).first()) is not None:
            with bulk.taking_turns():
                standings.filter(place__range=(first, first + CHUNK_SIZE)).delete()
    versions.delete()


def _is_being_published(board: Board) -> bool:
    unsettled = board.windows.exclude(live=False, changed=False).values_list("pk", flat=True)
    names = (leases.of_publish(window_pk) for window_pk in unsettled)
    return any(map(leases.any_held, bulk.chunks(names, bulk.IN_LIST_SIZE)))


def _delete_in_chunks(rows: QuerySet) -> None:
    while chunk := list(rows.values_list("pk", flat=True)[: bulk.IN_LIST_SIZE]):
        with bulk.taking_turns():
            rows.model.objects.filter(pk__in=chunk).delete()
