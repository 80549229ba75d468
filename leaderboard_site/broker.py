"""Celery spells a Redis URL differently from redis-py."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured

ONE_SERVER = ("redis", "rediss", "unix")
MANY_SERVERS = ("redis+cluster", "rediss+cluster", "redis+sentinel", "rediss+sentinel")


def broker_url(redis_url: str, given_broker_url: str) -> str:
    scheme = redis_url.partition("://")[0]
    if scheme not in ONE_SERVER + MANY_SERVERS:
        raise ImproperlyConfigured(
            "REDIS_URL must start with redis://, rediss://, unix://, redis+cluster:// or redis+sentinel://."
        )
    if scheme in MANY_SERVERS and not given_broker_url:
        raise ImproperlyConfigured(
            f"With a {scheme}:// REDIS_URL, set CELERY_BROKER_URL as well, to a plain Redis such as "
            "redis://broker:6379/0. It needs no durability."
        )
    return _for_celery(given_broker_url or redis_url)


def _for_celery(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ONE_SERVER:
        return url
    query = dict(parse_qsl(parts.query))
    options = {name: value for name, value in query.items() if name.startswith("ssl_")}
    scheme, path = parts.scheme, parts.path
    if scheme == "unix":
        scheme, options = "redis+socket", {"virtual_host": query.get("db", "0")}
    elif "db" in query:
        path = f"/{query['db']}"
    if scheme == "rediss":
        options.setdefault("ssl_cert_reqs", "required")  # Celery would otherwise accept any certificate
    return f"{scheme}://{parts.netloc}{path}?{urlencode(options)}".removesuffix("?")
