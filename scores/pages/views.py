"""Serves the page. Templates are rendered without the request, so that none can touch a session."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import get_conditional_response, set_response_etag
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from scores.api.access import seconds_to_wait
from scores.pages import content
from scores.pages.query import THEMES, PageQuery
from scores.queries.boards import catalog
from scores.queries.ranks.inexact import LARGEST_CACHED_PAGE
from scores.rules import limits
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from stores.errors import Unavailable
from stores.short_cache import ShortCache

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' https:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    # In a sandboxed frame the page has no origin, and must still refresh itself.
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Retry-After",
}
NOTICES = {
    400: ("This link is not quite right", "Check the address."),
    404: ("No leaderboard here", "It may not exist, or may not be public."),
    429: ("Too many requests", "Your network has asked too often. This page will try again shortly."),
    503: ("Scores are unavailable right now", "This page will show them as soon as they are back."),
}
NOTICE_REFRESH_SECONDS = 30

_recent_pages = ShortCache[str](limits.INEXACT_SECONDS, most=200)


@csrf_exempt
@xframe_options_exempt
@require_safe
@gzip_page
def board_page(request: HttpRequest, slug: str) -> HttpResponse:
    board = None
    try:
        board = _public_board(slug)
        if board is None:
            return _notice(request, 404)
        if seconds := seconds_to_wait(request.META, None):
            return _notice(request, 429, board, retry_after=seconds)
        html = _html(board, PageQuery.read(request.GET))
    except Refusal as refusal:
        if refusal.code == Code.INVALID:
            return _notice(request, 400, board, refusal.detail)
        # The cause quotes the link, whose author could then speak under the board's name.
        return _notice(request, 404, board, f"This board has no such {refusal.field or 'ranking'}.")
    except Unavailable:
        return _notice(request, 503, board, retry_after=content.REFRESH_SECONDS)
    response = HttpResponse(html, headers=HEADERS | {"Cache-Control": "public, max-age=2"})
    set_response_etag(response)
    return get_conditional_response(request, etag=response["ETag"], response=response) or response


def _public_board(slug: str) -> BoardRules | None:
    board = catalog.boards([slug]).get(slug)
    return board if board and board.public else None


def _html(board: BoardRules, query: PageQuery) -> str:
    """Open pages refresh with exact=false, so that a crowd shares one read and one rendering."""

    def render() -> str:
        template = "public/overlay.html" if query.is_overlay else "public/board.html"
        return render_to_string(template, content.board_page(board, query))

    if query.exact or query.rows > LARGEST_CACHED_PAGE:
        return render()
    return _recent_pages.get((board, query), render)


def _notice(
    request: HttpRequest, status: int, board: BoardRules | None = None, cause: str = "", retry_after: int = 0
) -> HttpResponse:
    heading, advice = NOTICES[status]
    theme = request.GET.get("theme")
    context = {
        "board": board,
        "theme": theme if theme in THEMES else None,
        "heading": heading,
        "advice": cause or advice,
        "is_wrong_link": bool(cause),
        "refresh_seconds": retry_after or NOTICE_REFRESH_SECONDS,
    }
    headers = HEADERS | {"Cache-Control": "no-store"}
    if retry_after:
        headers["Retry-After"] = str(retry_after)
    return HttpResponse(render_to_string("public/notice.html", context), status=status, headers=headers)
