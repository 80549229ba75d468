from django.db import models

from players.models import Player
from scores.models.base import UNCHECKED, Internal
from scores.models.boards import Board
from scores.rules import limits
from stores.fields import ExactCharField


class Change(Internal):
    """Something that happened, for the feed and webhooks. Only `ledger.changes.record` adds one."""

    class Type(models.TextChoices):
        WINDOW_PUBLISHED = "window.published"
        WINDOW_NEEDS_REVIEW = "window.needs_review"
        EVENT_REVOKED = "event.revoked"
        EVENT_RESTORED = "event.restored"
        EVENT_CONFIRMED = "event.confirmed"
        CORRECTION_APPLIED = "correction.applied"
        PLAYER_BANNED = "player.banned"
        PLAYER_UNBANNED = "player.unbanned"
        PLAYER_ERASED = "player.erased"
        BOARD_REPLAYED = "board.replayed"
        PLAYER_MERGED = "player.merged"
        LEADERS_CHANGED = "leaders.changed"
        LEDGER_RESTORED = "ledger.restored"

    id = models.BigIntegerField(
        primary_key=True, help_text="Its time in microseconds, raised so that it grows."
    )
    type = models.CharField(max_length=20, choices=Type)
    # It outlives its board.
    board = models.ForeignKey(Board, null=True, related_name="+", **UNCHECKED)
    slug = models.CharField(max_length=limits.SLUG_LENGTH, null=True)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="changes")
    event_id = ExactCharField(max_length=limits.EVENT_ID_LENGTH, null=True)
    event_digest = models.CharField(max_length=24, null=True, help_text="Names the event after an erasure.")
    details = models.JSONField(default=dict, help_text="Never a player's id or name.")


class FeedState(Internal):
    """One row. It is locked from a change's numbering until its commit."""

    last_change = models.BigIntegerField(default=0)
    expired_through = models.BigIntegerField(default=0, help_text="The newest change that was deleted.")


class LeaderCheck(Internal):
    """A note that a board's leaders may have changed. Like repair marks, these are never merged."""

    board = models.ForeignKey(Board, related_name="+", **UNCHECKED)
    due_at = models.BigIntegerField(db_index=True)


class AnnouncedLeaders(Internal):
    """The last that the feed got for a window, which may stay open for longer than the feed keeps them."""

    pk = models.CompositePrimaryKey("board", "window")
    board = models.ForeignKey(Board, related_name="+", **UNCHECKED)
    window = ExactCharField(max_length=20)
    start = models.BigIntegerField()
    rows = models.JSONField(help_text="Each is a rank, a player's primary key, and a score as text.")


class NamedLeader(Internal):
    """The stretch of the feed in which a board's announcements name a player, for their export to read."""

    pk = models.CompositePrimaryKey("player", "board")
    player = models.ForeignKey(Player, related_name="+", **UNCHECKED)
    board = models.ForeignKey(Board, related_name="+", **UNCHECKED)
    first_change = models.BigIntegerField()
    last_change = models.BigIntegerField(db_index=True)
