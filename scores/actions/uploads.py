"""Carries an uploaded file through SQL to a worker, and keeps it no longer than its job needs it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.db import transaction
from django.db.models import QuerySet

from leaderboard_site.stores import bulk
from players.models import Player
from scores.models import AuditEntry, Job, UploadPiece
from scores.rules.refusals import Code, Refusal

PIECE_BYTES = 512 * 1024
FILE_JOBS = (Job.Kind.CHECK_FILE, Job.Kind.IMPORT)
GONE = "The file was deleted, since a player was erased meanwhile. Upload it again; no row counts twice."


def store(job: Job, file: IO[bytes]) -> None:
    """Piece by piece, so that SQLite's other writers get their turns."""
    uploading = Job.objects.filter(pk=job.pk, state=Job.State.UPLOADING)
    while content := file.read(PIECE_BYTES):
        with bulk.taking_turns(), transaction.atomic():
            if not uploading.select_for_update().exists():
                return
            UploadPiece.objects.create(job=job, content=content)
    uploading.update(state=Job.State.WAITING)


@contextmanager
def fetched(job: Job) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        for pk in job.pieces.order_by("pk").values_list("pk", flat=True):
            file.writelines(job.pieces.filter(pk=pk).values_list("content", flat=True))
        if file.tell() != job.options["size"]:
            raise Refusal(Code.INVALID, GONE)
        file.seek(0)
        yield file


def discard(jobs: QuerySet[Job]) -> None:
    UploadPiece.objects.filter(job__in=list(jobs.values_list("pk", flat=True))).delete()


def forget_files(player: Player) -> None:
    """For an erasure. Nobody can tell whom a compressed file names, so all of them go.

    An import that is running has its own copy, and finishes.
    """
    for entry in AuditEntry.objects.filter(action=AuditEntry.Action.IMPORT):
        if any(word and word in (entry.details["file"] or "") for word in (player.user_id, player.name)):
            entry.details["file"] = None
            entry.save(update_fields=["details"])
    with_files = Job.objects.filter(kind__in=FILE_JOBS)
    with_files.update(filename="", sample=[], error="")
    unfinished = with_files.filter(state__in=Job.UNFINISHED)
    discard(unfinished)
    unfinished.exclude(kind=Job.Kind.IMPORT, state=Job.State.RUNNING).update(
        state=Job.State.CANCELLED, error=GONE
    )
