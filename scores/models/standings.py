from collections.abc import Collection

from django.db import models

from players.models import Player
from scores.models.base import UNCHECKED, Internal
from scores.models.boards import Board
from scores.models.tiebreaks import WithTiebreaks
from scores.rules import limits
from scores.rules.boards import segments
from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows.periods import Span
from stores.fields import ExactCharField

OF_ROWS = ("operator", "order", "ties", "decimals", "min_events", "row_metadata", "tiebreaks", "sources")


class Window(models.Model):
    """A window that has events. Times are microseconds since 1970, before any season clips them."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="windows")
    key = ExactCharField("window", max_length=20)
    period = models.CharField(max_length=8)
    start = models.BigIntegerField()
    end = models.BigIntegerField()
    live = models.BooleanField(db_default=True, db_index=True, help_text="Redis still holds its rankings.")
    version = models.PositiveIntegerField(db_default=0, help_text="The newest published; 0 if none is.")

    revision = models.BigIntegerField(default=0, help_text="Grows with each change to its events.")
    changed_at = models.BigIntegerField()
    changed = models.BooleanField(
        default=True, db_index=True, help_text="It differs from its newest version."
    )
    changed_since = models.BigIntegerField(help_text="The first change that no version has.")
    requested_revision = models.BigIntegerField(null=True, help_text="Someone asked to publish up to here.")
    rest_until = models.BigIntegerField(db_default=0, help_text="No publishing unasked before then.")
    due_at = models.BigIntegerField(
        db_default=0, db_index=True, help_text="Nothing is to be done before then."
    )
    needs_review = models.BooleanField(db_default=False, db_index=True, help_text="It waits for staff.")
    held = models.BooleanField(db_default=False, help_text="A replay altered it, so only staff publish it.")
    # See `ledger.windows.touch`.
    fingerprint = models.BigIntegerField(db_default=0)
    published_fingerprint = models.BigIntegerField(null=True)

    class Meta:
        default_permissions = ()
        permissions = [("publish_window", "Can publish a new version of a window")]
        constraints = [models.UniqueConstraint(fields=["board", "key"], name="window_once")]
        indexes = [models.Index(fields=["board", "start", "key"], name="window_by_start")]

    def __str__(self) -> str:
        return self.key

    @property
    def span(self) -> Span:
        return Span(self.key, self.period, self.start, self.end)  # type: ignore[arg-type]

    @property
    def has_changes(self) -> bool:
        return self.changed and self.version > 0

    @property
    def next_version(self) -> int:
        return next_versions([self])[self.pk]

    @property
    def is_out_of_range(self) -> bool:
        return hasattr(self, "large_sums") and bool(self.large_sums.beyond)


class LostVersion(Internal):
    """The highest number of a window that a restore has lost. The backup may lack the window itself."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="+")
    key = ExactCharField("window", max_length=20)
    number = models.PositiveIntegerField()

    class Meta(Internal.Meta):
        constraints = [models.UniqueConstraint(fields=["board", "key"], name="lost_version_once")]


def next_versions(windows: Collection[Window]) -> dict[int, int]:
    """By primary key. No number is used twice."""
    boards, keys = {each.board_id for each in windows}, {each.key for each in windows}
    lost = {
        (row.board_id, row.key): row.number
        for row in LostVersion.objects.filter(board__in=boards, key__in=keys)
    }
    return {each.pk: max(each.version, lost.get((each.board_id, each.key), 0)) + 1 for each in windows}


class LargeSums(Internal):
    """For a window whose totals are so large that a sum may be out of range. It is checked as it changes."""

    # Without a constraint, whose check would have folding wait for the window's lock.
    window = models.OneToOneField(
        Window, models.CASCADE, primary_key=True, db_constraint=False, related_name="large_sums"
    )
    checked_revision = models.BigIntegerField(db_default=-1)
    rest_until = models.BigIntegerField(db_default=0)
    beyond = models.JSONField(null=True, help_text="The first sums that are out of range, if any is.")


class Version(Internal):
    """One computation of a window. It is a draft, seen by nobody, until it is given its number."""

    window = models.ForeignKey(Window, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(null=True)
    revision = models.BigIntegerField()
    computed_through = models.BigIntegerField()
    total = models.BigIntegerField(default=0)
    digest = models.CharField(max_length=32, db_default="", help_text="Of its ranks, players and scores.")
    published_at = models.DateTimeField(null=True)
    settings = models.JSONField(null=True, help_text="Those it was made with, if a replay has changed them.")
    sources = models.JSONField(null=True, help_text="The primary keys of the versions it was combined from.")

    class Meta(Internal.Meta):
        constraints = [models.UniqueConstraint(fields=["window", "number"], name="version_once")]

    def __str__(self) -> str:
        return f"version {self.number}" if self.number else "draft"

    def rules(self, board: BoardRules) -> BoardRules:
        """By which its rows are read and shown."""
        if self.settings is None:
            return board
        return board.with_settings({name: self.settings.get(name) for name in OF_ROWS}, board.revision)

    def ranking_of(self, segment: str) -> tuple[int, int]:
        """Its primary key and its number of players. A segment without players has none, so both are 0."""
        return self.rankings.filter(segment=segment).values_list("pk", "total").first() or (0, 0)


class Ranking(Internal):
    """The whole board, or one segment with players in it, in one version."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="rankings")
    segment = ExactCharField(max_length=segments.LENGTH, blank=True)
    total = models.BigIntegerField(default=0)
    team_score = models.BigIntegerField(null=True, help_text="If its players are a team's members.")
    team_reached = models.BigIntegerField(null=True, help_text="What decides between equal teams.")

    class Meta(Internal.Meta):
        constraints = [models.UniqueConstraint(fields=["version", "segment"], name="ranking_once")]


class Standing(Internal, WithTiebreaks):
    pk = models.CompositePrimaryKey("ranking", "place")
    ranking = models.ForeignKey(Ranking, related_name="standings", **UNCHECKED)
    place = models.PositiveIntegerField(help_text="Rows before this one, in board order.")
    player = models.ForeignKey(Player, related_name="standings", **UNCHECKED)
    score = models.BigIntegerField()
    rank = models.PositiveIntegerField()
    ahead = models.PositiveIntegerField(help_text="Players strictly ahead.")
    reached = models.BigIntegerField(null=True, help_text="When the score was, for combined boards.")
    # Of the deciding event, on a board whose rows show it.
    occurred_at = models.BigIntegerField(null=True)
    metadata = models.TextField(null=True, help_text="JSON")

    class Meta(Internal.Meta):
        indexes = [
            models.Index(fields=["ranking", "player"], name="standing_by_player"),
            models.Index(fields=["ranking", "score", "place"], name="standing_by_score"),
        ]


class TeamStanding(Internal):
    pk = models.CompositePrimaryKey("version", "place")
    version = models.ForeignKey(Version, related_name="team_standings", **UNCHECKED)
    place = models.PositiveIntegerField(help_text="Rows before this one, in board order.")
    team = ExactCharField(max_length=limits.USER_ID_LENGTH)
    score = models.BigIntegerField()
    players = models.PositiveIntegerField()
    rank = models.PositiveIntegerField()
    ahead = models.PositiveIntegerField(help_text="Teams strictly ahead.")

    class Meta(Internal.Meta):
        indexes = [models.Index(fields=["version", "team"], name="teamstanding_by_team")]


class UnrankedPlayer(Internal):
    """A player who had too few events to rank in a version."""

    pk = models.CompositePrimaryKey("ranking", "player")
    ranking = models.ForeignKey(Ranking, related_name="unranked", **UNCHECKED)
    player = models.ForeignKey(Player, related_name="+", **UNCHECKED)
    score = models.BigIntegerField()
    events = models.PositiveIntegerField()
