"""Calls a function of a test module in a process of its own. Its arguments and result travel as JSON."""

import inspect
import json
import os
import pkgutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def call_apart(function, *arguments, env=None, cwd=ROOT):
    """Django is set up there only if `env` names its settings."""
    module = ".".join(Path(inspect.getfile(function)).resolve().relative_to(ROOT).with_suffix("").parts)
    target = f"{module}:{function.__name__}"
    env = env or {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    result = subprocess.run(
        [sys.executable, "-m", __name__, target, json.dumps(arguments, default=str)],
        env=env | {"PYTHONPATH": str(ROOT)},
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def main(target, arguments):
    if "DJANGO_SETTINGS_MODULE" in os.environ:
        import django

        django.setup()
    with redirect_stdout(sys.stderr):
        result = pkgutil.resolve_name(target)(*json.loads(arguments))
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
