"""Finds players by the start of their id or name, each way through an index."""

from django.db.models import QuerySet

from players.models import Player
from players.searching import fold


def starting_with(text: str) -> list[QuerySet[Player]]:
    everyone, folded = Player.objects.all(), fold(text) or text
    return [
        everyone.filter(user_id__range=(text, f"{text}\U0010ffff")).order_by("user_id"),
        everyone.filter(name__istartswith=folded).order_by("name"),
        everyone.filter(search_text__istartswith=folded).order_by("search_text"),
    ]
