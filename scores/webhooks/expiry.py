"""Deletes old changes, except those that some webhook has yet to be sent."""

from django.db.models import Min

from scores.ledger import changes
from scores.models import Change, NamedLeader, Webhook
from scores.rules import limits
from stores import bulk, clock, sql


def has_expired_changes() -> bool:
    oldest = Change.objects.order_by("id").values_list("id", flat=True).first()
    return oldest is not None and oldest <= clock.now() - limits.CHANGES_KEPT and oldest <= _last_to_delete()


@sql.own_transaction
def delete_expired_changes() -> None:
    """One chunk; the next tick takes the next. The lock keeps a replay from moving a cursor back into it."""
    feed = changes.lock()
    expired = Change.objects.filter(id__lte=_last_to_delete()).order_by("id").values_list("id", flat=True)
    if chunk := list(expired[: bulk.DELETE_SIZE]):
        Change.objects.filter(id__lte=chunk[-1]).delete()
        NamedLeader.objects.filter(last_change__lte=chunk[-1]).delete()
        feed.expired_through = chunk[-1]
        feed.save(update_fields=["expired_through"])


def _last_to_delete() -> int:
    by_age = clock.now() - limits.CHANGES_KEPT
    slowest = Webhook.objects.aggregate(slowest=Min("sent_through"))["slowest"]
    return by_age if slowest is None else min(by_age, slowest)
