"""All of kibitz on a scratch folder, with a camera that the benchmark feeds and pages that it holds open."""

from __future__ import annotations

import http.client
import queue
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from kibitz.cli.wiring import Devices, open_services
from kibitz.device.settings import Settings
from kibitz.referee.commands.order import parse_order
from kibitz.referee.events import Tick
from kibitz.referee.ports import CameraFault, Clock, Frame, Panel
from kibitz.rules.message import Json, say
from kibitz.vision.photo import Image
from kibitz.web.server import listen
from kibitz.web.services import Services

LOOPBACK = "127.0.0.1"
POLL_S = 0.001


class FedCamera:
    def __init__(self) -> None:
        self.frames: queue.Queue[Frame | None] = queue.Queue()
        self._taken = False

    def capture(self) -> Frame:
        if self._taken:  # being asked again means that the frame before has been looked at
            self.frames.task_done()
        frame, self._taken = self.frames.get(), True
        if frame is None:  # the benchmark is over, and stays so
            self.frames.put(None)
            raise CameraFault(say("no_picture"))
        return frame

    def close(self) -> None:
        """There is no device to let go of."""


class BenchStation:
    def __init__(self, services: Services, camera: FedCamera, stack: ExitStack) -> None:
        self.services, self._camera, self._stack = services, camera, stack
        server = listen(services, LOOPBACK, 0)
        self._port = int(server.getsockname()[1])
        threading.Thread(target=server.run, name="web", daemon=True).start()

    def command(self, command: Json) -> None:
        self.services.loop.submit(parse_order(command, self.services.loop.clock()))

    def show(self, image: Image) -> None:
        """Returns when the frame has been taken, perhaps before it has been read."""
        self._camera.frames.put(Frame(image, self.services.loop.clock()))
        self._camera.frames.join()

    def catch_up(self) -> None:
        loop = self.services.loop
        loop.submit(Tick())
        while loop.awaits_reading:
            time.sleep(POLL_S)
        loop.submit(Tick())

    def open_page(self) -> http.client.HTTPResponse:
        connection = self._stack.enter_context(closing(http.client.HTTPConnection(LOOPBACK, self._port)))
        connection.request("GET", "/api/v1/events")
        return connection.getresponse()


@contextmanager
def bench_station(panel: Panel, clock: Clock = time.monotonic) -> Iterator[BenchStation]:
    camera = FedCamera()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kibitz-bench-")))
        services = stack.enter_context(open_services(folder, Settings(), lambda: Devices(camera, panel), clock=clock))
        stack.callback(camera.frames.put, None)
        yield BenchStation(services, camera, stack)
