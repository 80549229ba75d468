"""Keeps recent refusals. A request only queues one, and a thread of its process stores it."""

import logging
import queue
import re
import threading
import time
from contextlib import suppress
from decimal import Decimal
from typing import Any

from django.db.models import Max, QuerySet

from players import erased_ids
from players.models import Player
from scores.ledger import history
from scores.models import AuditEntry, Board, Catalog, RefusedEvent
from scores.models.ledger import ERASED_PREFIX
from scores.rules import limits
from scores.rules.api.fields import parse_id
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.events import Submission, event_digest
from scores.rules.windows.times import DAY, to_datetime, to_micros
from stores import clock, sql
from stores.outages import skipped_in_outage

logger = logging.getLogger(__name__)

MOST_KEPT = 50_000
MOST_KEPT_WITHOUT_KEY = 5_000
"""Counted apart, so that strangers cannot push out what a game sent."""
KEPT_FOR = 14 * DAY
MOST_WAITING = 1_000
REST_SECONDS = 0.001
"""After each one stored, so that a flood of refusals cannot crowd out the ledger's writes."""
DETAIL_LENGTH = 300

_waiting: queue.Queue[RefusedEvent] = queue.Queue(MOST_WAITING)
_has_writer = threading.Lock()


def remember(board: BoardRules, submission: Submission, refusal: Refusal) -> None:
    """Never waits: in a flood it drops some."""
    if not _waiting.full():
        _enqueue(_describe(board, submission, refusal))


def remember_unchecked(slug: str, sent: Any, code: str, detail: str, *, had_key: bool = True) -> None:
    """For what was refused before it became a submission, so that `sent` may be anything."""
    if _waiting.qsize() >= (MOST_WAITING if had_key else MOST_WAITING // 2):
        return
    # So that `userId` is found too.
    fields = {name.lower().replace("_", ""): sent[name] for name in sent} if isinstance(sent, dict) else {}
    user_id = _id_or_none(fields.get("userid"), limits.USER_ID_LENGTH)
    event_id = _id_or_none(fields.get("eventid"), limits.EVENT_ID_LENGTH)
    points = fields.get("points")
    is_number = isinstance(points, int | str | Decimal) and re.fullmatch(r"[-0-9.]{1,40}", str(points))
    if had_key or user_id or event_id:
        _enqueue(
            RefusedEvent(
                slug=_id_or_none(slug, limits.SLUG_LENGTH),
                had_key=had_key,
                at=clock.now(),
                code=code,
                detail=detail[:DETAIL_LENGTH],
                user_id=user_id,
                event_id=event_id,
                proof_ref=_id_or_none(fields.get("proofref"), limits.PROOF_LENGTH),
                points=str(points) if is_number else "",
            )
        )


def _id_or_none(value: object, longest: int) -> str | None:
    """As near as staff would type it, since it may be what was wrong."""
    try:
        return parse_id(value.strip()[:longest].strip() if isinstance(value, str) else value, longest)
    except ValueError:
        return None


def _enqueue(refused: RefusedEvent) -> None:
    with suppress(queue.Full):
        _waiting.put_nowait(refused)
    if _has_writer.acquire(blocking=False):
        threading.Thread(target=_write_forever, name="Refused events", daemon=True).start()


def wait_until_stored() -> None:
    """What this process has queued."""
    _waiting.join()


def forget_id(user_id: str) -> None:
    RefusedEvent.objects.filter(user_id=user_id).delete()


def forget(player: Player) -> None:
    """For an erasure, before the id changes. Others' conflicts stay, without this player's event ids."""
    forget_id(player.user_id)
    conflicts = RefusedEvent.objects.exclude(digest=None).values_list("digest", flat=True)
    for digest in history.digests_of_player(player, set(filter(None, conflicts))):
        RefusedEvent.objects.filter(digest=digest).update(event_id=ERASED_PREFIX + digest, proof_ref=None)


def expired() -> QuerySet[RefusedEvent]:
    return RefusedEvent.objects.filter(at__lt=clock.now() - KEPT_FOR)


def _describe(board: BoardRules, submission: Submission, refusal: Refusal) -> RefusedEvent:
    event_id, is_conflict = submission.event_id, refusal.code == Code.EVENT_CONFLICT
    return RefusedEvent(
        board_id=board.id,
        had_key=True,
        at=clock.now(),
        code=refusal.code,
        detail=refusal.detail[:DETAIL_LENGTH],
        user_id=submission.user_id,
        event_id=event_id,
        proof_ref=submission.proof_ref,
        points=str(submission.points),
        digest=event_digest(board, event_id) if event_id and is_conflict else None,
    )


def _write_forever() -> None:
    while True:
        batch = [_waiting.get(), *(_waiting.get() for _ in range(_waiting.qsize()))]
        try:
            _store(batch)
        except Exception:
            logger.exception("Refused events could not be stored.")
        for _ in batch:
            _waiting.task_done()
        time.sleep(REST_SECONDS * max(len(batch), 100))


@skipped_in_outage
def _store(batch: list[RefusedEvent]) -> None:
    with sql.long_timeout():
        boards = dict(Board.objects.filter(slug__in={each.slug for each in batch}).values_list("slug", "pk"))
        for each in batch:
            if each.slug in boards:
                each.board_id, each.slug = boards[each.slug], None
        _store_unless_erased(batch)
        for had_key in {each.had_key for each in batch}:
            alike = RefusedEvent.objects.filter(had_key__in=[had_key])  # spelt so that SQLite uses the index
            most = MOST_KEPT if had_key else MOST_KEPT_WITHOUT_KEY
            for newest_too_old in alike.order_by("-pk").values_list("pk", flat=True)[most : most + 1]:
                alike.filter(pk__lte=newest_too_old).delete()


@sql.own_transaction
def _store_unless_erased(batch: list[RefusedEvent]) -> None:
    """Drops any that an erasure has overtaken, since nothing says whose it was.

    Only a request with a key may bring an erased id back.
    """
    Catalog.lock()  # an erasure holds it until it commits
    actions = [AuditEntry.Action.ERASE, AuditEntry.Action.ERASE_REFUSED]
    erasures = AuditEntry.objects.filter(action__in=actions, at__gte=to_datetime(batch[0].at))
    last = erasures.aggregate(last=Max("at"))["last"]
    erased = erased_ids.among({each.user_id for each in batch if each.user_id and not each.had_key})
    recent = (each for each in batch if not last or each.at > to_micros(last))
    RefusedEvent.objects.bulk_create(each for each in recent if each.had_key or each.user_id not in erased)
