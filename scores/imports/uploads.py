"""Carries an uploaded file through SQL to a worker, and keeps it no longer than its job needs it."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from typing import IO, Any

from django.db import transaction
from django.db.models import QuerySet

from scores.imports import cells
from scores.imports.headings import headings_of
from scores.imports.options import Options
from scores.imports.sources import Source
from scores.models import Job, UploadPiece
from scores.rules.api.refusals import Code, Refusal
from scores.rules.scoring.events import user_digest
from stores import bulk

PIECE_BYTES = 512 * 1024
QUICK_BYTES = 500_000
FILE_JOBS = (Job.Kind.CHECK_FILE, Job.Kind.IMPORT)
GONE = "The file is no longer there. Upload it again; no row counts twice."
NAMES_ERASED = "The file was deleted, since it names a player who was erased. Upload it again without them."


def store(job: Job, file: IO[bytes]) -> None:
    """Piece by piece, so that SQLite's other writers get their turns."""
    uploading = Job.objects.filter(pk=job.pk, state=Job.State.UPLOADING)
    while content := file.read(PIECE_BYTES):
        with bulk.letting_others_write(), transaction.atomic():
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


def options_of(job: Job) -> Options:
    return Options(**{name: value for name, value in job.options.items() if name != "size"})


@transaction.atomic
def end_jobs(jobs: QuerySet[Job], state: Job.State, **fields: Any) -> None:
    """Their files go, and all that was kept to go with them."""
    pks = list(jobs.select_for_update().values_list("pk", flat=True))
    UploadPiece.objects.filter(job__in=pks).delete()
    Job.objects.filter(pk__in=pks).update(
        state=state, **fields | {"sample": [], "headings": [], "sheets": [], "erased": None}
    )
    # Only the audit log keeps a correction's conditions from here on, where an erasure finds them.
    for job in Job.objects.filter(pk__in=pks, kind=Job.Kind.CORRECT):
        job.options.pop("where", None)
        job.save(update_fields=["options"])


def lock(job: Job) -> Job:
    """The job as it is now. No erasure can end before the caller's transaction does."""
    if current := Job.objects.select_for_update().filter(pk=job.pk, state__in=Job.UNDER_WAY).first():
        return current
    raise Refusal(Code.INVALID, GONE)


def note_erasure(user_id: str) -> None:
    """On each file that is held. An import leaves out the player's rows, and `screen` sees to the rest."""
    for job in Job.objects.select_for_update().filter(kind__in=FILE_JOBS, state__in=Job.UNFINISHED):
        job.erased = " ".join([*(job.erased or "").split(), user_digest(user_id)])
        job.sample = [row for row in job.sample if row["user_id"] != user_id]
        job.save(update_fields=["erased", "sample"])


def unscreened() -> QuerySet[Job]:
    """Jobs whose file nobody has confirmed yet, and which may name an erased player."""
    whole = [*Job.UNDER_WAY, *Job.WAITING_FOR_STAFF]
    return Job.objects.filter(kind=Job.Kind.CHECK_FILE, state__in=whole, erased__isnull=False)


def screen(jobs: QuerySet[Job]) -> None:
    """Of these `unscreened` jobs, cancels each whose file names an erased player, and clears the others."""
    for job in jobs:
        same = unscreened().filter(pk=job.pk)
        try:
            names_any = _names_any(job, set((job.erased or "").split()))
        except Refusal as refusal:  # it cannot be read to its end, so it cannot be imported either
            end_jobs(same, Job.State.FAILED, error=str(refusal), result={})
            continue
        if names_any:
            end_jobs(same, Job.State.CANCELLED, error=NAMES_ERASED, result={})
        else:
            same.filter(erased=job.erased).update(erased=None)


def screen_small_files() -> None:
    """The job worker takes those that are too big to read while somebody waits."""
    screen(unscreened().filter(options__size__lte=QUICK_BYTES))


def _names_any(job: Job, digests: Collection[str]) -> bool:
    """In any column, since any may name an opponent. A number counts only where user_id may be."""
    with fetched(job) as file:
        source = Source(job.board.rules, file, job.filename, options_of(job))
        with closing(source.table.rows()) as rows:
            header = next(rows)
            id_places = source.fields.places(headings_of(header[1])).get("user_id")
            for _, row in chain([header], rows):  # a file without a header begins with a player
                for place, cell in enumerate(row):
                    if _is_among(cell, digests, or_as_number=id_places is None or place in id_places):
                        return True
        return any(_is_among(cell, digests, or_as_number=False) for cell in source.table.other_cells())


def _is_among(cell: object, digests: Collection[str], *, or_as_number: bool) -> bool:
    with suppress(ValueError):
        text = cells.text(cell)
        return (or_as_number or not text.isdecimal()) and user_digest(text) in digests
    return False
