import signal
import sys
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser
from django.core.servers.basehttp import get_internal_wsgi_application
from django.urls import reverse

from kataribe.core.accounts import users
from kataribe.core.commands import KataribeCommand
from kataribe.core.web import addresses
from kataribe.site.processes import supervisor, web_server


class Command(KataribeCommand):
    help = "Serve the web app, with job workers beside it."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="port to listen on (8000)")

    def prepare(self, **options: Any) -> None:
        call_command("migrate", verbosity=0)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        scheme = "https" if settings.SESSION_COOKIE_SECURE else "http"
        application = get_internal_wsgi_application()
        try:
            server = web_server.create(application, host, port, scheme)
        except (OSError, ValueError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try another --port.") from error
        self.prepare(**options)
        everywhere = host in ("0.0.0.0", "::")
        name = "127.0.0.1" if everywhere else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        addresses.remember(f"http://{name}:{server.effective_port}")
        supervisor.start()

        self.stdout.write(f"Data folder: {settings.KATARIBE_HOME}")
        if everywhere and not settings.KATARIBE_URL:
            self.stdout.write("Other machines are refused until KATARIBE_URL holds the address they use.")
        self.stdout.write(f"Kataribe is at {addresses.absolute('/')}")
        if token := users.setup_token():
            link = addresses.absolute(reverse("setup", args=[token]))
            self.stdout.write(f"Create the first admin (the link works once): {link}")
        self.stdout.flush()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        server.run()
