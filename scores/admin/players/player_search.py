from django.db.models import Max, Q

from players import finding
from players.models import Player
from players.searching import fold

NEWEST_PLAYERS = 20_000
"""No index finds the middle of a name, so only this many players are searched that way."""


def find_players(text: str, limit: int) -> list[Player]:
    """By the start of an id or name, and then by any part of them. An exact id comes first."""
    everyone = Player.objects.all()
    last_pk = everyone.aggregate(last=Max("pk"))["last"] or 0
    newest = everyone.filter(pk__gt=last_pk - NEWEST_PLAYERS)
    folded = fold(text) or text
    anywhere = Q(name__icontains=folded) | Q(user_id__icontains=text) | Q(search_text__icontains=folded)
    searches = [*finding.starting_with(text), newest.filter(anywhere).order_by("-pk")]
    found = dict.fromkeys(player for search in searches for player in search[:limit])
    return sorted(found, key=lambda player: (player.user_id != text, not is_named(player.name, text)))[:limit]


def is_named(name: str | None, text: str) -> bool:
    return fold(name or "") == fold(text)
