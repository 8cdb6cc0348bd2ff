"""A small convolutional network that compares each square with the taught board. It knows no edition of its own."""

from __future__ import annotations

from importlib.resources import files

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.mirror.planes import BLUE, GOLD, LEANS, TOWARDS_GOLD
from kibitz.vision.mirror.verdicts import CONTENTS

WEIGHTS = "squares.onnx"

# OpenCV keeps the input and each layer's result in the network, so two frames that are read at once need one each.
_idle: list[cv2.dnn.Net] = []


def chances(answer: Array) -> tuple[Array, Array]:
    """[content, y, x]: of each of `CONTENTS` on that square; and [y, x]: of a hand over it."""
    contents, hand = np.exp(answer[:-1] - answer[:-1].max(axis=0)), answer[-1]
    return contents / contents.sum(axis=0), (1 + np.tanh(hand / 2)) / 2


def answer_from_other_end(planes: Array) -> Array:
    """The same question with the board turned round and the sides swapped, where it makes other mistakes."""
    other = planes[:, ::-1, ::-1].copy()
    other[GOLD], other[BLUE] = other[BLUE].copy(), other[GOLD].copy()
    other[TOWARDS_GOLD] *= -1
    other[LEANS] *= -1
    return np.asarray(answer_to(other)[[1, 0, 2, 3], ::-1, ::-1])


def answer_to(planes: Array) -> Array:
    """[content and then hand, y, x]: log odds, as the mean of its members'."""
    try:
        network = _idle.pop()
    except IndexError:
        network = cv2.dnn.readNetFromONNX(np.frombuffer((files(__package__) / WEIGHTS).read_bytes(), np.uint8))
    network.setInput(planes[None])
    answers = np.array(network.forward()[0], np.float64)
    _idle.append(network)
    return np.asarray(answers.reshape(-1, len(CONTENTS) + 1, *answers.shape[1:]).mean(axis=0))
