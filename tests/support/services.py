"""PostgreSQL, Redis and Chromium, started on loopback for the tests that ask for them."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.processes import eventually

IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def postgres():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("PostgreSQL is not installed")
    programs, port = Path(found).resolve().parent, free_port()
    quietly = {
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
        "user": "postgres" if IS_ROOT else None,
    }
    with tempfile.TemporaryDirectory() as folder:
        if IS_ROOT:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "postgres")
        create = [
            programs / "initdb",
            "-D",
            folder,
            "-U",
            "kataribe",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        subprocess.run([*create, "--locale", "C"], check=True, cwd=folder, **quietly)
        serve = [programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", folder]
        with subprocess.Popen(serve, cwd=folder, **quietly) as server:
            try:
                ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
                eventually(lambda: subprocess.run(ready).returncode == 0)
                yield f"postgres://kataribe@127.0.0.1:{port}"
            finally:
                server.send_signal(signal.SIGINT)


@pytest.fixture
def database_url(postgres):
    import psycopg

    name = f"test_{secrets.token_hex(4)}"
    with psycopg.connect(f"{postgres}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgres}/{name}"


@pytest.fixture
def redis_url(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        yield f"redis://127.0.0.1:{port}/0"
        server.terminate()


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own, and fails the test on any script or CSP error."""
    contexts, errors = [], []

    def open_page(phone=False, **options):
        screen = (
            {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True} if phone else {}
        )
        contexts.append(browser.new_context(**screen, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
