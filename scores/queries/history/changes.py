"""Reads the feed of changes."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Any

from django.db.models import Q, QuerySet

from players.models import Player
from scores.models import Change, FeedState
from scores.models.ledger import ERASED_PREFIX
from scores.rules.api import replies
from scores.rules.api.access import KeyAccess
from scores.rules.api.refusals import Code, Refusal
from scores.rules.windows.times import DAY, to_text
from stores import bulk, clock


def page(access: KeyAccess, after: int, limit: int) -> replies.ChangePage:
    newest = newest_id()
    found = list(between(after, newest).filter(_visible_to(access))[:limit])
    # Last, since changes may expire while they are being read.
    require_kept(after, FeedState.objects.first() or FeedState())
    if 0 < newest < clock.now() - DAY:
        newest += 1  # or a caller who has missed nothing would come to hold an id that has expired
    return replies.ChangePage(
        items=list(map(describe, found)),
        next_after=found[-1].id if len(found) == limit else max(newest, after),
    )


def newest_id() -> int:
    """Every change up to this one has been committed."""
    return FeedState.objects.values_list("last_change", flat=True).first() or 0


def between(after: int, through: int) -> QuerySet[Change]:
    return Change.objects.filter(id__gt=after, id__lte=through).prefetch_related("player").order_by("id")


def on_boards(board_ids: Collection[int], prefixes: Iterable[str]) -> Q:
    condition = Q(board__in=list(board_ids))
    for prefix in prefixes:
        condition |= Q(slug__startswith=prefix)
    return condition


def require_kept(after: int, feed: FeedState) -> None:
    """0 stands for the oldest that is kept."""
    if 0 < after <= feed.expired_through:
        cause = f"the changes up to {feed.expired_through} have expired; start again from 0"
        raise Refusal(Code.CHANGES_EXPIRED, cause, "after")


def describe(change: Change) -> replies.Change:
    data: dict[str, Any] = dict(change.details)
    if change.event_digest:
        data["event_id"] = change.event_id or ERASED_PREFIX + change.event_digest
    if change.player:
        data["user_id"] = change.player.user_id
    if "into" in data:
        data["into"] = Player.objects.values_list("user_id", flat=True).get(pk=data["into"])
    if change.type == Change.Type.LEADERS_CHANGED:
        data |= _with_ids({name: data[name] for name in ("leaders", "previous")})
    return replies.Change(
        id=change.id,
        type=change.type,
        at=to_text(change.id),
        board=change.slug,
        data=replies.ChangeData(**data),
    )


def _with_ids(lists: dict[str, list]) -> dict[str, list[replies.Leader]]:
    pks = {pk for rows in lists.values() for _, pk, _ in rows}
    ids = dict[int, str](bulk.select_in("SELECT id, user_id FROM players_player WHERE id IN ({})", pks))
    return {
        name: [replies.Leader(rank, ids[pk], Decimal(score)) for rank, pk, score in rows]
        for name, rows in lists.items()
    }


def _visible_to(access: KeyAccess) -> Q:
    """A key for some boards sees no change without a board.

    Showing it those of its own players would put an old ban below ids that it has already seen, on the day
    when that player first came to one of its boards.
    """
    return Q() if access.boards is None else on_boards(access.boards, access.prefixes)
