"""The web server of `kataribe serve`: waitress, guarded against large bodies and idle connections."""

import logging
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from io import BytesIO
from time import monotonic
from typing import Any

from django.contrib.auth import get_user
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.handlers.wsgi import WSGIRequest
from django.db import close_old_connections
from django.http import HttpResponse
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher

from kataribe.core.web import limits

logger = logging.getLogger(__name__)

MOST_CONNECTIONS = 1000
_OTHER_FILES = 64  # The database, logs, models and the listening sockets.
_GRACE_SECONDS = 0.5  # A new connection has this long to send its request before it can lose its place.
_DRAIN_SECONDS = 30
_KEEP_ALIVE_SECONDS = 130  # Caddy reuses a connection for two minutes.


class Parser(HTTPRequestParser):  # type: ignore[misc]
    """waitress stores a whole body before Django sees it, so a body that Django would refuse is cut off here.

    The request goes on without its body, and Django words the refusal from the length.
    """

    completed: bool
    largest_body: int | None = None
    cut_off = False

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        size = max(self.content_length, self.body_bytes_received)
        if self.completed or size <= limits.VISITOR_BYTES:
            return consumed
        if self.largest_body is None:
            self.largest_body = _largest_body(self.headers)
        if size <= self.largest_body:
            return consumed
        self.close()
        self.headers.update(CONTENT_LENGTH=str(size), CONNECTION="close")
        self.body_rcv, self.expect_continue = None, False
        self.completed = self.cut_off = True
        return len(data)


def _largest_body(headers: dict[str, str]) -> int:
    environ = {f"HTTP_{name}": value for name, value in headers.items()}
    environ.update(REQUEST_METHOD="POST", CONTENT_TYPE=headers.get("CONTENT_TYPE", ""))
    try:
        request = WSGIRequest({**environ, "wsgi.input": BytesIO()})
        SessionMiddleware(lambda _: HttpResponse()).process_request(request)
        request.user = get_user(request)
        return limits.largest_body(request)[0]
    except Exception:  # An error in this thread would drop the connection with no reply.
        logger.exception("Could not tell who sends a large request")
        return limits.VISITOR_BYTES
    finally:
        close_old_connections()


class Channel(HTTPChannel):  # type: ignore[misc]
    parser_class = Parser
    cut_off = False
    drains_until = 0.0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.waiting_since = monotonic()
        super().__init__(*args, **kwargs)

    def received(self, data: bytes) -> bool:
        if self.drains_until:
            self.will_close = monotonic() > self.drains_until
            return False
        return bool(super().received(data))

    def service(self) -> None:
        self.cut_off = self.requests[0].cut_off
        super().service()
        self.waiting_since = monotonic()

    def handle_close(self) -> None:
        """Closing on unread data resets the connection and loses the refusal, so the rest is read first."""
        if self.cut_off and not self.drains_until:
            self.drains_until, self.will_close = monotonic() + _DRAIN_SECONDS, False
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
        else:
            super().handle_close()

    def is_dispensable(self, since: float) -> bool:
        """Return whether it has kept the server waiting since then, and carries no signed-in upload."""
        uploading = self.request is not None and self.request.largest_body
        return self.waiting_since < since and not self.requests and not uploading


class Server(TcpWSGIServer):  # type: ignore[misc]
    """When it is full, a new connection replaces the one that has been idle or slow for longest."""

    channel_class = Channel

    def dispensable(self) -> Iterator[Channel]:
        since = monotonic() - _GRACE_SECONDS
        return (
            each for each in self._map.values() if isinstance(each, Channel) and each.is_dispensable(since)
        )

    def is_full(self) -> bool:
        return len(self._map) >= _room_for_connections()

    def readable(self) -> bool:
        return bool(super().readable()) and (not self.is_full() or any(self.dispensable()))

    def handle_accept(self) -> None:
        full = self.is_full()
        super().handle_accept()
        if full and (waiting := list(self.dispensable())):
            # A download under way goes last.
            channel = min(waiting, key=lambda each: (each.total_outbufs_len > 0, each.waiting_since))
            channel.cut_off = False
            channel.handle_close()


def create(application: Callable[..., Any], host: str, port: int, url_scheme: str) -> Server:
    """Listen on every address of the host. Running the server that is returned runs them all."""
    adjustments = Adjustments(
        host=host,
        port=port,
        connection_limit=sys.maxsize,  # The server sets the limit.
        channel_timeout=_KEEP_ALIVE_SECONDS,
        asyncore_use_poll=True,
        recv_bytes=2**16,
        max_request_header_size=2**16,
        max_request_body_size=sys.maxsize,  # The parser sets each sender's limit.
        clear_untrusted_proxy_headers=False,  # KATARIBE_PROXIES says how far to trust them.
        url_scheme=url_scheme,
    )
    threads = ThreadedTaskDispatcher()
    threads.set_thread_count(8)
    sockets: dict[int, Any] = {}
    servers = [
        Server(application, sockets, dispatcher=threads, adj=adjustments, sockinfo=address)
        for address in adjustments.listen
    ]
    return servers[0]


@cache
def _room_for_connections() -> int:
    """Return how many connections fit, after raising the limit on open files, which is 256 on macOS.

    Each connection may hold a file as well.
    """
    if sys.platform == "win32":
        return 500  # Its select() takes 512 sockets.
    import resource

    wanted = 2 * MOST_CONNECTIONS + _OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return max(8, (allowed - _OTHER_FILES) // 2)
