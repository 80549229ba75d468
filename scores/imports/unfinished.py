"""Keeps windows from being published with half of an import."""

from collections.abc import Iterable

from django.db import transaction

from scores.background import leases
from scores.imports import uploads
from scores.models import AuditEntry, Job, UnfinishedImport, WaitingWindow
from scores.queries.history.unfinished_imports import of_board, waiting_ids
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.text.lists import listed
from scores.rules.windows.times import SECOND
from stores import bulk, sql


@transaction.atomic
def begin(
    board: BoardRules,
    fingerprint: str,
    window_ids: Iterable[str],
    filename: str,
    actor: str,
    job: Job | None = None,
) -> None:
    """Or takes up again the import with this fingerprint."""
    begun, _ = UnfinishedImport.objects.update_or_create(
        board_id=board.id,
        fingerprint=fingerprint,
        defaults={"filename": filename, "actor": actor, "job": job},
    )
    new = set(window_ids).difference(begun.windows.values_list("key", flat=True))
    bulk.insert(WaitingWindow, ("waits_for_id", "key"), [(begun.pk, key) for key in sorted(new)])


def finish(board: BoardRules, fingerprint: str) -> set[str]:
    """Returns the windows that waited for it."""
    finished = of_board(board.id).filter(fingerprint=fingerprint)
    window_ids = waiting_ids(finished)
    finished.delete()
    return window_ids


def abandon_import(unfinished: UnfinishedImport, reason: str, actor: str) -> None:
    """The rows that it stored stay, and the next tick publishes its windows."""
    try:
        # Long enough for the lease of an import that was killed just now to run out.
        with leases.hold(leases.of_import(unfinished.board.rules), wait_seconds=leases.LIFETIME / SECOND):
            _abandon(unfinished.pk, reason, actor)
    except leases.Taken:
        cause = "An import into this board is running. Nothing can be abandoned until it ends."
        raise Refusal(Code.INVALID, cause) from None


@sql.own_transaction
def _abandon(pk: int, reason: str, actor: str) -> None:
    found = UnfinishedImport.objects.filter(pk=pk)
    if (unfinished := found.select_for_update().first()) is None:
        raise Refusal(Code.NOT_FOUND, "This import was finished or abandoned meanwhile.")
    AuditEntry.objects.create(
        actor=actor,
        action=AuditEntry.Action.ABANDON_IMPORT,
        reason=reason,
        board_id=unfinished.board_id,
        details={"file": unfinished.filename, "windows": listed(sorted(waiting_ids(found)))},
    )
    drop(unfinished.board.rules, unfinished.fingerprint, "The import was abandoned.")


def drop(board: BoardRules, fingerprint: str, why: str) -> None:
    """With its job, which would take the import up again."""
    job_pks = list(of_board(board.id).filter(fingerprint=fingerprint).values_list("job", flat=True))
    uploads.end_jobs(
        Job.objects.filter(pk__in=job_pks, state__in=Job.UNDER_WAY), Job.State.CANCELLED, error=why
    )
    finish(board, fingerprint)
