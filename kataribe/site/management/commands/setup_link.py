from typing import Any

from django.core.management.base import CommandError
from django.urls import reverse

from kataribe.core.accounts import users
from kataribe.core.commands import KataribeCommand
from kataribe.core.web import addresses


class Command(KataribeCommand):
    help = "Print the link that creates the first admin. `serve` prints it by itself; gunicorn does not."

    def handle(self, **options: Any) -> None:
        token = users.setup_token()
        if token is None:
            raise CommandError("There is an admin already. `kataribe changepassword NAME` sets a password.")
        self.stdout.write(addresses.absolute(reverse("setup", args=[token])))
