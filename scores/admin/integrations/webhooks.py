"""Set up: webhooks, and how their deliveries went."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import OuterRef, Prefetch, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scores.actions.accounts.account_audit import actor
from scores.admin.boards import board_search
from scores.admin.boards.board_fields import BoardsField
from scores.admin.shared.base import Crumb, add_refusal, posted, show, url
from scores.admin.shared.confirmation import confirm
from scores.admin.shared.stale import Shown, last_action
from scores.models import AuditEntry, Change, Delivery, Webhook
from scores.queries import webhooks
from scores.queries.history import changes
from scores.rules.api.refusals import Code, Refusal, invalid
from scores.rules.windows.times import to_micros, to_readable
from scores.webhooks import actions, addresses, delivery
from stores import clock

MOVING_THE_CURSOR = [AuditEntry.Action.RESUME_WEBHOOK, AuditEntry.Action.REPLAY_WEBHOOK]

DELIVERIES_IN_LIST = 5
MOST_COUNTED = 10_000


class WebhookForm(forms.Form):
    url = forms.CharField(label="URL", help_text="https, to a public address.")
    types = forms.MultipleChoiceField(
        label="Only these changes",
        choices=[(name, name) for name in Change.Type.values],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, it gets every kind. If you name boards, it gets changes to players,"
        " such as bans, only if you tick them.",
    )
    boards = BoardsField(label="Only these boards")


class ReplayForm(forms.Form):
    since = forms.DateTimeField(
        label="From, in UTC",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local", "step": 1}),
        help_text="Leave it empty to send every change that is still kept, even from before this webhook.",
    )

    def clean_since(self) -> datetime | None:
        since = self.cleaned_data["since"]
        if since and to_micros(since) > clock.now():
            raise forms.ValidationError("That time lies ahead.")
        return since


def webhook_list(request: HttpRequest) -> HttpResponse:
    latest = Prefetch("deliveries", Delivery.objects.all()[:DELIVERIES_IN_LIST], to_attr="latest")
    found = _with_last_error().prefetch_related(latest)
    rows = [(webhooks.describe(each), each.last_error, each.latest) for each in found]
    return show(request, "webhooks", "Webhooks", rows=rows)


def add(request: HttpRequest) -> HttpResponse:
    form = WebhookForm(posted(request))
    # Reloading the page with the secret would otherwise make a second webhook.
    shown = Shown(posted(request), {"The number of webhooks": str(Webhook.objects.count())})
    if not shown.is_stale and form.is_valid():
        given = {name: value for name, value in form.cleaned_data.items() if value}
        try:
            webhook = actions.create_webhook(actions.NewWebhook.parse(given), actor(request))
        except Refusal as refusal:
            add_refusal(form, refusal)
        else:
            # In this very reply: a redirect would have to keep the secret in a session or a cookie.
            context = {"secret": webhook.secret, "done": _address(webhook)}
            return show(request, "webhook_secret", _host(webhook), _crumbs(), **context)
    page: dict[str, Any] = {
        "lines": ["It gets the changes from now on, each signed with a secret that is shown only once."],
        "back": url("scores_webhook_changelist"),
    }
    return show(request, "confirm", "Create webhook", _crumbs(), form=form, shown=shown, **page)


def webhook_page(request: HttpRequest, pk: str) -> HttpResponse:
    webhook = get_object_or_404(_with_last_error(), pk=pk)
    detail = webhooks.detail(webhook)
    sent = Change.objects.in_bulk({each.change for each in detail.deliveries} - {None})
    context = {
        "webhook": detail,
        "deliveries": [(each, sent.get(each.change)) for each in detail.deliveries],
        "last_error": webhook.last_error,
        "test_requested_at": webhook.test_requested_at,
        "unmatched": board_search.unmatched_patterns(webhook.boards or []),
    }
    return show(request, "webhook", _host(webhook), _crumbs(), **context)


@require_POST
def send_test(request: HttpRequest, pk: str) -> HttpResponse:
    webhook = actions.request_test(get_object_or_404(Webhook, pk=pk).pk)
    messages.success(request, "You asked for a test.")
    return redirect(_address(webhook))


def resume(request: HttpRequest, pk: str) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)

    def go_on() -> str:
        actions.resume_webhook(pk, actor(request))
        return "The webhook is resumed."

    return _confirm(
        request,
        webhook,
        forms.Form(posted(request)),
        go_on,
        title="Resume webhook",
        lines=[
            "It is tried at once, and gets each change that it has missed and that is still kept, in order."
        ],
        obstacle=None
        if webhook.paused or webhook.failures
        else "This webhook is neither paused nor failing.",
    )


def replay(request: HttpRequest, pk: str) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)

    def send_again(since: datetime | None) -> str:
        try:
            actions.replay_webhook(pk, max(to_micros(since) - 1, 0) if since else 0, actor(request))
        except Refusal as refusal:
            if refusal.code == Code.CHANGES_EXPIRED:
                raise invalid("since", "some changes since then have expired; leave this empty") from None
            raise
        return "You asked for the changes to be sent again."

    lines = [
        "It is resumed, and gets the changes from that time again, in order. Newer ones wait behind them.",
        f"Changes that it gets if you leave the time empty: {_count(webhook, 0)}.",
        "Each has the id that it had before. A receiver that does not check ids may pay a prize twice.",
        f"The webhook was made at {to_readable(webhook.created_at)}. A replay from before then"
        " also sends changes that it never got, such as old windows being published.",
    ]
    form = ReplayForm(posted(request))
    return _confirm(request, webhook, form, send_again, title="Replay changes", lines=lines, danger=True)


def delete(request: HttpRequest, pk: str) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)

    def remove() -> str:
        actions.delete_webhook(pk, actor(request))
        return "The webhook is deleted."

    return _confirm(
        request,
        webhook,
        forms.Form(posted(request)),
        remove,
        title="Delete webhook",
        done=url("scores_webhook_changelist"),
        lines=[
            "Its receiver gets nothing more, not even the changes that still wait for it.",
            f"Changes that wait now: {_count(webhook, webhook.sent_through)}.",
            "Its secret and its deliveries go for good. A new webhook has another secret.",
        ],
        danger=True,
    )


def _confirm(request: HttpRequest, webhook: Webhook, form: forms.Form, do: Any, **page: Any) -> HttpResponse:
    back = _address(webhook)
    actions_taken = AuditEntry.objects.filter(action__in=MOVING_THE_CURSOR, details__webhook=webhook.pk)
    facts = {
        "The webhook": webhooks.describe(webhook).status,
        "Its last resuming or replay": last_action(actions_taken),
    }
    page |= {"subject": webhook.url, "facts": facts}
    return confirm(request, form, do, crumbs=[*_crumbs(), (_host(webhook), back)], back=back, **page)


def _with_last_error() -> QuerySet[Any]:
    """Resuming forgets the failures, so only the last try of a change tells whether the receiver is back."""
    tries = Delivery.objects.filter(webhook=OuterRef("pk"), change__isnull=False)
    return Webhook.objects.annotate(last_error=Subquery(tries.values("error")[:1]))


def _count(webhook: Webhook, after: int) -> str:
    count = delivery.changes_for(webhook, after, changes.newest_id())[: MOST_COUNTED + 1].count()
    return f"over {MOST_COUNTED:,}" if count > MOST_COUNTED else f"{count:,}"


def _host(webhook: Webhook) -> str:
    return addresses.parse(webhook.url).host


def _address(webhook: Webhook) -> str:
    return url("scores_webhook_change", webhook.pk)


def _crumbs() -> list[Crumb]:
    return [("Webhooks", url("scores_webhook_changelist"))]
