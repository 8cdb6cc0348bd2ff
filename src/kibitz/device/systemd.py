"""Tells systemd that kibitz is ready and still turning. Outside a service it does nothing."""

from __future__ import annotations

import logging
import math
import os
import socket
import time
from collections.abc import Mapping

from kibitz.referee.ports import Clock

log = logging.getLogger(__name__)

FEEDS_PER_TIMEOUT = 4  # so that a slow turn of the loop just before a feed does no harm


class Notifier:
    def __init__(self, environment: Mapping[str, str] = os.environ, clock: Clock = time.monotonic) -> None:
        address = environment.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address  # @ marks an abstract socket
        self.listening = bool(address)
        timeout_us = environment.get("WATCHDOG_USEC", "")
        self._period = int(timeout_us) / 1e6 / FEEDS_PER_TIMEOUT if timeout_us.isdecimal() else None
        self._clock = clock
        self._fed_at = -math.inf

    def ready(self) -> None:
        self._send(b"READY=1")

    def feed(self) -> None:
        """Call this from the loop that does the work, as often as it turns."""
        if self._period is not None and self._clock() - self._fed_at >= self._period:
            self._fed_at = self._clock()
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def _send(self, state: bytes) -> None:
        if not self.listening:
            return
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
                line.sendto(state, socket.MSG_DONTWAIT, self._address)
        except OSError as error:
            log.warning("systemd did not take %s: %s", state.decode(), error)
