"""What keeps combined boards in step with their sources. Their scores are ordinary totals."""

from django.db import models

from players.models import Player
from scores.models.base import UNCHECKED, Internal
from scores.models.boards import Board
from scores.models.standings import Window
from scores.rules import limits
from scores.rules.boards import segments
from stores.fields import ExactCharField, NarrowForeignKey


class Combination(Internal):
    """One for each combined board."""

    board = models.OneToOneField(Board, models.CASCADE, primary_key=True, related_name="combination")
    starts_over = models.BooleanField(default=True, help_text="Every window is to be computed again.")
    today = models.BigIntegerField(default=0, help_text="With `days`, the start of the last that counts.")
    due_at = models.BigIntegerField(null=True, db_index=True, help_text="To start over, or to turn the day.")


class SourcePattern(Internal):
    """An entry of `sources.boards`, by which a new board finds those that it is a source of."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="+")
    pattern = ExactCharField(max_length=limits.SLUG_LENGTH + 1, db_index=True)


class Source(Internal):
    """The source's windows of this period count for the board."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="sources")
    source = models.ForeignKey(Board, models.CASCADE, related_name="dependants")
    period = ExactCharField(max_length=8)  # so that it can be joined to a column of any collation


class SourceChange(Internal):
    """Players whose totals or bans have changed in a source's window. Stored with the change."""

    board = models.ForeignKey(Board, models.DO_NOTHING, related_name="+", db_constraint=False)
    window = models.ForeignKey(Window, related_name="+", **UNCHECKED)
    players = models.TextField(help_text="Their primary keys, with spaces between.")
    count = models.PositiveIntegerField()
    since = models.BigIntegerField()


class Recount(Internal):
    """A walk over many players of a combined board's window, who are all computed again."""

    board = models.ForeignKey(Board, related_name="+", **UNCHECKED)
    key = ExactCharField("window", max_length=20)
    source_window = models.BigIntegerField(help_text="Its players are meant. With 0, everyone is.")
    of_placings = models.BooleanField(help_text="It only reads that window's first rows again.")
    after_player = models.BigIntegerField()
    since = models.BigIntegerField()

    class Meta(Internal.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["board", "of_placings", "key", "source_window"], name="recount_once"
            )
        ]


class SourceRanking(Internal):
    """One that has a player, for a board that keeps placings."""

    pk = models.CompositePrimaryKey("board", "window", "segment")
    board = NarrowForeignKey(Board, related_name="+", **UNCHECKED)
    window = NarrowForeignKey(Window, related_name="+", **UNCHECKED)
    segment = ExactCharField(max_length=segments.LENGTH, blank=True)
    cutoff = models.TextField(help_text="JSON: the sort key of its last placing, or null if there is room.")


class Placing(Internal):
    """One of the first rows of a source ranking, as a combined board last saw it."""

    pk = models.CompositePrimaryKey("board", "window", "player", "segment")
    board = NarrowForeignKey(Board, related_name="+", **UNCHECKED)
    window = NarrowForeignKey(Window, related_name="+", **UNCHECKED)
    player = NarrowForeignKey(Player, related_name="+", **UNCHECKED)
    segment = ExactCharField(max_length=segments.LENGTH, blank=True)
    rank = models.PositiveIntegerField()
    score = models.BigIntegerField()
    reached = models.BigIntegerField()

    class Meta(Internal.Meta):
        indexes = [models.Index(fields=["player", "board"], name="placing_by_player")]
