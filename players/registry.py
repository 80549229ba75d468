"""Turns ids into player rows, in bulk."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from django.db import connection

from leaderboard_site.stores import bulk
from leaderboard_site.stores.breaker import Unavailable
from players import cache
from players.models import Player, StaleProfile

Naming = tuple[int, str]
"""When a name was given, and the name."""


def register(user_ids: Collection[str], names: Mapping[str, Naming], *, cached: bool) -> dict[str, int]:
    """Each player's primary key. `cached` says that the cache has been given these names already."""
    keys: dict[str, int] = {}
    renamed: dict[str, Naming] = {}
    query = "SELECT user_id, id, name FROM players_player WHERE user_id IN ({})"
    for user_id, key, old_name in bulk.select_in(query, user_ids):
        keys[user_id] = key
        # Games tend to send the name with every score; those need no write.
        if (naming := names.get(user_id)) and not (cached and naming[1] == old_name):
            renamed[user_id] = naming
    if cached and renamed:
        with suppress(Unavailable):  # a full Redis must not stop its journal from draining
            renamed |= _later_names(renamed)

    # Both in a fixed order, so that partitions persisted side by side do not deadlock.
    if renamed:
        with connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE players_player SET name_set_at = %s, name = %s"
                " WHERE id = %s AND name_set_at <= %s AND NOT erased",
                [
                    (*renamed[user], keys[user], renamed[user][0])
                    for user in sorted(renamed, key=keys.__getitem__)
                ],
            )
    if new := sorted(user_id for user_id in user_ids if user_id not in keys):
        rows = [(user_id, *names.get(user_id, (0, None))) for user_id in new]
        bulk.insert(Player, ("user_id", "name_set_at", "name"), rows)
        keys.update(bulk.select_in("SELECT user_id, id FROM players_player WHERE user_id IN ({})", new))

    if names and not cached:
        bulk.insert(StaleProfile, ("user_id", "changed_at"), [(user, at) for user, (at, _) in names.items()])
    return keys


def _later_names(names: Mapping[str, Naming]) -> dict[str, Naming]:
    """Another journal may have changed a name back since, which looked like no change and was not written."""
    _, profiles = cache.read(list(names))
    return {
        user_id: (profile.name_set_at, profile.name)
        for (user_id, (given_at, _)), profile in zip(names.items(), profiles, strict=True)
        if profile and isinstance(profile.name, str) and profile.name_set_at > given_at
    }
