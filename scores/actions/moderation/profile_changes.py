"""Staff's changes to a name or an avatar."""

from collections.abc import Mapping

from players import profiles
from players.models import Player
from scores.models import AuditEntry
from scores.rules.api.refusals import Code, Refusal
from stores import sql


def change_profile(player: Player, changes: Mapping[str, str | None], reason: str, actor: str) -> None:
    profiles.refresh_stale(_store_profile(player, changes, reason, actor))


@sql.own_transaction
def _store_profile(player: Player, changes: Mapping[str, str | None], reason: str, actor: str) -> list[str]:
    if Player.objects.select_for_update().get(pk=player.pk).erased:
        raise Refusal(Code.PLAYER_NOT_FOUND, "The player was erased just now.")
    AuditEntry.objects.create(
        actor=actor,
        action=AuditEntry.Action.CHANGE_PROFILE,
        reason=reason,
        player=player,
        details={"fields": sorted(changes)},
    )
    return profiles.store(player.user_id, changes)
