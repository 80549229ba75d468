"""Small changes that only staff make."""

from collections.abc import Mapping

from django.db import transaction
from django.utils import timezone

from players import profiles
from players.models import Player
from scores.models import AuditEntry, SetAside


def change_profile(player: Player, changes: Mapping[str, str | None], reason: str, actor: str) -> None:
    profiles.update(player.user_id, changes)
    AuditEntry.objects.create(
        actor=actor,
        action=AuditEntry.Action.CHANGE_PROFILE,
        reason=reason,
        player=player,
        details={"fields": sorted(changes)},
    )


@transaction.atomic
def dismiss(entry: SetAside, actor: str) -> None:
    """Takes it off the review queue. The row stays."""
    if SetAside.objects.filter(pk=entry.pk, dismissed_at=None).update(dismissed_at=timezone.now()):
        AuditEntry.objects.create(
            actor=actor,
            action=AuditEntry.Action.DISMISS,
            board_id=entry.board_id,
            details={"cause": entry.cause, "position": entry.position},
        )
