"""Removes the data of a deleted board, in small transactions."""

from scores.actions.publishing.delete_versions import delete_versions
from scores.background import leases
from scores.ledger import edit
from scores.ledger.combining import pending, placings
from scores.live import state
from scores.models import AnnouncedLeaders, Board, RefusedEvent, RepairMark, Version
from stores import bulk


def purge_board(board_pk: int) -> None:
    """Finishes what `delete_board` began."""
    with leases.hold(f"purge:{board_pk}"):
        for board in Board.including_deleted.filter(pk=board_pk, deleted_at__isnull=False):
            state.drop(board.rules)
            if leases.any_held(leases.of_publish(board.rules, period) for period in board.rules.periods):
                return  # rows written from now on would outlive the board; a later tick tries again
            bulk.delete_in_chunks(RepairMark.objects.filter(board=board))
            bulk.delete_in_chunks(RefusedEvent.objects.filter(board=board))
            AnnouncedLeaders.objects.filter(board=board).delete()
            edit.delete_all(board)
            pending.forget(board.pk)
            placings.forget(board.pk)
            delete_versions(Version.objects.filter(window__board=board))
            _detach_audit_log(board)
            bulk.delete_in_chunks(board.corrections.all())
            board.delete()


def _detach_audit_log(board: Board) -> None:
    while pks := list(board.audit.values_list("pk", flat=True)[: bulk.IN_LIST_SIZE]):
        with bulk.letting_others_write():
            board.audit.filter(pk__in=pks).update(board=None, correction=None, deleted_board=board.name)
