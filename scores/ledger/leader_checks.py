"""Whose leaders are to be looked at. Whatever changes a live ranking asks here, so no board is polled."""

from collections.abc import Iterable

from django.db.models import QuerySet

from scores.models import DamagedBoard, LeaderCheck
from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows.times import Micros
from stores import bulk, clock


def ask(boards: Iterable[BoardRules], at: Micros | None = None) -> None:
    rows = [(board.id, at or clock.now()) for board in set(boards) if board.announce_leaders]
    bulk.insert(LeaderCheck, ("board_id", "due_at"), rows)


def due() -> QuerySet[LeaderCheck]:
    set_aside = DamagedBoard.objects.values("board")
    return LeaderCheck.objects.filter(due_at__lte=clock.now()).exclude(board__in=set_aside).order_by("due_at")


def waiting_since() -> Micros | None:
    return due().values_list("due_at", flat=True).first()
