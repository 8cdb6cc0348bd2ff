"""The app under waitress, which takes in a request's whole body before the app sees its first line."""

from __future__ import annotations

import socket
from copy import copy
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer
from werkzeug.http import parse_cookie

from kibitz.inputs import MEGABYTE, os_cause
from kibitz.rules.message import Refusal
from kibitz.scorebook.backup import MAX_BACKUP_BYTES
from kibitz.vision.edition import MAX_EDITION_BYTES
from kibitz.web.app import API, create_app
from kibitz.web.guards import COOKIE, phone_of
from kibitz.web.limits import MAX_CONNECTIONS, STALLED_S, THREADS
from kibitz.web.services import Services

# Up to here the app refuses a body, with its reason. Beyond, the connection is cut at the request's head.
LARGEST_BODY = MAX_EDITION_BYTES + 16 * MEGABYTE
# An answer is made no faster than the phone takes it, and waits in memory: waitress would spill it to the disk.
WAITING_BYTES, SPILL_BYTES = MEGABYTE, 2 * LARGEST_BODY


class _RoomyServer(TcpWSGIServer):
    """At its limit, waitress would accept nobody until idle connections time out, two minutes later."""

    active_channels: dict[int, HTTPChannel]  # type: ignore[assignment]  # its stubs have this wrong

    def handle_accept(self) -> None:
        super().handle_accept()
        if len(self.active_channels) > MAX_CONNECTIONS:
            idle = [channel for channel in self.active_channels.values() if not channel.requests]
            if idle:
                min(idle, key=lambda channel: channel.last_activity).handle_close()

    def set_socket_options(self, conn: Any) -> None:
        super().set_socket_options(conn)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux has it
            conn.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * STALLED_S)


def listen(services: Services, host: str, port: int) -> TcpWSGIServer:
    class Parser(HTTPRequestParser):
        path: str

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            token = parse_cookie(self.headers.get("COOKIE")).get(COOKIE)
            if self.path == f"{API}/restore" and token and services.admissions.admitted(phone_of(token)):
                self.adj = copy(self.adj)
                self.adj.max_request_body_size = MAX_BACKUP_BYTES

    class Channel(HTTPChannel):
        parser_class = Parser

    class Server(_RoomyServer):
        channel_class = Channel

    try:
        return Server(
            create_app(services),
            host=host,
            port=port,
            threads=THREADS,
            max_request_body_size=LARGEST_BODY,
            connection_limit=2 * MAX_CONNECTIONS,
            outbuf_high_watermark=WAITING_BYTES,
            outbuf_overflow=SPILL_BYTES,
        )
    except (OSError, ValueError) as error:
        raise Refusal("cannot_listen", host=host, port=port, cause=os_cause(error)) from error
