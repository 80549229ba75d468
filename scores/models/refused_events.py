from django.db import models

from scores.models.base import UNCHECKED, Internal
from scores.models.boards import Board
from scores.rules import limits
from stores.fields import ExactCharField


class RefusedEvent(Internal):
    """What a game sent lately and was refused, so that staff can say why a win is missing."""

    board = models.ForeignKey(Board, null=True, related_name="+", **UNCHECKED)
    slug = models.CharField(
        max_length=limits.SLUG_LENGTH, null=True, help_text="As sent, if no board has it."
    )
    had_key = models.BooleanField(db_default=True, db_index=True, help_text="One that works.")
    at = models.BigIntegerField(db_index=True)
    code = models.CharField(max_length=32)
    detail = models.TextField()
    # Not a player's key: a refusal makes no player.
    user_id = ExactCharField(max_length=limits.USER_ID_LENGTH, null=True, db_index=True)
    event_id = ExactCharField(max_length=limits.EVENT_ID_LENGTH, null=True, db_index=True)
    proof_ref = ExactCharField(max_length=limits.PROOF_LENGTH, null=True, db_index=True)
    points = models.CharField(max_length=40, blank=True, help_text="As sent, if it was a number.")
    digest = ExactCharField(max_length=24, null=True, db_index=True, help_text="Of the event in conflict.")
