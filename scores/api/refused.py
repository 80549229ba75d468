"""Finds out whose events a refused request held, however it was wrong, so that staff can find them."""

import json
import re
import time
from contextlib import suppress
from typing import Any

from django.http import HttpResponse

from scores.actions.submit import refused_events
from scores.api.parsing import BODY, read_body
from scores.rules import limits
from scores.rules.api.refusals import Refusal

SECONDS_PER_REQUEST, SECONDS_PER_BYTE, BURST_SECONDS = 0.02, 1 / 100_000, 5
"""What each process spends of its allowance, which grows by a second each second."""
MOST_WITHOUT_KEY = 256 * 1024
_FIELD = re.compile(
    rb'"(user_id|event_id|proof_ref|points)"\s{0,9}:\s{0,9}("(?:[^"\\]|\\.){0,2000}"|-?\d{1,40})'
)

_spent_until = {True: 0.0, False: 0.0}


def note_request(request: Any, slug: str, problem: HttpResponse, *, had_key: bool) -> None:
    """A 5xx is no refusal: the event may be stored, and is to be sent again."""
    if problem.status_code >= 500 or _spent_until[had_key] > time.monotonic():
        return
    environ = request.META
    with suppress(Refusal, OSError, ValueError):
        if BODY not in environ and (had_key or int(environ.get("CONTENT_LENGTH") or 0) <= MOST_WITHOUT_KEY):
            read_body(environ, request)
    body = environ.get(BODY, b"")
    cost = SECONDS_PER_REQUEST + SECONDS_PER_BYTE * min(len(body), MOST_WITHOUT_KEY)
    _spent_until[had_key] = max(_spent_until[had_key], time.monotonic() - BURST_SECONDS) + cost
    told = json.loads(problem.content)
    for sent in _events_in(body)[: limits.BATCH_SIZE] or [{}] * had_key:
        refused_events.remember_unchecked(slug, sent, told["code"], told["detail"], had_key=had_key)


def _events_in(body: bytes) -> list[Any]:
    try:
        content = json.loads(body, parse_float=str)
    except (ValueError, RecursionError):
        return _events_in_broken(body)
    if isinstance(content, dict) and "events" in content:
        content = content["events"]
    return content if isinstance(content, list) else [content]


def _events_in_broken(body: bytes) -> list[Any]:
    """A field that comes again starts the next event."""
    events: list[dict[str, Any]] = []
    for found in _FIELD.finditer(body):
        name = found[1].decode()
        if not events or name in events[-1]:
            if len(events) == limits.BATCH_SIZE:
                break
            events.append({})
        with suppress(ValueError):
            events[-1][name] = json.loads(found[2])
    return events
