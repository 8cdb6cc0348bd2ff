"""A small convolutional network that compares each square with the taught board. It knows no edition of its own."""

from __future__ import annotations

from importlib.resources import files

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.mirror.verdicts import CONTENTS

WEIGHTS = "squares.onnx"

# OpenCV keeps the input and each layer's result in the network, so two frames that are read at once need one each.
_idle: list[cv2.dnn.Net] = []


def chances(planes: Array) -> tuple[Array, Array]:
    """[content, y, x]: of each of `CONTENTS` on that square; and [y, x]: of a hand over it."""
    answers = _answers(planes)
    log_odds = answers.reshape(-1, len(CONTENTS) + 1, *answers.shape[1:]).mean(axis=0)  # of its members
    contents, hand = np.exp(log_odds[:-1] - log_odds[:-1].max(axis=0)), log_odds[-1]
    return contents / contents.sum(axis=0), (1 + np.tanh(hand / 2)) / 2


def _answers(planes: Array) -> Array:
    try:
        network = _idle.pop()
    except IndexError:
        network = cv2.dnn.readNetFromONNX(np.frombuffer((files(__package__) / WEIGHTS).read_bytes(), np.uint8))
    network.setInput(planes[None])
    answers = np.array(network.forward()[0], np.float64)
    _idle.append(network)
    return answers
