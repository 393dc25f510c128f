from typing import Any

from django.core.management.commands import migrate


class Command(migrate.Command):
    help = "Prepare a data folder, or upgrade one."

    def check(self, *args: Any, **kwargs: Any) -> None:
        """Django's checks would import every page, which takes longer than most migrations."""
