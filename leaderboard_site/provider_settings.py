"""Checks the variables of single sign-on."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


def roles(text: str) -> list[tuple[str, str]]:
    """Pairs of a value of the provider's claim and the role that it gives."""
    pairs = [entry.rpartition("=") for entry in text.split(",") if entry.strip()]
    if not all(value.strip() and role.strip() for value, _, role in pairs):
        raise ImproperlyConfigured(f"OIDC_ROLES is {text!r}; write it like ops=superuser,support=Viewers.")
    return [(value.strip(), role.strip()) for value, _, role in pairs]


def check(**variables: object) -> None:
    missing = [name for name, value in variables.items() if not value]
    if len(missing) == len(variables):
        return
    if missing:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    issuer = urlsplit(str(variables["OIDC_ISSUER"]))
    is_loopback = issuer.hostname in ("localhost", "127.0.0.1", "::1")
    if issuer.scheme != "https" and not (issuer.scheme == "http" and is_loopback):
        raise ImproperlyConfigured(f"OIDC_ISSUER is {issuer.geturl()!r}; use an address with https://.")
