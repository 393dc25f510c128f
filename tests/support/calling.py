"""Runs a command, or a function of a test module, in a process of its own.

The process is forked from one that has imported the libraries and nothing of Kataribe. Importing them anew
would take two thirds of a command's time.
"""

import inspect
import io
import json
import multiprocessing
import os
import pkgutil
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_LIBRARIES = """
    django.core.management.base django.db.backends.sqlite3.base django.db.migrations.executor django.shortcuts
    django.template.defaulttags django.test django.views.generic psycopg pytest requests scipy.sparse
    scipy.special tqdm
"""


def call_apart(function, *arguments, env=None, cwd=ROOT, fresh=False):
    """Django is set up there only if `env` names its settings. A `fresh` process has imported nothing."""
    module = ".".join(Path(inspect.getfile(function)).resolve().relative_to(ROOT).with_suffix("").parts)
    env = env or {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    context = multiprocessing.get_context("forkserver" if _CAN_FORK and not fresh else "spawn")
    if context.get_start_method() == "forkserver":
        context.set_forkserver_preload([__name__, *_LIBRARIES.split()])
    with ProcessPoolExecutor(1, context) as pool:
        call = pool.submit(
            _call, f"{module}:{function.__name__}", json.dumps(arguments, default=str), env, cwd
        )
        try:
            return json.loads(call.result(timeout=300))
        except TimeoutError:
            for process in multiprocessing.active_children():
                process.kill()
            raise


def _call(target, arguments, env, cwd):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.path.insert(0, str(ROOT))
    if "DJANGO_SETTINGS_MODULE" in env:
        import django

        django.setup()
    return json.dumps(pkgutil.resolve_name(target)(*json.loads(arguments)))


def run_command(*arguments):
    """Runs `kataribe` with these arguments, and returns what it printed."""
    from kataribe.site.cli import main

    sys.argv = ["kataribe", *arguments]
    with redirect_stdout(output := io.StringIO()), redirect_stderr(errors := io.StringIO()):
        try:
            main()
        except SystemExit as ending:
            assert not ending.code, f"{ending.code}: {errors.getvalue()}"
    return output.getvalue()
