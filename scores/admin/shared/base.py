"""What every page of the console is made of."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import BigIntegerField, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import urlencode
from django.utils.text import capfirst
from unfold.admin import ModelAdmin

from players.searching import containing
from scores.admin.shared import stale
from scores.models import Board
from scores.rules.api.refusals import Refusal
from scores.rules.boards import segments
from scores.rules.windows.times import END_OF_TIME

LAST_PAGE = 1_000_000

Crumb = tuple[str, str]
"""A title and its address."""


class Page(NamedTuple):
    route: str
    name: str
    view: Callable[..., HttpResponseBase]
    permission: str
    """No page can be listed without one."""

    def __call__(self, request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        require(request, self.permission)
        if any(isinstance(key, int) and key > BigIntegerField.MAX_BIGINT for key in arguments.values()):
            raise Http404
        with stale.turn(request):
            return self.view(request, **arguments)


class ConsoleAdmin(ModelAdmin):
    """Serves its `pages` and nothing else. Django's own forms would write past the actions."""

    actions = None
    list_display_links = None
    list_per_page = 50
    pages: Sequence[Page]

    def get_urls(self) -> list[URLPattern]:
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        return [
            path(page.route, self.admin_site.admin_view(page), name=f"{prefix}_{page.name}")
            for page in self.pages
        ]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        for word in search_term[: segments.LENGTH].split():
            queryset = queryset.filter(containing(word, *self.search_fields))
        return queryset, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return any(page.name == "add" and allowed(request, page.permission) for page in self.pages)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def allowed(request: HttpRequest, permission: str) -> bool:
    return request.user.has_perm(permission)


def require(request: HttpRequest, permission: str) -> None:
    if not allowed(request, permission):
        raise PermissionDenied


def url(name: str, *args: Any, **query: Any) -> str:
    given = urlencode({key: value for key, value in query.items() if value not in (None, "")})
    return reverse(f"admin:{name}", args=args) + (f"?{given}" if given else "")


def show(
    request: HttpRequest, template: str, title: str, crumbs: Sequence[Crumb] = (), **context: Any
) -> HttpResponse:
    context = admin.site.each_context(request) | {"title": title, "crumbs": crumbs} | context
    return TemplateResponse(request, f"console/{template}.html", context)


def board_crumbs(board: Board | None = None) -> list[Crumb]:
    crumbs = [("Boards", url("scores_board_changelist"))]
    return [*crumbs, (board.name, url("scores_board_ranking", board.pk))] if board else crumbs


def picked_board(request: HttpRequest) -> Board | None:
    """The one that a list is narrowed to. A deleted one must not pass for "every board"."""
    pk = number(request.GET.get("board"))
    return get_object_or_404(Board, pk=pk) if pk else None


def page_number(request: HttpRequest) -> int:
    return min(number(request.GET.get("page")) or 1, LAST_PAGE)


def newest_page(request: HttpRequest, rows: QuerySet, size: int) -> tuple[list[Any], int | None]:
    """From the primary key that the address names, and the one from which the next page goes."""
    if start := number(request.GET.get("from")):
        rows = rows.filter(pk__lte=start)
    found = list(rows.order_by("-pk")[: size + 1])
    return found[:size], found[size].pk if len(found) > size else None


def search_text(request: HttpRequest, name: str = "q") -> str:
    return re.sub(r"[\x00-\x1f]", "", request.GET.get(name, "")).strip()[: segments.LENGTH]


def number(text: str | None) -> int | None:
    """From an address, which anyone may have edited: nonsense counts as absent."""
    field = forms.IntegerField(min_value=0, max_value=END_OF_TIME, required=False)
    try:
        return field.clean(text and text.replace(",", ""))
    except forms.ValidationError:
        return None


def posted(request: HttpRequest) -> Any:
    """What to bind a form to."""
    return request.POST if request.method == "POST" else None


def add_refusal(form: forms.Form, refusal: Refusal) -> None:
    field = (refusal.field or "").partition(".")[0]
    if field in form.fields:
        form.add_error(field, f"{capfirst(refusal.cause)}.")
    else:
        form.add_error(None, refusal.detail)
