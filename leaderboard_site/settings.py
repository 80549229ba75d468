"""Every setting comes from the environment; docs/configuration.md lists them."""

from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()
PACKAGE_DIR = Path(__file__).resolve().parent

DATA_DIR = Path(env.str("LEADERBOARD_DATA_DIR", "data")).resolve()
SECRET_KEY = env.str("SECRET_KEY", "to-be-generated")
DEBUG = False
ALLOWED_HOSTS = env.list("ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])
TRUSTED_PROXIES = env.list("TRUSTED_PROXIES", default=[])

LEADERBOARD_ACK = env.str("LEADERBOARD_ACK", "auto")
if LEADERBOARD_ACK not in ("auto", "journal", "ledger"):
    raise ImproperlyConfigured(f"LEADERBOARD_ACK is {LEADERBOARD_ACK!r}; use auto, journal or ledger.")
LEADERBOARD_JOURNAL_LIMIT = env.int("LEADERBOARD_JOURNAL_LIMIT", 1_000_000)
LEADERBOARD_PUBLIC_READS_PER_MINUTE = env.int("LEADERBOARD_PUBLIC_READS_PER_MINUTE", 600)

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "rest_framework",
    "leaderboard_site",
    "players",
    "scores",
]

# The API is served without any of these: see wsgi.py.
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "leaderboard_site.urls"
WSGI_APPLICATION = "leaderboard_site.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that no deployment needs collectstatic
USE_I18N = False
TIME_ZONE = "UTC"

# SQL

if env.str("DATABASE_URL", ""):
    ledger = env.db_url("DATABASE_URL")
else:
    ledger = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "ledger.sqlite3"}
if ledger["ENGINE"].endswith("sqlite3"):
    ledger_options = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=FAST;"
        "PRAGMA cache_size=-32000; PRAGMA journal_size_limit=67108864",
    }
elif ledger["ENGINE"].endswith("mysql"):
    ledger_options = {
        "charset": "utf8mb4",
        "sql_mode": "STRICT_TRANS_TABLES",
        "connect_timeout": 5,
        "read_timeout": 60,
        "write_timeout": 60,
    }
else:
    raise ImproperlyConfigured("DATABASE_URL must start with mysql://, or be unset for SQLite.")
ledger["OPTIONS"] = ledger_options | ledger.get("OPTIONS", {})
DATABASES = {"default": ledger | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Redis

PRIVATE_REDIS = not env.str("REDIS_URL", "")
REDIS_URL = env.str("REDIS_URL", "") or f"unix://{DATA_DIR / 'redis.sock'}"
CACHES = {
    "default": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "lb:cache",
        "OPTIONS": {
            "CLIENT_CLASS": "leaderboard_site.stores.redis_clients.CacheClient",
            "CONNECTION_FACTORY": "leaderboard_site.stores.redis_clients.ConnectionFactory",
            "SERIALIZER": "django_redis.serializers.json.JSONSerializer",
        },
    }
}

# Celery. The queue "persist" has a worker to itself, so that no long job holds up the ledger.

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or REDIS_URL.replace("unix://", "redis+socket://")
CELERY_TASK_DEFAULT_QUEUE = "jobs"
CELERY_TASK_QUEUES: dict[str, dict] = {"persist": {}, "jobs": {}}
CELERY_TASK_IGNORE_RESULT = True

REST_FRAMEWORK = {
    "UNAUTHENTICATED_USER": None,
}
