"""Turns replies into HTTP responses, and errors into RFC 9457 problems."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any, ClassVar

import msgspec
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, StreamingHttpResponse
from rest_framework import exceptions

from scores.api.access import ANY_ORIGIN
from scores.rules.api.refusals import Code, Refusal
from scores.rules.api.replies import Problem
from stores.downloads import download
from stores.errors import Unavailable

logger = logging.getLogger(__name__)

JSON = "application/json"
PROBLEM_JSON = "application/problem+json"
TOO_MANY_READS = "Too many reads without a key from this address."
STATUS_OF = {
    Code.INVALID: 400,
    Code.UNAUTHENTICATED: 401,
    Code.FORBIDDEN: 403,
    **dict.fromkeys([code for code in Code if code.endswith("not_found")], 404),
    Code.NOT_RANKED: 404,
    Code.METHOD_NOT_ALLOWED: 405,
    Code.BOARD_EXISTS: 409,
    Code.EVENT_CONFLICT: 409,
    Code.EVENT_REVOKED: 409,
    Code.VERSION_CONFLICT: 409,
    Code.WINDOW_OPEN: 409,
    Code.NOTHING_TO_PUBLISH: 409,
    Code.LEAGUE_PENDING: 409,
    Code.CHANGES_EXPIRED: 410,
    Code.TOO_LARGE: 413,
    Code.POINTS_OUT_OF_BOUNDS: 422,
    Code.SCORE_OUT_OF_RANGE: 422,
    Code.IN_THE_FUTURE: 422,
    Code.OUTSIDE_BOARD_DATES: 422,
    Code.TOO_OLD: 422,
    Code.REPLAY_IMPOSSIBLE: 422,
    Code.RATE_LIMITED: 429,
    Code.INTERNAL_ERROR: 500,
    Code.UNAVAILABLE: 503,
}

# The hook is for boards, which are the only replies that are not structs.
encode = msgspec.json.Encoder(decimal_format="number", enc_hook=lambda board: board.describe()).encode


class PlainJson(msgspec.Struct, gc=False):
    """As much of an HttpResponse as the short path needs. Making a real one takes a tenth of a request."""

    content: bytes
    status_code: int
    headers: tuple[tuple[str, str], ...] = (("Content-Type", JSON), ("Cache-Control", "no-store"))
    streaming: ClassVar[bool] = False

    def items(self) -> tuple[tuple[str, str], ...]:
        return self.headers


def json_stream(pieces: Iterator[bytes]) -> StreamingHttpResponse:
    return StreamingHttpResponse(download(pieces), content_type=JSON)


def no_content() -> HttpResponse:
    response = HttpResponse(status=204)
    del response["Content-Type"]
    return response


def problem(code: Code, detail: str, retry_after: int = 1, **facts: Any) -> HttpResponse:
    status = STATUS_OF[code]
    reply = Problem(
        type="about:blank", title=HTTPStatus(status).phrase, status=status, code=code, detail=detail, **facts
    )
    # A page must be able to read why, also when the refusal comes before its token is looked at.
    response = HttpResponse(encode(reply), PROBLEM_JSON, status, headers=ANY_ORIGIN)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    elif status in (429, 503) or code == Code.LEAGUE_PENDING:
        response["Retry-After"] = retry_after
    return response


def exception_handler(error: Exception, context: dict[str, Any]) -> HttpResponse:
    if isinstance(error, Refusal):
        response = problem(error.code, error.detail, **error.facts)
        if error.code == Code.METHOD_NOT_ALLOWED:
            response["Allow"] = ", ".join(context["view"].allowed_methods)
        return response
    if isinstance(error, Unavailable):
        return problem(Code.UNAVAILABLE, str(error))
    if isinstance(error, exceptions.Throttled):
        view = context["view"]
        detail = "Too many requests." if view.key_access or view.token else TOO_MANY_READS
        return problem(Code.RATE_LIMITED, detail, retry_after=error.wait or 1)  # type: ignore[attr-defined]
    if isinstance(error, exceptions.AuthenticationFailed | exceptions.NotAuthenticated):
        return problem(Code.UNAUTHENTICATED, str(error))
    if isinstance(error, exceptions.PermissionDenied | PermissionDenied):
        return problem(Code.FORBIDDEN, str(error))
    logger.error("%s %s failed.", context["request"].method, type(context["view"]).__name__, exc_info=error)
    return problem(Code.INTERNAL_ERROR, "The service failed, and has logged why.")
