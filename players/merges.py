"""Which ids are other names for a player. A merged id keeps its row, which points at the player's."""

from collections.abc import Collection, Iterable, Iterator

from django.db.models import QuerySet

from players.models import Player
from stores import bulk


def find(user_id: str) -> Player | None:
    """The player whom this id names now."""
    found = Player.objects.filter(user_id=user_id).first()
    return found and found.current


def point_at(player: Player, into: Player) -> None:
    """With the rows that point at the player, so that none is more than one step from its own."""
    pointing = Player.objects.filter(merged_into=player).values_list("pk", flat=True)
    for listed in bulk.listed([player.pk, *pointing]):
        bulk.execute_later(f"UPDATE players_player SET merged_into_id = {into.pk} WHERE id IN ({listed})")


def among(user_ids: Collection[str]) -> dict[str, str]:
    """Those that were merged, each with the id that it stands for."""
    query = (
        f"SELECT p.user_id, i.user_id FROM players_player p {bulk.join_in_order()} players_player i"
        " ON i.id = p.merged_into_id WHERE p.user_id IN ({})"
    )
    return dict(bulk.select_in(query, user_ids))


def into(player_pks: Iterable[int]) -> list[QuerySet[Player]]:
    """The rows that were merged into these. With a subquery, a planner would take the index to be useless."""
    return [Player.objects.filter(merged_into__in=pks) for pks in bulk.chunks(player_pks, bulk.IN_LIST_SIZE)]


def pairs(merged: QuerySet[Player]) -> Iterator[tuple[str, str]]:
    """Each one's id, and the id that it stands for."""
    return merged.values_list("user_id", "merged_into__user_id").iterator()


def all_ids(user_ids: Collection[str]) -> dict[str, dict[int, str]]:
    """For each of these whose player has several ids, all of them by primary key, the player's own first."""
    query = (
        f"SELECT p.user_id, i.id, i.user_id, m.id, m.user_id FROM players_player p {bulk.join_in_order()}"
        f" players_player m {bulk.by_index('player_by_merged_into')}"
        f" ON m.merged_into_id = COALESCE(p.merged_into_id, p.id) {bulk.join_in_order()} players_player i"
        " ON i.id = m.merged_into_id WHERE p.user_id IN ({})"
    )
    found: dict[str, dict[int, str]] = {}
    for user_id, own_pk, own_id, merged_pk, merged_id in bulk.select_in(query, user_ids):
        found.setdefault(user_id, {own_pk: own_id})[merged_pk] = merged_id
    return found
