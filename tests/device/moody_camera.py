"""A camera for the worker process, which does whatever a file tells it to."""

import ctypes
import os
import time

import numpy as np

from kibitz.referee.ports import CameraFault, Frame
from kibitz.rules.message import say


class MoodyCamera:
    def __init__(self, orders):
        self._orders = orders
        (orders.parent / "pid").write_text(str(os.getpid()))
        while orders.read_text() == "open slowly":
            time.sleep(0.01)
        self._obey()

    def capture(self):
        self._obey()
        return Frame(np.full((1232, 1640, 3), (1, 2, 3), np.uint8), time.monotonic())

    def close(self):
        (self._orders.parent / "closed").touch()

    def _obey(self):
        order = self._orders.read_text()
        if order == "be unplugged":
            raise CameraFault(say("camera_usb_missing"))
        if order in ("time out", "be busy"):
            raise CameraFault(say("camera_hung") if order == "time out" else say("camera_busy", cause="half open"))
        if order == "crash":
            os._exit(1)
        if order == "hang":
            ctypes.PyDLL(None).sleep(60)  # inside C, holding the interpreter's lock
