"""Turns ids into player rows, in bulk."""

from collections.abc import Collection, Mapping

from django.db import connection

from leaderboard_site.stores import bulk
from players.models import Player, StaleProfile

Naming = tuple[int, str]
"""When a name was given, and the name."""


def register(user_ids: Collection[str], names: Mapping[str, Naming], *, cached: bool) -> dict[str, int]:
    """Each player's primary key. `cached` says that the cache has been given these names already."""
    keys: dict[str, int] = {}
    renamed = []
    query = "SELECT user_id, id, name FROM players_player WHERE user_id IN ({})"
    for user_id, key, old_name in bulk.select_in(query, user_ids):
        keys[user_id] = key
        # Games tend to send the name with every score; those need no write.
        if (naming := names.get(user_id)) and not (cached and naming[1] == old_name):
            renamed.append((*naming, key, naming[0]))

    # Both in a fixed order, so that partitions persisted side by side do not deadlock.
    if renamed:
        with connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE players_player SET name_set_at = %s, name = %s"
                " WHERE id = %s AND name_set_at <= %s AND NOT erased",
                sorted(renamed, key=lambda row: row[2]),
            )
    if new := sorted(user_id for user_id in user_ids if user_id not in keys):
        rows = [(user_id, *names.get(user_id, (0, None))) for user_id in new]
        bulk.insert(Player, ("user_id", "name_set_at", "name"), rows)
        keys.update(bulk.select_in("SELECT user_id, id FROM players_player WHERE user_id IN ({})", new))

    if names and not cached:
        bulk.insert(StaleProfile, ("user_id", "changed_at"), [(user, at) for user, (at, _) in names.items()])
    return keys
