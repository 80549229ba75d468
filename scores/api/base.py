"""What every API view shares."""

import hashlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, lru_cache, partial, wraps
from typing import Any, get_args

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.request import Request
from rest_framework.settings import api_settings
from rest_framework.views import APIView

from scores.api import refused
from scores.api.access import ANY_ORIGIN, FOR_ONE_PLAYER, HasScope, preflight
from scores.api.inputs import NoQuery, PathIds, WindowQuery
from scores.api.parsing import BareRequest, read_json, read_query
from scores.api.responses import JSON, PlainJson, encode, no_content
from scores.live.scripts import NotReady
from scores.queries.boards import catalog
from scores.queries.ranks.rankings import Selection
from scores.rules.api.access import KeyAccess, Scope, TokenAccess
from scores.rules.api.fields import Input
from scores.rules.api.refusals import BoardReplaced, Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from stores import lanes, loop, sql
from stores.errors import MustWait

PUBLIC_CACHE_SECONDS = 2
MAYBE_OUTDATED = {
    Code.NOT_FOUND,
    Code.BOARD_NOT_FOUND,
    Code.SEGMENT_NOT_FOUND,
    Code.WINDOW_NOT_FOUND,
    Code.VERSION_NOT_FOUND,
}
_FOR_A_TOKEN = (("Content-Type", JSON), ("Cache-Control", FOR_ONE_PLAYER), *ANY_ORIGIN.items())
_NEGOTIATOR = BaseContentNegotiation()


@dataclass
class Operation:
    """Declares a route, for the server and for the reference, by decorating a view's method.

    The method's annotations give the types of its `query`, its `body` and its reply. A body annotated as
    `Annotated[dict, Model]` is one that the method validates itself. The docstring's first line is the
    summary in the reference, and the rest is the description.
    """

    id: str
    tag: str
    scope: Scope | None
    _: KW_ONLY
    statuses: Mapping[int, str]
    """What each status of success means. The first is sent unless the method sets `status_code`."""
    errors: Sequence[Code] = ()
    """Besides those that any such route can give."""
    example: Any = None
    """A body that works on a new installation."""
    note: str = ""
    """Ends the description, for what a docstring cannot compute."""
    uses_sql: bool = True
    """Off for the routes that go on working without it."""
    on_loop: bool = False
    """It starts on the event loop, where nothing may block: see stores/loop.py."""
    may_be_public: bool = False
    for_own_player: bool = False
    """A token may call it for its own `user_id`."""
    all_boards: bool = False
    lane: lanes.Lane | None = None
    """In which a request has its turn, from before its body is parsed."""

    @property
    def takes_tokens(self) -> bool:
        return self.may_be_public or self.for_own_player

    def __call__(self, method: Callable[..., Any]) -> Callable[..., HttpResponseBase | PlainJson]:
        types = inspect.get_annotations(method)
        self.query: type[Input] = types.get("query", NoQuery)
        self.body: Any = types.get("body")
        self.reply: Any = str if types["return"] is HttpResponse else types["return"]
        if unparsed := get_args(self.body):
            self.body = unparsed[1]
        parse_body = _require_object if unparsed else self.body and self.body.parse
        usual_status = next(iter(self.statuses))
        run: Callable[..., Any] = ApiView.run_on_newest_board
        if self.uses_sql:
            run = sql.long_timeout()(run)
        elif self.scope is Scope.READ:  # which can always be begun again
            run = lanes.on_thread_if_need_be(run)

        @wraps(method)
        def handler(
            view: "ApiView", request: Request, slug: str | None = None, **inputs: Any
        ) -> HttpResponseBase | PlainJson:
            if inputs:
                PathIds.parse(inputs)
            if self.scope:  # probes ignore their query string
                query = _parse_query(self.query, request.META.get("QUERY_STRING", ""))
                if self.query is not NoQuery:
                    inputs["query"] = query
            if parse_body:
                inputs["body"] = parse_body(read_json(request.META, None if view.on_short_path else request))
            loop.never_begin_again()
            reply = run(view, method, inputs)
            if isinstance(reply, HttpResponseBase):
                return reply
            if reply is None:
                return no_content()
            content, status = encode(reply), view.status_code or usual_status
            return view.plain_reply(content, status) or HttpResponse(content, JSON, status)

        handler.operation = self  # type: ignore[attr-defined]
        return self.lane(handler) if self.lane else handler


ranking_read = partial(
    Operation, tag="Rankings", scope=Scope.READ, uses_sql=False, on_loop=True, may_be_public=True
)


def _require_object(content: Any) -> dict[str, Any]:
    if not isinstance(content, dict):
        raise Refusal(Code.INVALID, "must be a JSON object", "body")
    return content


@lru_cache(maxsize=512)
def _parse_query(shape: type[Input], query_string: str) -> Input:
    return shape.parse(read_query(query_string))


@cache
def _built_once(*policies: Any) -> list[Any]:
    return [policy() for policy in policies]


@cache
def _has_only_our_classes() -> bool:
    """An operator's own may block."""
    used = *ApiView.authentication_classes, *ApiView.permission_classes, *ApiView.throttle_classes
    return all(each.__module__.startswith("scores.") for each in (*used, api_settings.EXCEPTION_HANDLER))


class ApiView(APIView):
    """Runs DRF's authentication, permission and throttle classes. It negotiates nothing: all is JSON."""

    permission_classes = (HasScope, *APIView.permission_classes)
    parser_classes = renderer_classes = ()
    default_response_headers = {}  # DRF would work out `Allow` for every reply

    operation: Operation
    on_short_path: bool
    is_authenticated = False
    notes_refusals = False
    """On for the routes that take events."""
    status_code: int | None = None
    board: BoardRules = None  # type: ignore[assignment]
    """For routes under a board."""

    key_access: KeyAccess = None  # type: ignore[assignment]
    """Only a public read, or one with a token, may be without."""
    token: TokenAccess | None = None

    def __init_subclass__(cls) -> None:
        if get := getattr(cls, "get", None):
            cls.head = get  # type: ignore[attr-defined]

    def initialize_request(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Request:
        self.operation = getattr(getattr(self, (request.method or "").lower(), None), "operation", None)  # type: ignore[assignment]
        if (self.operation and not self.operation.on_loop) or not _has_only_our_classes():
            loop.require_thread()  # before a throttle has counted the request
        self.on_short_path = type(request) is BareRequest
        wrapped = Request(request, authenticators=self.get_authenticators(), negotiator=_NEGOTIATOR)
        wrapped.parser_context.clear()
        wrapped.method, wrapped.META = request.method, request.META  # which it would look for the slow way
        return wrapped

    @property
    def is_public(self) -> bool:
        return self.board is not None and self.board.public and self.operation.may_be_public

    def find_board(self) -> BoardRules | None:
        if "slug" not in self.kwargs:
            return None
        if self.operation.uses_sql:
            catalog.recheck()
        return catalog.board(self.kwargs["slug"])

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.method == "OPTIONS":
            return
        if self.operation is None:
            raise Refusal(Code.METHOD_NOT_ALLOWED, f"This route takes {', '.join(self.allowed_methods)}.")
        if self.operation.uses_sql or self.operation.lane:
            lanes.step_aside()
        self.perform_authentication(request)
        self.check_permissions(request)
        self.check_throttles(request)

    def perform_authentication(self, request: Request) -> None:
        """In DRF's order. Its own way, through a lazy `request.user`, takes a twentieth of a request."""
        found = None
        for authenticator in request.authenticators or ():
            if found := authenticator.authenticate(request):
                self.is_authenticated = True
                break
        request.user, request.auth = _, granted = found or (None, None)  # type: ignore[assignment]
        if isinstance(granted, KeyAccess):
            self.key_access = granted
        elif isinstance(granted, TokenAccess):
            self.token = granted

    def get_authenticators(self) -> list[Any]:
        return _built_once(*self.authentication_classes)  # type: ignore[arg-type]

    def get_permissions(self) -> list[Any]:
        return _built_once(*self.permission_classes)

    def run_on_newest_board(self, method: Callable[..., Any], inputs: dict[str, Any]) -> Any:
        """This process may be a second behind. If that is why the method failed, it runs again."""
        while True:
            try:
                return method(self, **inputs)
            except (NotReady, Refusal) as failure:
                if self.board is None or (
                    isinstance(failure, Refusal) and failure.code not in MAYBE_OUTDATED
                ):
                    raise
                if not catalog.outdated([self.board]):
                    if isinstance(failure, BoardReplaced):
                        raise MustWait("The board is being changed.") from failure
                    raise
                lanes.on_thread_if_need_be(self.check_permissions)(self.request)

    def selection(self, query: WindowQuery) -> Selection:
        return query.selection(self.board, not (self.key_access and self.key_access.covers(self.board)))

    def handle_exception(self, exc: Exception) -> Any:
        problem = super().handle_exception(exc)
        if self.notes_refusals and self.request.method in ("POST", "PUT", "PATCH"):
            refused.note_request(self.request, self.kwargs["slug"], problem, had_key=bool(self.key_access))
        return problem

    def options(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponse:  # type: ignore[override]
        """A browser's preflight. It carries no token, so it is the same for every board."""
        response = no_content()
        response["Allow"] = ", ".join(self.allowed_methods)
        for method in ("get", "post"):
            operation = getattr(getattr(self, method, None), "operation", None)
            if operation and operation.takes_tokens:
                for name, value in preflight(method.upper()).items():
                    response[name] = value
        return response

    def plain_reply(self, content: bytes, status: int) -> PlainJson | None:
        """For most requests, whose headers need no deciding."""
        if not self.on_short_path:
            return None
        if not self.token:
            return None if self.is_public else PlainJson(content, status)
        if "HTTP_IF_NONE_MATCH" in self.request.META or self.request.method == "POST":
            return None
        return PlainJson(content, status, (*_FOR_A_TOKEN, ("ETag", _etag(content))))

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if type(response) is PlainJson:
            return response
        response["Cache-Control"] = FOR_ONE_PLAYER if self.token else "no-store"
        if not (self.token or self.is_public):
            return response
        if response.status_code == 200 and request.method != "POST":
            response["ETag"] = etag = _etag(response.content)
            if not self.token:  # a key is shown the names of banned players, so its reply is not for others
                sharing = "private" if self.key_access else "public"
                response["Cache-Control"] = f"{sharing}, max-age={PUBLIC_CACHE_SECONDS}"
            if "HTTP_IF_NONE_MATCH" in request.META:
                response = get_conditional_response(request, etag=etag, response=response)
        for name, value in ANY_ORIGIN.items():
            response[name] = value
        return response


def _etag(content: bytes) -> str:
    return f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'
