"""Serves the page. Templates are rendered without the request, so that none can touch a session."""

from urllib.parse import quote

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import get_conditional_response, set_response_etag
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods
from django.views.decorators.vary import vary_on_headers

from scores.api.access import FOR_ONE_PLAYER, bearer, preflight, seconds_to_wait
from scores.pages import content
from scores.pages.query import THEMES, PageQuery
from scores.queries import tokens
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
    "Access-Control-Expose-Headers": "Leaderboard-Player, Retry-After",
}
NOTICES = {
    400: ("This link is not quite right", "Check the address."),
    401: ("This link has expired", "Open the leaderboard again from the game."),
    404: ("No leaderboard here", "It may not exist, or may not be public."),
    429: (
        "Too many requests",
        "It has been asked for too often from here. This page will try again shortly.",
    ),
    503: ("Scores are unavailable right now", "This page will show them as soon as they are back."),
}
NOTICE_REFRESH_SECONDS = 30

_recent_pages = ShortCache[str](limits.INEXACT_SECONDS, most=200)


@csrf_exempt
@xframe_options_exempt
@require_http_methods(["GET", "HEAD", "OPTIONS"])
@vary_on_headers("Authorization")
@gzip_page
def board_page(request: HttpRequest, slug: str) -> HttpResponse:
    """A token comes as a header, from the page's script. In the query string it would reach a proxy's log."""
    if request.method == "OPTIONS":
        return HttpResponse(status=204, headers=preflight("GET"))
    board, secret = None, bearer(request.META)
    try:
        token = tokens.access(secret) if secret.startswith(tokens.PREFIX) else None
        board = catalog.boards([slug]).get(slug)
        if not (board and (board.public or (token and token.key.covers(board)))):
            return _notice(request, 404)
        if seconds := seconds_to_wait(request.META, token):
            return _notice(request, 429, board, retry_after=seconds)
        html = _html(board, PageQuery.read(request.GET))
    except Refusal as refusal:
        if refusal.code == Code.UNAUTHENTICATED:
            return _notice(request, 401)
        if refusal.code == Code.INVALID:
            return _notice(request, 400, board, refusal.detail)
        # The cause quotes the link, whose author could then speak under the board's name.
        return _notice(request, 404, board, f"This board has no such {refusal.field or 'ranking'}.")
    except Unavailable:
        return _notice(request, 503, board, retry_after=content.REFRESH_SECONDS)
    if token:  # the text is the same for all, so that a crowd still shares one rendering
        own = {"Cache-Control": FOR_ONE_PLAYER, "Leaderboard-Player": quote(token.user_id)}
        return HttpResponse(html, headers=HEADERS | own)
    response = HttpResponse(html, headers=HEADERS | {"Cache-Control": "public, max-age=2"})
    set_response_etag(response)
    return get_conditional_response(request, etag=response["ETag"], response=response) or response


def _html(board: BoardRules, query: PageQuery) -> str:
    """Open pages refresh with exact=false, so that a crowd shares one read and one rendering."""

    def render() -> str:
        template = "public/overlay.html" if query.is_overlay else "public/board.html"
        return render_to_string(template, content.board_page(board, query))

    if query.exact or query.q or query.rows > LARGEST_CACHED_PAGE:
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
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if retry_after:
        headers["Retry-After"] = str(retry_after)
    return HttpResponse(render_to_string("public/notice.html", context), status=status, headers=headers)
