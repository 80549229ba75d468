"""Every setting comes from the environment; docs/configuration.md lists them."""

import os
from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured

from leaderboard_site import broker, database_url, logs, provider_settings
from stores import data_folder

env = environ.Env()
PACKAGE_DIR = Path(__file__).resolve().parent


def _count(name: str, default: int, least: int = 1) -> int:
    text = env.str(name, "") or str(default)
    if not text.isdecimal() or int(text) < least:
        raise ImproperlyConfigured(f"{name} is {text!r}; use a whole number from {least} up.")
    return int(text)


def _networks(name: str) -> list[str]:
    try:
        return [str(ip_network(entry, strict=False)) for entry in env.str(name, "").replace(",", " ").split()]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name}: {error}.") from None


DATA_DIR = Path(os.environ.get("LEADERBOARD_DATA_DIR") or "data").expanduser().resolve()
# Not through `env`, which would take a key that starts with $ for the name of another variable.
SECRET_KEY = os.environ.get("SECRET_KEY") or data_folder.generated_token(DATA_DIR, "secret_key")
DEBUG = False
LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = env.str("ALLOWED_HOSTS", "").replace(",", " ").split() or LOOPBACK_HOSTS
TRUSTED_PROXIES = _networks("TRUSTED_PROXIES")
LEADERBOARD_WEB_THREADS = _count("LEADERBOARD_WEB_THREADS", 12)

# A proxy in front is taken to serve TLS. Only staff are redirected: health checks come over plain HTTP.
HTTPS = env.bool("LEADERBOARD_HTTPS", bool(TRUSTED_PROXIES))
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_REDIRECT_EXEMPT = [r"^(?!admin/)"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
# HSTS for subdomains, and preloading it, bind other sites. That is for the domain's owner to choose.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {"format": "%(asctime)s %(levelname)s %(message)s", "datefmt": "%Y-%m-%dT%H:%M:%SZ"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "celery.worker.consumer.consumer": {"level": "ERROR"},  # ticks.py reports a lost broker
        "kombu.transport.virtual.base": {"filters": [logs.is_not_requeuing]},
        "redis": {"level": "CRITICAL"},  # the breaker reports a lost Redis
        "django.request": {"filters": [logs.is_crash]},
        "django.security.DisallowedHost": {"filters": [logs.without_traceback]},
        "django.security.RequestDataTooBig": {"filters": [logs.without_traceback]},
        **{app: {"level": "INFO"} for app in ("leaderboard_site", "players", "scores", "stores")},
    },
}
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

LEADERBOARD_ACK = env.str("LEADERBOARD_ACK", "auto")
if LEADERBOARD_ACK not in ("auto", "journal", "ledger"):
    raise ImproperlyConfigured(f"LEADERBOARD_ACK is {LEADERBOARD_ACK!r}; use auto, journal or ledger.")
LEADERBOARD_JOURNAL_LIMIT = _count("LEADERBOARD_JOURNAL_LIMIT", 1_000_000)
LEADERBOARD_PUBLIC_READS_PER_MINUTE = _count("LEADERBOARD_PUBLIC_READS_PER_MINUTE", 600)
LEADERBOARD_WEBHOOK_ALLOW = _networks("LEADERBOARD_WEBHOOK_ALLOW")

INSTALLED_APPS = [
    "unfold",
    "django.contrib.admin.apps.SimpleAdminConfig",  # urls.py loads the console, which workers do not need
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "rest_framework",
    "drf_spectacular_sidecar",
    "leaderboard_site",
    "players",
    "scores",
]

# For speed the API skips all middleware, unless this is set: see wsgi.py.
LEADERBOARD_API_MIDDLEWARE = env.bool("LEADERBOARD_API_MIDDLEWARE", False)
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "scores.api.middleware.ApiMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "scores.admin.layout.ConsoleMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "scores.api.middleware.CommonMiddlewareExceptForApi",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "leaderboard_site.urls"
WSGI_APPLICATION = "leaderboard_site.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE_DIR / "templates", PACKAGE_DIR.parent / "templates"],  # installed; in a checkout
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["scores.admin.shared.template_tags"],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that no deployment needs collectstatic
USE_I18N = False
TIME_ZONE = "UTC"

# The staff console. Sessions and lock-outs are in SQL, so staff can log in while Redis is down.

LOGIN_REDIRECT_URL = "admin:index"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
LEADERBOARD_UPLOAD_BYTES = _count("LEADERBOARD_UPLOAD_MB", 64) * 1024 * 1024
FILE_UPLOAD_HANDLERS = ["leaderboard_site.upload_limit.BoundedUploadHandler"]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "scores.admin.sign_in.backends.SecondFactorBackend",
    "scores.admin.sign_in.backends.SingleSignOnBackend",
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # so that nobody can lock a colleague out
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False  # or even the right password would restart it
AXES_LOCKOUT_TEMPLATE = "console/locked_out.html"
AXES_SENSITIVE_PARAMETERS = ["username", "next", "code", "state"]  # the next address may name a player
AXES_ENABLE_ADMIN = AXES_VERBOSE = False
AXES_DISABLE_ACCESS_LOG = True  # the audit log has each login

LEADERBOARD_REQUIRE_SECOND_FACTOR = env.bool("LEADERBOARD_REQUIRE_SECOND_FACTOR", False)
OTP_TOTP_ISSUER = "Leaderboard"
# The seconds to wait after a wrong code, doubled by each further one. It stops guesses from many addresses.
OTP_TOTP_THROTTLE_FACTOR = 0.01
OTP_STATIC_THROTTLE_FACTOR = 0  # recovery codes are too long to guess

OIDC_ISSUER = env.str("OIDC_ISSUER", "")
OIDC_RP_CLIENT_ID = env.str("OIDC_CLIENT_ID", "")
OIDC_RP_CLIENT_SECRET = os.environ.get("OIDC_CLIENT_SECRET", "")  # as for SECRET_KEY
OIDC_RP_SCOPES = env.str("OIDC_SCOPES", "") or "openid email profile"
OIDC_ROLES_CLAIM = env.str("OIDC_ROLES_CLAIM", "") or "groups"
OIDC_ROLES = provider_settings.roles(env.str("OIDC_ROLES", ""))
provider_settings.check(
    OIDC_ISSUER=OIDC_ISSUER,
    OIDC_CLIENT_ID=OIDC_RP_CLIENT_ID,
    OIDC_CLIENT_SECRET=OIDC_RP_CLIENT_SECRET,
    OIDC_ROLES=OIDC_ROLES,
)
OIDC_AUTHENTICATION_CALLBACK_URL = "sign_in:sso_callback"
OIDC_USE_PKCE = True
OIDC_TIMEOUT = 5

UNFOLD = {
    "SITE_TITLE": "Leaderboard",
    "SITE_HEADER": "Leaderboard",
    "SITE_SYMBOL": "leaderboard",
    "SITE_FAVICONS": [{"rel": "icon", "href": f"{STATIC_URL}console/icon.svg"}],
    "STYLES": [f"{STATIC_URL}console/console.css"],
    "SCRIPTS": [f"{STATIC_URL}console/console.js"],
    "COLORS": {
        "primary": {
            str(weight): f"oklch({lightness}% {chroma} 277)"
            for weight, lightness, chroma in zip(
                (50, 100, 200, 300, 400, 500, 600, 700, 800, 900, 950),
                (96, 93, 87, 79, 70, 59, 51, 46, 40, 36, 26),
                (0.02, 0.03, 0.06, 0.11, 0.16, 0.21, 0.24, 0.22, 0.18, 0.14, 0.09),
                strict=True,
            )
        }
    },
    "DASHBOARD_CALLBACK": "scores.admin.overview.views.dashboard",
    "GLOBAL_CALLBACK": "scores.admin.layout.alarms",
    "SIDEBAR": {"navigation": "scores.admin.layout.sidebar"},
}

# SQL

DATABASES = {"default": database_url.database_settings(env.str("DATABASE_URL", ""), DATA_DIR)}
LEADERBOARD_SQL_CONNECTIONS = _count("LEADERBOARD_SQL_CONNECTIONS", 6, least=2)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Redis

PRIVATE_REDIS = not env.str("REDIS_URL", "")
REDIS_URL = env.str("REDIS_URL", "") or f"unix://{data_folder.redis_socket(DATA_DIR)}"
CACHES = {
    "default": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "lb:cache",
        "OPTIONS": {
            "CLIENT_CLASS": "stores.redis_clients.CacheClient",
            "CONNECTION_FACTORY": "stores.redis_clients.ConnectionFactory",
            "SERIALIZER": "django_redis.serializers.json.JSONSerializer",
            "SOCKET_TIMEOUT": 1,
            "SOCKET_CONNECT_TIMEOUT": 1,
        },
    }
}

# Celery. The queue "persist" has a worker to itself, so that no long piece of work holds up the ledger.

CELERY_BROKER_URL = broker.broker_url(REDIS_URL, env.str("CELERY_BROKER_URL", ""))
# Celery would prefer the variable, in its raw spelling, to the setting above, but not to these.
CELERY_BROKER_READ_URL = CELERY_BROKER_WRITE_URL = CELERY_BROKER_URL
CELERY_TASK_DEFAULT_QUEUE = "jobs"
CELERY_TASK_QUEUES: dict[str, dict] = {"persist": {}, "jobs": {}}
CELERY_TASK_IGNORE_RESULT = True
CELERY_BEAT_SCHEDULE = {
    queue: {"task": "scores.tasks.tick", "args": [queue], "schedule": seconds, "options": {"queue": queue}}
    for queue, seconds in (("persist", 0.5), ("jobs", 1))
}
CELERY_BEAT_SCHEDULER = "scores.background.ticks:Scheduler"
CELERY_WORKER_CONSUMER = "scores.background.ticks:Consumer"
CELERY_WORKER_PREFETCH_MULTIPLIER = 32  # a thread pool that hits its prefetch limit idles for a second
CELERY_TASK_PUBLISH_RETRY = False  # the next tick sends it again
# No task is acknowledged late, but Celery warns unless this is set.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_BROKER_CHANNEL_ERROR_RETRY = True  # or a worker would exit when its Redis becomes a replica
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_timeout": 5,
    "socket_connect_timeout": 2,
    "max_retries": 0,
    "ack_emulation": False,  # a lost message needs no redelivery either
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["scores.api.access.BearerKey"],
    "DEFAULT_PERMISSION_CLASSES": [],  # besides HasScope, which ApiView names so that no setting drops it
    "DEFAULT_THROTTLE_CLASSES": ["scores.api.access.PublicReadThrottle"],
    "EXCEPTION_HANDLER": "scores.api.responses.exception_handler",
    "UNAUTHENTICATED_USER": None,
    "DEFAULT_SCHEMA_CLASS": "scores.api.reference.schema.OperationSchema",
}
SPECTACULAR_SETTINGS = {
    "OAS_VERSION": "3.1.0",
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "COMPONENT_SPLIT_PATCH": False,
    "POSTPROCESSING_HOOKS": [],
}
