"""Players' tokens. Each is its key's id, its player and its expiry, signed, so none is stored."""

from functools import lru_cache

from django.core.signing import BadSignature, Signer

from scores.queries.boards import catalog
from scores.rules.api.access import KeyAccess, TokenAccess
from scores.rules.api.refusals import Code, Refusal
from scores.rules.windows.times import Micros
from stores import clock

PREFIX = "lbt_"
"""No API key starts so."""


def make(key: KeyAccess, user_id: str, expires_at: Micros) -> str:
    if key.id is None:
        raise Refusal(Code.FORBIDDEN, "Only an API key can make a token, since revoking it ends the token.")
    return PREFIX + _signer().sign_object([key.id, user_id, expires_at])


def access(token: str) -> TokenAccess:
    try:
        key_id, user_id, expires_at = _contents(token)
    except BadSignature:
        raise Refusal(Code.UNAUTHENTICATED, "This token is not one that this service made.") from None
    if expires_at <= clock.now():
        raise Refusal(Code.UNAUTHENTICATED, "This token has expired.")
    if (key := catalog.key_with_id(key_id)) is None:
        raise Refusal(Code.UNAUTHENTICATED, "The key that made this token is revoked.")
    return TokenAccess(key, user_id)


@lru_cache(maxsize=20_000)  # checking a signature takes a tenth of a read
def _contents(token: str) -> tuple[str, str, Micros]:
    return tuple(_signer().unsign_object(token.removeprefix(PREFIX)))


def _signer() -> Signer:
    return Signer(salt="player token", sep=".")  # a bearer may hold no colon
