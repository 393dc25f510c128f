"""Settings, from the environment. docs/running.md lists the variables."""

import sqlite3
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.functional import lazy

from kataribe.site.configuration import environment, generics, home, secret, sqlite

generics.allow_subscripts()

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries templates, static files and translations inside the package.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

KATARIBE_HOME = home.made()
KATARIBE_URL = environment.origin("KATARIBE_URL")
KATARIBE_LEASE_SECONDS = environment.number("KATARIBE_LEASE_SECONDS", float, 300, least=0.001)
KATARIBE_JOB_STALE_SECONDS = environment.number("KATARIBE_JOB_STALE_SECONDS", float, 45, least=0.001)
# Kataribe speaks no TLS itself, so an https address means a proxy.
KATARIBE_PROXIES = environment.number("KATARIBE_PROXIES", int, int(KATARIBE_URL.startswith("https:")), 0, 9)
KATARIBE_PROXIES_STATED = bool(environment.text("KATARIBE_PROXIES"))
KATARIBE_MAX_UPLOAD_BYTES = environment.number("KATARIBE_MAX_UPLOAD_MB", int, 1024) * 2**20
KATARIBE_REQUESTS_A_MINUTE = environment.number("KATARIBE_REQUESTS_A_MINUTE", int, 20_000)
KATARIBE_SECRET_KEY = environment.text("KATARIBE_SECRET_KEY")
KATARIBE_PROLIFIC_KEYS_URL = (
    environment.url("KATARIBE_PROLIFIC_KEYS_URL", ["http", "https"], "https://example.org/jwks.json")
    or "https://api.prolific.com/.well-known/study/jwks.json"
)
REDIS_URL = environment.url("REDIS_URL", ["redis", "rediss"], "redis://:PASSWORD@HOST:6379/0")
_LOG_LEVEL = environment.choice(
    "KATARIBE_LOG_LEVEL", ["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"], "WARNING"
)

DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
_public = urlsplit(KATARIBE_URL)
if _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
    CSRF_TRUSTED_ORIGINS = [KATARIBE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
if SESSION_COOKIE_SECURE:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    # Browsers' preload lists take only a year or more, so the default commits nobody.
    SECURE_HSTS_SECONDS = environment.number("KATARIBE_HSTS_DAYS", int, 30, least=0) * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

_database = environment.database("DATABASE_URL") or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": KATARIBE_HOME / "kataribe.sqlite3",
}
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = sqlite.options(sqlite3.sqlite_version_info)
    SECRET_KEY = KATARIBE_SECRET_KEY or secret.local(KATARIBE_HOME)
else:
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
    SECRET_KEY = KATARIBE_SECRET_KEY or lazy(secret.shared, str)(KATARIBE_HOME)
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "kataribe.site",
    "kataribe.core",
    "crowd",
    "annotation",
    "motifs",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
]
MIDDLEWARE = [
    "kataribe.core.web.addresses.AssumeHttpsMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "kataribe.core.web.localisation.TimeZoneMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "kataribe.core.web.limits.LimitMiddleware",
    "kataribe.core.accounts.access.RoleMiddleware",
    "kataribe.core.audit.AuditMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "kataribe.core.web.sent_forms.SendOnceMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "kataribe.site.urls"
WSGI_APPLICATION = "kataribe.site.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "crowd.pages.work.simulation",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "kataribe.core.web.filters",
            ],
        },
    }
]
FORM_RENDERER = "kataribe.core.web.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20  # The longest tale and its translation, escaped.

AUTH_USER_MODEL = "core.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By name and address together, so that a stranger cannot lock an admin out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_CLIENT_IP_CALLABLE = "kataribe.core.web.limits.signing_in_from"
AXES_USERNAME_CALLABLE = "kataribe.core.web.limits.signing_in_as"
AXES_LOCKOUT_CALLABLE = "kataribe.core.web.limits.locked_out"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
CAMPAIGN_URL = "campaign"  # The crowd links to a campaign's dashboard, which the annotation app serves.
QUESTION_KEY_FIELD = "feature"  # What the worker API calls a question's key.
LOGIN_REDIRECT_URL = "overview"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ja", "日本語")]
LOCALE_PATHS = [home.compiled_locale(ASSETS / "locale", KATARIBE_HOME)]
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "kataribe.core.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": [
        "kataribe.core.accounts.access.HasRole",
        "kataribe.core.api.schema.KnownFieldsOnly",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "kataribe.core.api.common.handle_exception",
    "PAGE_SIZE": 100,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Kataribe",
    "VERSION": "1",
    "DESCRIPTION": "A field or query parameter that a route does not list is refused with status 400.",
    "SERVE_PERMISSIONS": REST_FRAMEWORK["DEFAULT_PERMISSION_CLASSES"],
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "kataribe.core.api.schema.close_requests",
    ],
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "CaseEnum": "annotation.models.Case",
        "ModelEnum": "annotation.models.Method",
        "JobStateEnum": "kataribe.core.models.Job.State",
        "RuleActionEnum": "crowd.models.Terms.Action",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s [%(process)d] %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": _LOG_LEVEL},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
