from django.db import models

from scores.models.base import Internal
from scores.models.boards import Board
from scores.models.jobs import Job
from stores.fields import ExactCharField


class ImportRun(Internal):
    """Says which file a board's imported events came from, from one position until the next run's.

    An import is a run, and any that resume it. It is known by the first one's primary key.
    """

    board = models.ForeignKey(Board, models.CASCADE, related_name="import_runs")
    position = models.BigIntegerField(help_text="Of the first event that it stored.")
    fingerprint = models.CharField(max_length=24, help_text="Of the file's rows, in whatever order.")
    repeats = models.CharField(max_length=5, blank=True, help_text="What it did with another file's rows.")
    resumes = models.BigIntegerField(null=True, help_text="The import that it went on with.")
    received_at = models.BigIntegerField(null=True, help_text="That of all its events, and of no others.")
    earliest = models.BigIntegerField(db_default=0, help_text="When its oldest event occurred.")
    rows = models.BigIntegerField(db_default=0)
    headings = models.CharField(max_length=24, db_default="", help_text="A digest of them.")
    columns = models.JSONField(default=dict, help_text="The place that was chosen for each field, or null.")
    traits = models.JSONField(default=dict, help_text="The file's checksums, and its window and segment.")
    builds_on = models.JSONField(default=list, help_text="The imports without which it would have differed.")
    undone = models.BooleanField(db_default=False)

    @classmethod
    def standing(cls, board_pk: int) -> models.QuerySet["ImportRun"]:
        return cls.objects.filter(board_id=board_pk, undone=False)

    @property
    def number(self) -> int:
        return self.resumes or self.pk


class UnfinishedImport(Internal):
    """Exists from an import's first stored row to its last, so it is what a killed import leaves behind."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="unfinished_imports")
    fingerprint = models.CharField(max_length=24, help_text="Of the file's events, in whatever order.")
    filename = models.CharField(max_length=255)
    actor = models.CharField("started by", max_length=200)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField("started", auto_now_add=True)

    class Meta(Internal.Meta):
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["board", "fingerprint"], name="import_once")]

    def __str__(self) -> str:
        return self.filename


class WaitingWindow(Internal):
    """A window that gets no version until an import is finished. It may have no events yet."""

    waits_for = models.ForeignKey(UnfinishedImport, models.CASCADE, related_name="windows")
    key = ExactCharField("window", max_length=20, db_index=True)
