"""The far end of camera_process.py. Its standard input is a socket; each question names the camera to open."""

from __future__ import annotations

import pickle
import socket
import sys
from contextlib import suppress

from kibitz.referee.ports import Camera, CameraFault, Frame
from kibitz.rules.message import Message


def answer_questions(line: socket.socket) -> None:
    camera: Camera | None = None
    with suppress(EOFError, ConnectionError), line.makefile("rwb") as stream:  # either means that kibitz has hung up
        while True:
            opener = pickle.load(stream)
            answer: Frame | Message
            try:
                camera = camera or opener()
                answer = camera.capture()
            except CameraFault as fault:
                answer = fault.message
            pickle.dump(answer, stream, protocol=5)  # 5 writes an array without copying it
            stream.flush()
            if camera and isinstance(answer, Message):
                camera.close()
                camera = None
    if camera:
        camera.close()


if __name__ == "__main__":
    # Closed before the exit handlers run, which can hang on the camera: kibitz then need not wait to learn of a crash.
    with socket.socket(fileno=sys.stdin.fileno()) as connection:
        answer_questions(connection)
