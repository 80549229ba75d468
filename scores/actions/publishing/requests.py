"""Requests for a window's next version. Each is a job, which the publisher answers."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import QuerySet

from scores.actions.sync.persist import persist
from scores.ledger.combining import sources
from scores.models import AuditEntry, Job, Version, Window
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows.periods import Span
from stores import clock, sql
from stores.outages import skipped_in_outage

CHANGED = "is not that of the standings any more, so no version was made; look at them again"


def request_publish(
    board: BoardRules,
    window_name: str,
    reason: str,
    actor: str,
    version: int | None = None,
    digest: str | None = None,
) -> Job:
    """The next tick computes the version. It is made only with this number and digest, if they are given."""
    span = board.find_span(window_name, clock.now())
    skipped_in_outage(persist)(board.all_partitions())
    return _request(board, span, reason, actor, version, digest)


def closed_window(board: BoardRules, span: Span, windows: QuerySet[Window]) -> Window:
    window = windows.filter(board_id=board.id, key=span.id).first()
    if not (window and window.version) and clock.now() < board.closes_at(span):
        raise Refusal(Code.WINDOW_OPEN, f"{span.id} is open until its end and grace have passed", "window")
    if board.sources and (awaited := sources.unpublished(board, span.id).select_related("board").first()):
        cause = f"{span.id} waits for its first version on board {awaited.board.slug}"
        raise Refusal(Code.WINDOW_OPEN, cause, "window")
    if window is None:
        raise Refusal(Code.NOTHING_TO_PUBLISH, f"{span.id} has no events", "window")
    return window


@sql.own_transaction
def _request(
    board: BoardRules, span: Span, reason: str, actor: str, version: int | None, digest: str | None
) -> Job:
    window = closed_window(board, span, Window.objects.select_for_update())
    number = window.next_version
    if version not in (None, number):
        raise _other_number(window, number, version)
    if version and not digest and window.requested_revision not in (None, window.revision):
        cause = f"version {version} of {span.id} was asked for already, and may lack the changes made since"
        raise Refusal(Code.VERSION_CONFLICT, cause, "version")
    if window.version and not window.changed:
        if digest not in (None, window.versions.get(number=window.version).digest):
            raise Refusal(Code.VERSION_CONFLICT, CHANGED, "digest")
        raise Refusal(Code.NOTHING_TO_PUBLISH, f"{span.id} has no unpublished changes", "window")
    window.requested_revision, window.due_at, window.needs_review = window.revision, 0, False
    window.save(update_fields=["requested_revision", "due_at", "needs_review"])
    AuditEntry.objects.create(
        actor=actor,
        action=AuditEntry.Action.REQUEST_PUBLISH,
        reason=reason,
        board_id=board.id,
        details={"window": span.id, "after_version": number - 1},
    )
    state = {"window": window.pk, "key": span.id, "revision": window.revision, "next_version": number}
    return Job.start(Job.Kind.PUBLISH, board.id, actor, **state, version=version, digest=digest)


def waiting(windows: Collection[Window]) -> dict[int, list[Job]]:
    """By the window's primary key."""
    found = defaultdict(list)
    boards = {window.board_id for window in windows if window.requested_revision is not None}
    for job in Job.objects.filter(board__in=boards, kind=Job.Kind.PUBLISH, state__in=Job.UNDER_WAY):
        found[job.options["window"]].append(job)
    return found


def report(jobs: Sequence[Job], progress: float) -> None:
    _update(jobs, state=Job.State.RUNNING, progress=progress)


def answer(jobs: Sequence[Job], draft: Version, number: int) -> bool:
    """Under the window's lock. The draft is to be published, unless all who asked for it meant another."""
    asked = [job for job in jobs if job.options["revision"] <= draft.revision]
    granted = []
    for job in asked:
        if job.options["digest"] not in (None, draft.digest):
            fail([job], Refusal(Code.VERSION_CONFLICT, CHANGED, "digest"))
            # A preview that is kept must not lead to the same refusal again.
            previews = draft.window.board.jobs.filter(kind=Job.Kind.PREVIEW, options__window=draft.window_id)
            previews.filter(result__digest=job.options["digest"]).delete()
        elif job.options["version"] not in (None, number):
            fail([job], _other_number(draft.window, number, job.options["version"]))
        else:
            granted.append(job)
    result = {"window": draft.window.key, "version": number, "digest": draft.digest, "total": draft.total}
    _update(granted, state=Job.State.DONE, progress=1, result=result)
    return bool(granted) or not asked


def fail(jobs: Sequence[Job], refusal: Refusal) -> None:
    _update(jobs, state=Job.State.FAILED, error=refusal.detail, error_code=refusal.code)


def _update(jobs: Sequence[Job], **fields: Any) -> None:
    Job.objects.filter(pk__in=[job.pk for job in jobs], state__in=Job.UNDER_WAY).update(**fields)


def _other_number(window: Window, number: int, wanted: int | None) -> Refusal:
    cause = f"the next version of {window.key} would be {number}, not {wanted}"
    return Refusal(Code.VERSION_CONFLICT, cause, "version")
