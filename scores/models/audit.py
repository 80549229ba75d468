from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from players.models import Player
from scores.models.base import UNCHECKED
from scores.models.boards import Board
from scores.models.corrections import Correction
from scores.models.ledger import Event
from scores.rules import limits


class AuditEntry(models.Model):
    """Who changed what, when and why. Appended in the change's transaction; only an erasure edits it."""

    class Action(models.TextChoices):
        REVOKE = "revoke"
        RESTORE = "restore"
        CONFIRM = "confirm"
        CORRECT_IN_BULK = "correct_in_bulk"
        UNDO = "undo"
        BAN = "ban"
        LIFT_BAN = "lift_ban"
        ERASE = "erase"
        ERASE_REFUSED = "erase_refused", "Erase refused events"
        MERGE = "merge"
        REDACT = "redact"
        CHANGE_PROFILE = "change_profile"
        DISMISS = "dismiss"
        REQUEST_PUBLISH = "request_publish"
        PUBLISH = "publish"
        IMPORT = "import"
        ABANDON_IMPORT = "abandon_import"
        PRUNE = "prune"
        REBUILD = "rebuild"
        CREATE_BOARD = "create_board"
        CHANGE_BOARD = "change_board"
        REQUEST_REPLAY = "request_replay"
        REPLAY = "replay"
        DELETE_BOARD = "delete_board"
        CREATE_KEY = "create_key"
        REVOKE_KEY = "revoke_key"
        CREATE_WEBHOOK = "create_webhook"
        DELETE_WEBHOOK = "delete_webhook"
        RESUME_WEBHOOK = "resume_webhook"
        REPLAY_WEBHOOK = "replay_webhook"
        VERIFY = "verify"
        CREATE_ACCOUNT = "create_account"
        CHANGE_ACCOUNT = "change_account"
        DELETE_ACCOUNT = "delete_account"
        SET_PASSWORD = "set_password"
        LOCK_OUT = "lock_out"
        LIFT_LOCK_OUT = "lift_lock_out"
        CHANGE_GROUP = "change_group"
        LOG_IN = "log_in"
        REFUSE_LOG_IN = "refuse_log_in"
        SET_UP_FACTOR = "set_up_factor", "Set up second factor"
        REMOVE_FACTOR = "remove_factor", "Remove second factor"
        REQUIRE_FACTOR = "require_factor", "Require second factor"
        USE_RECOVERY = "use_recovery", "Use recovery code"
        RENEW_RECOVERY = "renew_recovery", "Renew recovery codes"

    at = models.DateTimeField(auto_now_add=True, db_index=True)
    actor = models.CharField(max_length=200)
    action = models.CharField(max_length=16, choices=Action, db_index=True)
    reason = models.TextField(blank=True)
    board = models.ForeignKey(Board, models.SET_NULL, null=True, related_name="audit")
    deleted_board = models.CharField(max_length=limits.NAME_LENGTH, null=True, help_text="Its name.")
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="audit")
    event = models.ForeignKey(Event, null=True, related_name="audit", **UNCHECKED)
    correction = models.ForeignKey(
        Correction, models.DO_NOTHING, null=True, db_constraint=False, related_name="audit"
    )
    details = models.JSONField(
        default=dict, encoder=DjangoJSONEncoder, help_text="Never a player's id or name."
    )

    class Meta:
        verbose_name_plural = "audit log"
        default_permissions = ["view"]
        indexes = [models.Index(fields=["event"], name="audit_by_event")]

    def __str__(self) -> str:
        return f"{self.action} by {self.actor}"
