from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from scores.models.base import Internal
from scores.models.boards import Board


class Job(models.Model):
    """Work that is too long for a request. `background.jobs` runs it, except that a publisher publishes."""

    class Kind(models.TextChoices):
        VERIFY = "verify"
        REBUILD = "rebuild"
        TRY_REPLAY = "try_replay", "Preview a replay"
        REPLAY = "replay"
        CHECK_FILE = "check_file", "Check a file"
        IMPORT = "import"
        PREVIEW = "preview", "Preview a version"
        COMPARE = "compare", "Compare versions"
        PUBLISH = "publish", "Publish a version"
        DRY_RUN = "dry_run", "Preview a correction"
        CORRECT = "correct", "Correct in bulk"

    class State(models.TextChoices):
        UPLOADING = "uploading"
        WAITING = "waiting"
        RUNNING = "running"
        CHECKED = "checked", "Needs confirming"
        REFUSED = "refused", "Needs changes"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNDER_WAY = (State.WAITING, State.RUNNING)
    WAITING_FOR_STAFF = (State.CHECKED, State.REFUSED)
    UNFINISHED = (State.UPLOADING, *UNDER_WAY, *WAITING_FOR_STAFF)
    IRREVOCABLE = (Kind.IMPORT, Kind.PUBLISH, Kind.CORRECT, Kind.REPLAY)

    kind = models.CharField(max_length=10, choices=Kind)
    board = models.ForeignKey(Board, models.CASCADE, related_name="jobs")
    actor = models.CharField("started by", max_length=200)
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    result = models.JSONField(
        default=dict, encoder=DjangoJSONEncoder, help_text="Never a player's id or name."
    )
    # These five may quote an uploaded file, so an erasure goes through them.
    filename = models.CharField(max_length=255, blank=True)
    sample = models.JSONField(default=list, encoder=DjangoJSONEncoder)
    headings = models.JSONField(default=list)
    sheets = models.JSONField(default=list)
    error = models.TextField(blank=True)
    error_code = models.CharField(max_length=32, blank=True, db_default="", help_text="As in the API.")
    created_at = models.DateTimeField("started", auto_now_add=True, db_index=True)
    tried_at = models.BigIntegerField(db_default=0, help_text="When a worker last took it up.")
    erased = models.TextField(
        null=True, help_text="Digests of the ids erased since its file was uploaded, with spaces between."
    )

    class Meta:
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} #{self.pk}"

    @classmethod
    def start(cls, kind: Kind, board_pk: int, actor: str, **options: Any) -> "Job":
        """Or joins the same job, if it is under way."""
        under_way = cls.objects.filter(board=board_pk, kind=kind, state__in=cls.UNDER_WAY)
        same = [job for job in under_way if job.options == options]
        return (
            same[0]
            if same
            else cls.objects.create(board_id=board_pk, kind=kind, actor=actor, options=options)
        )

    @property
    def is_under_way(self) -> bool:
        return self.state in self.UNDER_WAY

    @property
    def can_be_cancelled(self) -> bool:
        """An import that has begun to store rows must finish, or be abandoned."""
        return self.state in self.UNFINISHED and self.kind not in self.IRREVOCABLE


class UploadPiece(Internal):
    """A job's file is kept in SQL, since the worker may be on another host."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="pieces")
    content = models.BinaryField()
