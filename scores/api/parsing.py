"""Reads bodies and query strings, within the limits."""

import codecs
import json
from decimal import Decimal
from functools import cached_property
from io import BytesIO
from typing import Any, NoReturn
from urllib.parse import parse_qsl
from wsgiref.types import WSGIEnvironment

from django.http import HttpRequest, QueryDict, parse_cookie

from scores.rules import limits
from scores.rules.api.refusals import Code, Refusal, invalid

BODY = "leaderboard.body"
"""Where a request's environ keeps what was read of its body, in case it is refused."""


class BareRequest(HttpRequest):
    """Parses nothing ahead of time. The properties are for an operator's own DRF classes."""

    resolver_match, encoding = None, "utf-8"

    def __init__(self, environ: WSGIEnvironment, path: str) -> None:
        self.META = environ
        self.method = environ["REQUEST_METHOD"]
        self.path = self.path_info = path

    def read(self, *args: Any, **kwargs: Any) -> bytes:
        return self.META["wsgi.input"].read(*args)

    @cached_property
    def body(self) -> bytes:
        body = read_body(self.META, None)
        self.META["wsgi.input"] = BytesIO(body)  # for the view
        return body

    @cached_property
    def GET(self) -> QueryDict:  # type: ignore[override]
        return QueryDict(self.META.get("QUERY_STRING", "").encode("latin-1"))

    @cached_property
    def COOKIES(self) -> dict[str, str]:  # type: ignore[override]
        return parse_cookie(self.META.get("HTTP_COOKIE", ""))

    @property
    def scheme(self) -> str:
        return self.META["wsgi.url_scheme"]


def read_json(environ: dict[str, Any], request: Any = None) -> Any:
    """Whatever the Content-Type says. A request can give a body again that middleware has read."""
    body = read_body(environ, request)
    try:
        content = _decoder.decode(body.decode("utf-8-sig") or "{}")
    except RecursionError:
        _refuse_depth()
    except (ValueError, ArithmeticError) as error:
        cause = (
            "a number is too large" if "digits" in str(error) or isinstance(error, ArithmeticError) else error
        )
        raise invalid("body", f"is not valid JSON: {cause}") from None
    if body.count(b"{") + body.count(b"[") > limits.JSON_DEPTH:
        _check_depth(content)
    return content


def read_query(query_string: str) -> dict[str, str]:
    try:
        pairs = parse_qsl(query_string.encode("latin-1").decode(), True, errors="strict", max_num_fields=100)
    except ValueError:
        raise invalid("query string", "must be UTF-8, with at most 100 parameters") from None
    parameters: dict[str, str] = {}
    for name, value in pairs:
        if name in parameters:
            raise invalid(name[:100], "is given more than once")
        parameters[name] = value
    return parameters


def read_body(environ: dict[str, Any], request: Any) -> bytes:
    """Django would take a chunked body for an empty one, and half a body for a whole one."""
    chunked = "HTTP_TRANSFER_ENCODING" in environ and environ.get("wsgi.input_terminated")
    length = limits.BODY_BYTES + 1 if chunked else int(environ.get("CONTENT_LENGTH") or 0)
    stream = environ["wsgi.input"] if chunked or request is None else request
    body = environ[BODY] = stream.read(min(length, limits.BODY_BYTES + 1))
    if len(body) > limits.BODY_BYTES:
        raise Refusal(Code.TOO_LARGE, f"must take at most {limits.BODY_BYTES:,} bytes", "body")
    if chunked:
        # Granian ends a cut body as it does a whole one. Any other part of an object is not valid JSON.
        if not body.removeprefix(codecs.BOM_UTF8):
            raise invalid("body", "is chunked and empty, so it may have been cut short; send {}")
    elif len(body) < length:
        raise invalid("body", "is shorter than its Content-Length")
    return body


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


# Decimals, so that 9007199254740991.0 is exact and 1.00000000000000000001 is no integer.
_decoder = json.JSONDecoder(parse_float=Decimal, parse_constant=_refuse_constant)


def _check_depth(content: Any) -> None:
    level = [content] if isinstance(content, dict | list) else []
    for _ in range(limits.JSON_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (dict, list)
        ]
    if level:
        _refuse_depth()


def _refuse_depth() -> NoReturn:
    raise invalid("body", f"must not be nested deeper than {limits.JSON_DEPTH}")
