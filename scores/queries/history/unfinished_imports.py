"""Imports that are running or were cut short, and the windows that wait for them."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from scores.models import Correction, UnfinishedImport, WaitingWindow


def of_board(board_pk: int, window_id: str | None = None) -> QuerySet[UnfinishedImport]:
    """All of them, or those that one window waits for."""
    found = UnfinishedImport.objects.filter(board_id=board_pk).select_related("board")
    return found if window_id is None else found.filter(windows__key=window_id)


def of_all_boards() -> QuerySet[UnfinishedImport]:
    return UnfinishedImport.objects.filter(board__deleted_at=None).select_related("board")


def waiting_ids(imports: QuerySet[UnfinishedImport]) -> set[str]:
    return set(WaitingWindow.objects.filter(waits_for__in=imports).values_list("key", flat=True))


def is_waiting() -> Q:
    """A condition for a query of windows: a version would have half of an import, or of a correction."""
    imports = WaitingWindow.objects.filter(waits_for__board=OuterRef("board"), key=OuterRef("key"))
    corrections = Correction.unfinished().filter(board=OuterRef("board"))
    return Q(Exists(imports)) | Q(Exists(corrections))
