"""All that is held on one player, as a stream of JSON."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet
from msgspec import UNSET, Raw, Struct, json
from msgspec.structs import asdict

from players import former_names
from players.models import Player
from scores.ledger import history, search, seats
from scores.models import AuditEntry, Board, Change, NamedLeader, SetAside, Standing, UnrankedPlayer
from scores.queries.history import changes, events, refused_events, set_aside
from scores.queries.ranks.published import row_of
from scores.rules.boards import segments
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.numbers import exact_json, from_units
from scores.rules.windows.times import to_text
from stores import bulk

EVENTS_AT_ONCE = 100
"""An export holds these while it waits for its caller, and each full garbage collection walks them all."""


def as_json(player: Player) -> Iterator[bytes]:
    rows = player.with_merged()
    sections: dict[str, Iterable[Any]] = {
        "merged_ids": (_profile(each) for each in rows[1:]),
        "former_names": ({"name": name} for name in former_names.of(player)),
        "events": _events(player),
        "pruned_events": _pruned_events(player),
        "standings": _standings(player),
        "too_few_events": _too_few_events(player),
        "league_seats": _seats(player),
        "staff_actions": AuditEntry.objects.filter(player__in=rows)
        .order_by("pk")
        .values("at", "action", "reason", "board__slug", "event__event_id"),
        "events_set_aside": chain.from_iterable(map(_set_aside, rows)),
        "refused_events": chain.from_iterable(map(refused_events.for_export, rows)),
        "changes": (asdict(changes.describe(change)) for change in _changes(rows)),
        "boards_left_out": (
            {"board": board.slug, "cause": board.fault} for board in _all_boards(player) if board.fault
        ),
    }
    yield b'{"player": ' + json.encode(_profile(player))
    for name, items in sections.items():
        yield f',\n"{name}": ['.encode()
        encoded = (exact_json.encode(_with_public_names(item)) for item in items)
        for number, chunk in enumerate(bulk.chunks(encoded, bulk.IN_LIST_SIZE)):
            yield (b",\n" if number else b"\n") + b",\n".join(chunk)
        yield b"]"
    yield b"}\n"


def _profile(player: Player) -> dict[str, Any]:
    return {field: getattr(player, field) for field in ("user_id", "name", "avatar", "banned")}


def _with_public_names(item: dict[str, Any]) -> dict[str, Any]:
    names = {"board__slug": "board", "event__event_id": "event_id"}
    return {names.get(name, name): value for name, value in item.items()}


def _set_fields(reply: Struct) -> dict[str, Any]:
    return {name: value for name, value in asdict(reply).items() if value is not UNSET}


def _boards(player: Player) -> Iterator[Board]:
    return (board for board in _all_boards(player) if not board.fault)


def _all_boards(player: Player) -> Iterator[Board]:
    for pks in bulk.chunks(sorted(history.boards_of(player)), bulk.IN_LIST_SIZE):
        yield from Board.including_deleted.filter(pk__in=pks)


def _events(player: Player) -> Iterator[dict[str, Any]]:
    for board in (row.rules for row in _boards(player)):
        start = None
        while True:
            page, start = search.events_of(player, [board.id], EVENTS_AT_ONCE, start)
            yield from ({"board": board.slug, **_set_fields(events.describe(board, event))} for event in page)
            if start is None:
                break


def _pruned_events(player: Player) -> Iterator[dict[str, Any]]:
    """What is left of them: a total for each window and segment."""
    for board in (row.rules for row in _boards(player)):
        for total in history.pruned_totals(board, player):
            yield {
                "board": board.slug,
                "window": total.window.key,
                **_segment_or_team(total.segment),
                "events": total.events,
                "score": from_units(total.score, board.decimals),
                "tiebreaks": board.named_tiebreaks(total.tiebreaks),
                "occurred_at": to_text(total.occurred_at),
                "metadata": total.metadata and Raw(total.metadata),
            }


def _standings(player: Player) -> Iterator[dict[str, Any]]:
    for board, place, standing in _in_published_rankings(Standing, player):
        row = _set_fields(row_of(board, standing, player.user_id))
        yield place | {name: row[name] for name in row if name not in ("user_id", "name", "avatar")}


def _too_few_events(player: Player) -> Iterator[dict[str, Any]]:
    for board, place, unranked in _in_published_rankings(UnrankedPlayer, player):
        yield place | {"events": unranked.events, "score": from_units(unranked.score, board.decimals)}


def _in_published_rankings(
    model: type[Standing | UnrankedPlayer], player: Player
) -> Iterator[tuple[BoardRules, dict[str, Any], Any]]:
    """Each of the player's rows in that table, with its board and the names of its ranking."""
    for board in _boards(player):
        rules = board.rules
        published = (ranking for ranking in history.rankings_of(player, rules) if ranking.version.number)
        for chunk in bulk.chunks(published, bulk.IN_LIST_SIZE):
            places = {
                each.pk: {
                    "board": board.slug,
                    "window": each.version.window.key,
                    "version": each.version.number,
                }
                | _segment_or_team(each.segment)
                for each in chunk
            }
            versions = {each.pk: each.version for each in chunk}
            for row in model.objects.filter(ranking__in=list(places), player__in=player.with_merged()):
                yield versions[row.ranking_id].rules(rules), places[row.ranking_id], row


def _segment_or_team(stored: str) -> dict[str, str | None]:
    team = segments.team_in(stored)
    return {"segment": None, "team": team} if team else {"segment": stored or None}


def _seats(player: Player) -> Iterator[dict[str, Any]]:
    for board in _boards(player):
        if league := board.rules.league:
            for seat in seats.of_players(board.pk, [each.pk for each in player.with_merged()]).reverse():
                tier = league.tiers[seat.tier]
                yield {"board": board.slug, "window": seat.window.key, "tier": tier, "group": seat.group}


def _set_aside(player: Player) -> Iterator[dict[str, Any]]:
    for entry in SetAside.objects.filter(user_id=player.user_id).select_related("board"):
        yield {
            "board": entry.board.slug,
            "cause": entry.cause,
            "detail": entry.detail,
            "content": entry.content
            if entry.board.fault
            else set_aside.as_text(entry.board.rules, entry.content),
            "created_at": entry.created_at,
        }


def _changes(rows: list[Player]) -> Iterator[Change]:
    own = [_in_pages(each.changes.all()) for each in rows]
    return heapq.merge(*own, _announcements({each.pk for each in rows}), key=attrgetter("id"))


def _announcements(pks: set[int]) -> Iterator[Change]:
    """Each without the other leaders, whose rows are not this player's data."""
    if not (named := list(NamedLeader.objects.filter(player__in=pks))):
        return
    found = Change.objects.filter(
        type=Change.Type.LEADERS_CHANGED,
        board__in={each.board_id for each in named},
        id__lte=max(each.last_change for each in named),
    )
    for change in _in_pages(found, after=min(each.first_change for each in named) - 1):
        own = {
            name: [row for row in change.details[name] if row[1] in pks] for name in ("leaders", "previous")
        }
        if any(own.values()):
            change.details |= own
            yield change


def _in_pages(found: QuerySet[Change], after: int = 0) -> Iterator[Change]:
    while page := list(found.filter(id__gt=after).order_by("id")[:EVENTS_AT_ONCE]):
        yield from page
        after = page[-1].id
