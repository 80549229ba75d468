"""Reads the recent refusals."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q, QuerySet

from players.models import Player
from scores.models import RefusedEvent, SetAside
from scores.rules.windows.times import to_text


def newest_first() -> QuerySet[RefusedEvent]:
    return RefusedEvent.objects.filter(board__deleted_at=None).select_related("board").order_by("-pk")


def matching(text: str) -> QuerySet[RefusedEvent]:
    return newest_first().filter(Q(user_id=text) | Q(event_id=text) | Q(proof_ref=text))


def unregistered(user_id: str) -> Player | None:
    """For an id that is no player's: a stand-in with a key that no row has, if anything is held under it."""
    is_known = user_id and any(
        held.objects.filter(user_id=user_id).exists() for held in (RefusedEvent, SetAside)
    )
    return Player(pk=0, user_id=user_id) if is_known else None


def for_export(player: Player) -> Iterator[dict[str, Any]]:
    theirs = RefusedEvent.objects.filter(user_id=player.user_id).order_by("pk")
    for row in theirs.values(
        "board__slug", "slug", "at", "code", "detail", "event_id", "proof_ref", "points", "had_key"
    ):
        as_sent = row.pop("slug")  # type: ignore[misc]
        yield {**row, "board__slug": row["board__slug"] or as_sent, "at": to_text(row["at"])}
