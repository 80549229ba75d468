from django.db.models import Max, Q

from players import finding
from players.models import Player
from players.searching import fold

LAST_SEARCH_PAGE = 100
NEWEST_PLAYERS = 20_000
"""No index finds the middle of a name, so only this many players are searched that way."""


def find_players(text: str, limit: int, among: Q | None = None) -> list[Player]:
    """By the start of an id or name, and then by any part of them. An exact id comes first, then names.

    `among` applies before the limit, so that namesakes elsewhere hide nobody.
    """
    last_pk = Player.objects.aggregate(last=Max("pk"))["last"] or 0
    newest = Player.objects.filter(pk__gt=last_pk - NEWEST_PLAYERS)
    folded = fold(text) or text
    anywhere = Q(name__icontains=folded) | Q(user_id__icontains=text) | Q(search_text__icontains=folded)
    searches = [*finding.starting_with(text), newest.filter(anywhere).order_by("-pk")]
    found = dict.fromkeys(player for search in searches for player in search.filter(among or Q())[:limit])
    return sorted(
        found,
        key=lambda player: (
            player.user_id != text,
            not is_named(player.name, text),
            not has_in_name(player.name, text),
        ),
    )[:limit]


def is_named(name: str | None, text: str) -> bool:
    return fold(name or "") == fold(text)


def has_in_name(name: str | None, text: str) -> bool:
    return (fold(text) or text) in fold(name or "")
