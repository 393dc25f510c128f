import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.motifs.helpers import BEAR, CONTENTS, INDEX, ROPE, Reviewer, add_tales


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No test downloads a model, or asks the index's real source."""
    monkeypatch.setenv("KATARIBE_ENGLISH_MODEL", "none")
    monkeypatch.setenv("KATARIBE_MULTILINGUAL_MODEL", "none")
    monkeypatch.setenv("KATARIBE_TMI_URL", (tmp_path / "no-index").as_uri())
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def indexed(app):
    app.run("import_tmi", app.file(INDEX, ".txt"), app.file(CONTENTS, ".txt"))
    return app


@pytest.fixture
def stocked(indexed):
    add_tales(indexed, {"id": "rope", "text": ROPE}, {"id": "bear", "text": BEAR})
    return indexed


@pytest.fixture
def first(db):
    return Reviewer("first")


@pytest.fixture
def second(db):
    return Reviewer("second")


@pytest.fixture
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
