"""PostgreSQL, Redis and Chromium, started on loopback for the tests that ask for them."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.support.processes import eventually

IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Service:
    """A server that a test may stop and start again at the same address."""

    def __init__(self, url, command, is_ready, halt, **options):
        self.url, self.command, self.is_ready, self.halt, self.options = url, command, is_ready, halt, options
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, **_QUIET, **self.options)
        eventually(self.is_ready)

    def stop(self):
        """As in a crash: nothing is saved on the way out."""
        self.process.send_signal(self.halt)
        self.process.wait()


def succeeds(*command):
    return lambda: subprocess.run(command, **_QUIET).returncode == 0


@pytest.fixture(scope="session")
def postgres_server():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("PostgreSQL is not installed")
    programs, port = Path(found).resolve().parent, str(free_port())
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder, "user": "postgres" if IS_ROOT else None}
        if IS_ROOT:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "postgres")
        create = [programs / "initdb", "-D", folder, "-U", "kataribe", "-A", "trust", "-E", "UTF8"]
        subprocess.run([*create, "--no-sync", "--locale", "C"], check=True, **_QUIET, **options)
        server = Service(
            f"postgres://kataribe@127.0.0.1:{port}",
            # Processes are killed here, never the machine, so what the system holds is safe.
            [programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"],
            succeeds(programs / "pg_isready", "-h", "127.0.0.1", "-p", port),
            signal.SIGQUIT,
            **options,
        )
        yield server
        server.stop()


@pytest.fixture(scope="session")
def postgres(postgres_server):
    return postgres_server.url


def create_database(server, template="template1"):
    import psycopg

    name = f"test_{secrets.token_hex(4)}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template.rpartition('/')[2]}")
    return f"{server}/{name}"


@pytest.fixture(scope="session")
def new_database(postgres):
    return partial(create_database, postgres)


@pytest.fixture
def database_url(new_database):
    return new_database()


@pytest.fixture
def redis_server(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    port = str(free_port())
    server = Service(
        f"redis://127.0.0.1:{port}/0",
        ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""],
        succeeds("redis-cli", "-h", "127.0.0.1", "-p", port, "ping"),
        signal.SIGKILL,
        cwd=tmp_path,
    )
    yield server
    server.stop()


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url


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


@pytest.fixture(scope="module")
def loopback():
    """Starts a server whose `reply(path, body)` gives a status and bytes, and returns its address."""
    servers = []

    def start(reply):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, data = reply(self.path, self.rfile.read(int(self.headers["Content-Length"] or 0)))
                self.send_response(status)
                self.end_headers()
                self.wfile.write(data)

            do_POST = do_GET

            def log_message(self, *arguments):
                pass

        servers.append(HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.02], daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def chat_reply(path, body):
    """A chat server's reply, in which every feature increases and every passage is the same."""
    form = json.loads(body).get("response_format")
    keys = form["json_schema"]["schema"]["required"] if form else ()
    content = json.dumps(dict.fromkeys(keys, "increase")) if form else "Once upon a time."
    return 200, json.dumps({"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}).encode()
