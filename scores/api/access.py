"""Who may call what. A browser session is never a credential here."""

from contextlib import suppress
from ipaddress import ip_network
from typing import Any

from django.conf import settings
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from scores.live import rate_limit
from scores.queries import merged_ids, tokens
from scores.queries.boards import catalog
from scores.rules.api.access import KeyAccess, Scope, TokenAccess
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules

NO_KEY = "Send an API key as `Authorization: Bearer KEY`."
UNKNOWN_KEY = "This API key is unknown or revoked."
NO_SCOPE = "This credential grants no scope."
NOT_WITH_A_TOKEN = "A player's token allows only what a public board does, and its own player's ranks."

# Any page may send a token or read a public board. No cookie is a credential, so no origin needs trust.
ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "ETag, Retry-After"}
FOR_ONE_PLAYER = "private, no-store"


def preflight(method: str) -> dict[str, str]:
    return ANY_ORIGIN | {
        "Access-Control-Allow-Methods": method,
        "Access-Control-Allow-Headers": "Authorization, Content-Type, If-None-Match",
        "Access-Control-Max-Age": "3600",
    }


def bearer(environ: dict[str, Any]) -> str:
    scheme, _, secret = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


class BearerKey(BaseAuthentication):
    """Sets `request.auth` to what the key or token may do. Any other credential is left to the next class."""

    def authenticate(self, request: Request) -> tuple[None, KeyAccess | TokenAccess] | None:
        secret = bearer(request.META)
        if secret.startswith(tokens.PREFIX):
            return None, tokens.access(secret)
        if secret and (access := catalog.key_access(secret)):
            return None, access
        return None


class HasScope(BasePermission):
    """Holds the caller to the operation's scope, and sets `view.board`.

    Any authentication class grants a scope by giving a KeyAccess as `request.auth`.
    """

    def has_permission(self, request: Request, view: Any) -> bool:
        access = view.key_access
        operation = view.operation
        if view.token:
            _hold_to_token(view.token, view)
            return True
        if access is None:
            is_known = view.is_authenticated
            if not is_known and (header := request.META.get("HTTP_AUTHORIZATION")):
                is_bearer = header.partition(" ")[0].lower() == "bearer"
                raise Refusal(Code.UNAUTHENTICATED, UNKNOWN_KEY if is_bearer else NO_KEY)
            # Without a key, a board that is private looks the same as one that does not exist.
            with suppress(Refusal):
                view.board = view.find_board() if operation.may_be_public else None
            if view.is_public:
                return True
            raise Refusal(Code.FORBIDDEN, NO_SCOPE) if is_known else Refusal(Code.UNAUTHENTICATED, NO_KEY)

        require_scope(access, operation.scope)
        view.board = board = view.find_board()
        if board and not (access.covers(board) or view.is_public):
            raise outside_the_key(board.slug)
        if operation.all_boards and access.boards is not None:
            raise Refusal(Code.FORBIDDEN, "This affects every board, and this key is limited to some.")
        return True


def _hold_to_token(token: TokenAccess, view: Any) -> None:
    if view.operation.may_be_public:
        slug = view.kwargs["slug"]
        try:
            view.board = board = view.find_board()
        except Refusal:
            if token.key.may_create(slug):
                raise
            board = None  # a player learns nothing of which other boards there are
        if not (board and (token.key.covers(board) or board.public)):
            raise Refusal(Code.FORBIDDEN, "The key that made this token does not cover this board.")
    elif not (view.operation.for_own_player and _are_one_player(token.user_id, view.kwargs["user_id"])):
        raise Refusal(Code.FORBIDDEN, NOT_WITH_A_TOKEN)


def _are_one_player(one: str, other: str) -> bool:
    merged = {} if one == other else merged_ids.among([one, other])
    return merged.get(one, one) == merged.get(other, other)


def require_board(access: KeyAccess, board: BoardRules) -> None:
    if not access.covers(board):
        raise outside_the_key(board.slug)


def outside_the_key(slug: str) -> Refusal:
    return Refusal(Code.FORBIDDEN, f"This key does not cover board {slug}.")


def require_scope(access: KeyAccess, scope: Scope) -> None:
    if not access.scope.includes(scope):
        raise Refusal(
            Code.FORBIDDEN,
            f"This needs a key of scope {scope.name.lower()}, not {access.scope.name.lower()}.",
        )


class PublicReadThrottle(BaseThrottle):
    """For reads without a key: by a token's player, or by address. It counts nobody while Redis is down."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if view.key_access:
            return True
        self._seconds = seconds_to_wait(request.META, view.token)
        return not self._seconds

    def wait(self) -> float:
        return self._seconds


def seconds_to_wait(environ: dict[str, Any], token: TokenAccess | None) -> int:
    """Counts a read without a key. 0 if it is allowed."""
    limit = settings.LEADERBOARD_PUBLIC_READS_PER_MINUTE
    if token:
        return rate_limit.wait_for_player(token.user_id, limit)
    address = environ.get("REMOTE_ADDR", "")
    if ":" in address and "." not in address:  # one IPv6 household has a whole /64
        address = str(ip_network(f"{address.partition('%')[0]}/64", strict=False))
    return rate_limit.wait_for_address(address, limit)
