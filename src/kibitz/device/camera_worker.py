"""The far end of camera_process.py. Each question on its standard input names the camera to open."""

from __future__ import annotations

import os
import pickle
import signal
import sys
from contextlib import suppress
from typing import BinaryIO

from kibitz.referee.ports import Camera, CameraFault, Frame
from kibitz.rules.message import Message


def answer_questions(questions: BinaryIO, answers: BinaryIO) -> None:
    """Returns when kibitz has hung up."""
    camera: Camera | None = None
    while True:
        try:
            opener = pickle.load(questions)
        except EOFError:
            break
        answer: Frame | Message
        try:
            camera = camera or opener()
            answer = camera.capture()
        except CameraFault as fault:
            answer = fault.message
        with suppress(OSError):  # kibitz has gone, which the next question shows
            pickle.dump(answer, answers, protocol=5)  # 5 writes an array without copying it
            answers.flush()
        if camera and isinstance(answer, Message):
            camera.close()
            camera = None
    if camera:
        camera.close()


def _take_standard_output() -> BinaryIO:
    """Whatever a driver prints from now on goes nowhere, and not into a frame."""
    taken = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return taken


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to every process of the console
    output = _take_standard_output()
    try:
        answer_questions(sys.stdin.buffer, output)
    finally:
        # Closed before the exit handlers run, which can hang on the camera: kibitz then learns of a crash at once.
        with suppress(OSError):  # kibitz has gone
            output.close()
