"""Sends each webhook its changes in order, and moves its cursor only once the receiver has taken one.

Each webhook with something due has a thread of its own, outside Celery's pool, which holds no SQL connection
while it waits. A receiver that hangs therefore delays nothing else.
"""

import logging
import random
import threading
import time
from contextlib import ExitStack
from http import HTTPStatus
from typing import NamedTuple

from django.db.models import Q, QuerySet, Subquery

from scores.background import leases
from scores.models import Change, Delivery, FeedState, Webhook
from scores.queries.history import changes
from scores.rules import limits
from scores.rules.api import replies
from scores.rules.scoring.numbers import exact_json
from scores.rules.windows.times import DAY, HOUR, SECOND, Micros, to_text
from scores.webhooks import sending
from stores import clock, sql
from stores.outages import skipped_in_outage

logger = logging.getLogger(__name__)

FIRST_WAIT, LONGEST_WAIT = 2 * SECOND, 4 * HOUR
PAUSE_AFTER = 3 * DAY
THREAD_PREFIX = "send to "
TEST_TYPE = "webhook.test"


class Message(NamedTuple):
    webhook: Webhook
    id: str
    change: replies.Change


def has_work() -> bool:
    return bool(_waiting_for_a_thread())


def start_work() -> None:
    for webhook_id in _waiting_for_a_thread():
        name = THREAD_PREFIX + webhook_id
        threading.Thread(target=_send_all, args=[webhook_id], name=name, daemon=True).start()


def wait_after(failures: int) -> Micros:
    """Less by up to a quarter, so that webhooks which failed together do not all return together."""
    return round(min(FIRST_WAIT * 2 ** (failures - 1), LONGEST_WAIT) * random.uniform(0.75, 1))


def _waiting_for_a_thread() -> list[str]:
    newest = Subquery(FeedState.objects.filter(pk=1).values("last_change"))
    is_behind = Q(paused=False, retry_at__lte=clock.now(), sent_through__lt=newest)
    due = Webhook.objects.filter(is_behind | Q(test_requested_at__isnull=False)).values_list("pk", flat=True)
    running = {thread.name for thread in threading.enumerate()}
    return [webhook_id for webhook_id in due if THREAD_PREFIX + webhook_id not in running]


@skipped_in_outage  # or if another process has the lease; a later tick starts it again
def _send_all(webhook_id: str) -> None:
    with ExitStack() as stack:
        with sql.long_timeout():
            lease = stack.enter_context(leases.hold(f"webhook:{webhook_id}"))
            message = _next_message(webhook_id)
        while message:
            webhook, at, began = message.webhook, clock.now(), time.monotonic()
            outcome = sending.send(webhook.url, webhook.secret, message.id, exact_json.encode(message.change))
            delivery = Delivery(
                webhook_id=webhook_id,
                at=at,
                change=message.change.id or None,
                type=message.change.type,
                status=outcome.status,
                error=outcome.error,
                milliseconds=round((time.monotonic() - began) * 1000),
            )
            with sql.long_timeout():
                _record(delivery, outcome, webhook, lease)
                message = _next_message(webhook_id)


def _next_message(webhook_id: str) -> Message | None:
    webhook = Webhook.objects.filter(pk=webhook_id).first()
    if webhook is None:
        return None
    if at := webhook.test_requested_at:
        test = replies.Change(id=0, type=TEST_TYPE, at=to_text(at), board=None, data=replies.ChangeData())
        return Message(webhook, f"test_{at}", test)
    if webhook.paused or webhook.retry_at > clock.now():
        return None
    newest = changes.newest_id()
    if change := changes_for(webhook, webhook.sent_through, newest).first():
        return Message(webhook, str(change.id), changes.describe(change))
    if newest > webhook.sent_through:
        # Unless a replay has just moved the cursor.
        Webhook.objects.filter(pk=webhook_id, sent_through=webhook.sent_through).update(sent_through=newest)
    return None


def changes_for(webhook: Webhook, after: int, through: int) -> QuerySet[Change]:
    return changes.between(after, through).filter(_wanted_by(webhook))


def _wanted_by(webhook: Webhook) -> Q:
    wanted = Q(type__in=webhook.types or Change.Type.values)
    if webhook.boards is None:
        return wanted
    prefixes = [name.removesuffix("*") for name in webhook.boards if name.endswith("*")]
    on_its_boards = changes.on_boards(webhook.board_ids, prefixes) | Q(slug__in=webhook.boards)
    # A ban or an erasure has no board, so it takes a mention in `types`.
    return wanted & (on_its_boards | Q(slug=None) if webhook.types else on_its_boards)


@sql.own_transaction
def _record(delivery: Delivery, outcome: sending.Outcome, before: Webhook, lease: leases.Held) -> None:
    lease.confirm()
    webhook = Webhook.objects.select_for_update().filter(pk=before.pk).order_by("pk").first()
    if webhook is None:
        return
    delivery.save()
    if too_old := list(webhook.deliveries.values_list("pk", flat=True)[limits.DELIVERIES_KEPT :]):
        Delivery.objects.filter(pk__in=too_old).delete()

    if delivery.change is None:
        if webhook.test_requested_at == before.test_requested_at:
            webhook.test_requested_at = None
    elif delivery.error:
        _count_failure(webhook, outcome)
    else:
        if webhook.failures:
            logger.info("Webhook %s is delivering again.", webhook.id)
        webhook.clear_failures()
        if webhook.sent_through == before.sent_through:  # or a replay has moved it meanwhile
            webhook.sent_through = delivery.change
    webhook.save()


def _count_failure(webhook: Webhook, outcome: sending.Outcome) -> None:
    now = clock.now()
    webhook.failures += 1
    webhook.failing_since = webhook.failing_since or now
    pause_at = webhook.failing_since + PAUSE_AFTER
    webhook.retry_at = min(now + max(wait_after(webhook.failures), outcome.retry_after * SECOND), pause_at)
    if outcome.status == HTTPStatus.GONE:
        webhook.paused = True
        logger.error("Webhook %s is paused, since its receiver replied 410 Gone.", webhook.id)
    elif now >= pause_at:
        webhook.paused = True
        logger.error("Webhook %s has failed for three days, and is paused. %s", webhook.id, outcome.error)
    elif webhook.failures == 1:
        logger.warning("Webhook %s is failing, and will be retried. %s", webhook.id, outcome.error)
