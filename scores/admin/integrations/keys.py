"""Set up: API keys."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from scores.actions.accounts.account_audit import actor
from scores.actions.setup import keys
from scores.admin.boards.board_fields import BoardsField
from scores.admin.boards.board_search import unmatched_patterns
from scores.admin.shared.base import Crumb, add_refusal, posted, show, url
from scores.admin.shared.confirmation import confirm
from scores.models import ApiKey
from scores.rules.api.refusals import Refusal
from scores.rules.boards.board_rules import MAIN_BOARD


class KeyForm(forms.Form):
    name = forms.CharField(
        help_text="Who will hold it, such as eu-game-servers. The audit log uses this name."
    )
    scope = forms.ChoiceField(
        choices=[
            ("read", "Read: rankings only"),
            ("history", "History: also read events and changes"),
            ("write", "Write: also send scores"),
            ("admin", "Admin: also correct, ban, erase and manage boards"),
        ],
        initial="write",
    )
    boards = BoardsField(label="Only these boards")


def add(request: HttpRequest) -> HttpResponse:
    form = KeyForm(posted(request))
    # Boards may come later, so such a pattern is allowed, once staff have been told. A key cannot be edited.
    unmatched = unmatched_patterns(form.cleaned_data["boards"]) if form.is_valid() else []
    if form.is_valid() and set(unmatched) <= set(request.POST.getlist("unmatched")):
        name, scope, boards = (form.cleaned_data[field] for field in ("name", "scope", "boards"))
        try:
            secret = keys.create_key(name, scope, boards, actor(request))
        except Refusal as refusal:
            add_refusal(form, refusal)
        else:
            # In this very reply: a redirect would have to keep the secret in a session or a cookie.
            slug = next((board for board in boards or [MAIN_BOARD] if "*" not in board), None)
            address = request.build_absolute_uri(f"/v1/boards/{slug}/scores" if slug else "/v1/boards")
            page: dict[str, Any] = {"secret": secret, "scores_url": address, "unmatched": unmatched}
            return show(request, "key", name, _crumbs(), **page)
    back = url("scores_apikey_changelist")
    return show(request, "confirm", "Create key", _crumbs(), form=form, back=back, unmatched=unmatched)


def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    key = get_object_or_404(ApiKey, pk=pk)

    def withdraw() -> str:
        keys.revoke_key(key.name, actor(request))
        return "The key is revoked."

    return confirm(
        request,
        forms.Form(posted(request)),
        withdraw,
        title="Revoke key",
        crumbs=_crumbs(),
        back=url("scores_apikey_changelist"),
        subject=key.name,
        lines=["Within five seconds, every request with this key is refused. This cannot be undone."],
        obstacle="This key is revoked already." if key.revoked_at else None,
        danger=True,
    )


def _crumbs() -> list[Crumb]:
    return [("API keys", url("scores_apikey_changelist"))]
