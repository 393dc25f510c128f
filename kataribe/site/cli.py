"""The `kataribe` command, which is also `manage.py`."""

import os
import sys
from importlib import import_module

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

from kataribe import __version__
from kataribe.site.configuration.home import data_folder

_APPS = ("kataribe.site", "crowd", "annotation", "motifs")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "kataribe.site.settings"
    if sys.argv[1:2] == ["start"] and "--demo" in sys.argv:
        # Decided before settings load, so that simulated answers cannot reach real data.
        os.environ["KATARIBE_HOME"] = str(data_folder() / "demo")
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)

    if sys.argv[1:] in (["--version"], ["version"]):
        print(__version__)
        return
    try:
        # Django would hide a bad setting until something else fails on it.
        import_module(os.environ["DJANGO_SETTINGS_MODULE"])
        if sys.argv[1:] in ([], ["--help"], ["-h"]):
            _list_commands()
        else:
            execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database failed: {error}")


def _list_commands() -> None:
    """Print Kataribe's commands. Django's list, which `help` prints, buries them among its own."""
    django.setup()
    print("Usage: kataribe COMMAND [--help]\n")
    for name, app in sorted(get_commands().items()):
        if app in _APPS and name != "makemessages":
            print(f"  {name:<19} {load_command_class(app, name).help.partition('. ')[0].rstrip('.')}.")
