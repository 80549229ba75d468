"""Takes an import back: a correction in bulk revokes its events, and frees their ids."""

from typing import NamedTuple

from django.db.models import Q

from scores.actions.moderation import bulk_corrections
from scores.background import leases
from scores.imports import unfinished
from scores.ledger import pruning
from scores.models import AuditEntry, Correction, ImportRun, Job
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.text.lists import listed
from scores.rules.windows.times import SECOND
from stores import sql


class Import(NamedTuple):
    run: ImportRun
    entry: AuditEntry | None
    """It has the file's name. Format 2 did not say which entry is whose."""

    @property
    def filename(self) -> str:
        return self.entry.details["file"] if self.entry else ""


def imports_of(board_pk: int, most: int | None = None) -> list[Import]:
    """The newest first."""
    runs = list(ImportRun.objects.filter(board=board_pk, resumes=None).order_by("-pk")[:most])
    entries = AuditEntry.objects.filter(board=board_pk, action=AuditEntry.Action.IMPORT).order_by("-pk")
    by_number = {entry.details.get("import"): entry for entry in entries[:most]}
    return [Import(run, by_number.get(run.pk)) for run in runs]


def obstacle(board: BoardRules, number: int) -> str | None:
    """Why the rankings could not be made as if this import had never run."""
    standing = list(ImportRun.standing(board.id))
    if not (own := [run for run in standing if run.number == number]):
        return None if _half_undone(board, number) else f"Import {number} has been undone already."
    if min(run.earliest for run in own) < pruning.pruned_before(board):
        return f"Import {number} cannot be undone, since the board has been pruned of some of its events."
    if later := sorted({run.number for run in standing if number in run.builds_on} - {number}):
        return (
            f"Import {listed(list(map(str, later)))} left out rows that import {number} had brought,"
            " or adjusted its scores. Undo the later one first, and then import its file again."
        )
    return None


def start(board: BoardRules, number: int, reason: str, actor: str) -> Job:
    """Or takes up an undoing that has not come to its end."""
    try:
        # It keeps pruning out too. The wait is for the lease of an import that was killed just now.
        with leases.hold(leases.of_import(board), wait_seconds=leases.LIFETIME / SECOND):
            return _start(board, number, reason, actor)
    except leases.Taken:
        raise Refusal(Code.INVALID, "An import into this board is running, and must end first.") from None


@sql.own_transaction
def _start(board: BoardRules, number: int, reason: str, actor: str) -> Job:
    if cause := obstacle(board, number):
        raise Refusal(Code.INVALID, cause)
    plan = {"action": Correction.Action.REVOKE.value, "import": number}
    if correction := _half_undone(board, number):
        return Job.start(Job.Kind.CORRECT, board.id, actor, **plan, correction=correction.pk)
    runs = ImportRun.objects.filter(Q(pk=number) | Q(resumes=number))
    fingerprint = runs.get(pk=number).fingerprint
    runs.update(undone=True)
    if not ImportRun.standing(board.id).filter(fingerprint=fingerprint, pk__gt=number).exists():
        unfinished.drop(board, fingerprint, "The import was undone.")
    return bulk_corrections.enter(board, plan, reason, actor)


def _half_undone(board: BoardRules, number: int) -> Correction | None:
    return Correction.unfinished().filter(board=board.id, undoes_import=number).first()
