"""The `kataribe` command, which is also `manage.py`."""

import os
import sys

from kataribe.site.home import data_folder


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "kataribe.site.settings"
    if sys.argv[1:2] == ["start"] and "--demo" in sys.argv:
        # Decided before settings load, so that simulated answers cannot reach real data.
        os.environ["KATARIBE_HOME"] = str(data_folder() / "demo")
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)

    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
