"""An event that was set aside, in the terms in which it was sent. Its journal entry counts in units."""

from json import dumps
from typing import Any

from django.db.models import Q, QuerySet
from msgspec import json

from scores.models import SetAside
from scores.rules.boards import segments
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.numbers import exact_json, from_units


def matching(text: str) -> QuerySet[SetAside]:
    """By player, event id or proof. There are too few of these to need an index."""
    found = Q(user_id=text)
    for name in ("event_id", "proof_ref"):
        # As persisting writes it, and as an erasure writes it again.
        for pair in (f'"{name}": {dumps(text)}', f'"{name}":{json.encode(text).decode()}'):
            found |= Q(content__contains=pair)
    return SetAside.objects.filter(found)


def as_sent(board: BoardRules, content: str) -> dict[str, Any] | None:
    """None if the entry cannot be read."""
    try:
        entry = json.decode(content, type=dict)
        entry["points"] = from_units(entry["points"], board.decimals)
        entry["tiebreaks"] = board.named_tiebreaks(entry.get("tiebreaks", ()))
        if board.teams:
            entry["team"] = segments.team_in(entry["segment"])
        entry["segment"] = segments.as_sent(entry["segment"]) or ""
    except (KeyError, ValueError):
        return None
    return entry


def as_text(board: BoardRules, content: str) -> str:
    entry = as_sent(board, content)
    if entry is None:
        return content
    return json.format(exact_json.encode(entry), indent=0).decode()
