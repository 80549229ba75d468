from django.db import models

from scores.models.base import UNCHECKED, Internal
from scores.models.boards import Board
from scores.models.ledger import Event
from stores.fields import ByteField


class Correction(Internal):
    """One request to change events. Its entries in the audit log say who made it, and why."""

    class Action(models.TextChoices):
        REVOKE = "revoke"
        RESTORE = "restore"
        CONFIRM = "confirm"
        UNDO = "undo"

    board = models.ForeignKey(Board, models.CASCADE, related_name="corrections")
    action = models.CharField(max_length=8, choices=Action)
    undoes = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, db_constraint=False, related_name="undone_by"
    )
    undoes_import = models.BigIntegerField(null=True, help_text="Its events then stay revoked for good.")
    changed = models.BigIntegerField(default=0)
    players = models.BigIntegerField(default=0)
    after_player = models.BigIntegerField(
        null=True, db_index=True, help_text="Where its job goes on. Null once it is applied in full."
    )

    @classmethod
    def unfinished(cls) -> models.QuerySet["Correction"]:
        """Their boards are neither published nor pruned."""
        return cls.objects.filter(after_player__gte=0)


class CorrectedEvent(Internal):
    """An event that a correction changed, as it was before."""

    pk = models.CompositePrimaryKey("correction", "event")
    correction = models.ForeignKey(Correction, related_name="events", **UNCHECKED)
    event = models.ForeignKey(Event, related_name="corrections", **UNCHECKED)
    state = ByteField()
    confirmed = models.BooleanField()
    is_last = models.BooleanField(help_text="No other correction has changed the event since.")

    class Meta(Internal.Meta):
        indexes = [models.Index(fields=["event"], name="corrected_by_event")]

    @classmethod
    def of_undone_imports(cls) -> models.QuerySet["CorrectedEvent"]:
        return cls.objects.filter(correction__undoes_import__isnull=False)
