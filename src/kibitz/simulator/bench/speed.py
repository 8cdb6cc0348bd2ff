"""What vision and the solver cost, in CPU time on one thread, as a multiple of decoding the frame's JPEG."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import Any

import cv2
import numpy as np

from kibitz.referee.motion import Motion
from kibitz.rules.leaves.pattern import Pattern
from kibitz.rules.leaves.solver import solve
from kibitz.simulator.bench.figure import Figure
from kibitz.simulator.bench.film import filmed
from kibitz.simulator.bench.sets import PhotoSet, photo_set
from kibitz.simulator.editions import built_in
from kibitz.simulator.optics import PI_CAMERA
from kibitz.simulator.table import practice_table, taught
from kibitz.vision.photo import Image, decode_photo
from kibitz.vision.reading import Reader

DECODES = "decodes"
MOST_FROM_NOTHING, MOST_STILL, MOST_AFTER_A_CHANGE, MOST_SOLVING = 15, 0.3, 4, 5
EDITIONS, PHOTOS = 6, 8
PATTERNS = 100
REPEATS = 3  # the quickest counts, since whatever else the machine does only adds


def cpu_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(REPEATS))


def decode_seconds(jpeg: bytes) -> float:
    """A smaller photo counts as a whole frame of the Pi's camera, since vision's cost does not shrink with it."""
    decode = partial(cv2.imdecode, np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    height, width = decode_photo(jpeg).shape[:2]
    return cpu_seconds(decode) * max(1.0, PI_CAMERA[0] * PI_CAMERA[1] / (width * height))


def speed_figures(game: str, seed: int) -> Iterator[Figure]:
    edition = built_in(game)
    jpegs = [shot.jpeg for shot in filmed(edition, seed).shots if shot.jpeg]
    decode = fmean(map(decode_seconds, jpegs[:PHOTOS]))
    frames = [decode_photo(jpeg) for jpeg in jpegs[:PHOTOS]]
    yield Figure(f"{game}: decoding a frame's JPEG", 1000 * decode, "ms")
    yield Figure(f"{game}: ArUco detection on it", fmean(map(_aruco_seconds, frames)) / decode, DECODES)
    yield Figure(f"{game}: a frame in which nothing moved", _still_seconds(frames[0]) / decode, DECODES, MOST_STILL)
    following = fmean(_following(edition.reader, jpegs))
    yield Figure(f"{game}: a frame after a change", following, DECODES, MOST_AFTER_A_CHANGE)
    costs = [_from_nothing(photo_set(game, seed + index, PHOTOS)) for index in range(EDITIONS)]
    yield Figure(f"{game}: a read from nothing, mean of {EDITIONS} editions", fmean(costs), DECODES)
    yield Figure(f"{game}: a read from nothing, slowest edition", max(costs), DECODES, MOST_FROM_NOTHING)
    if cards := edition.reader.facts().get("puzzle"):
        slowest = _solving_seconds(cards) / decode
        yield Figure(f"{game}: solving, slowest of {2 * PATTERNS} patterns", slowest, DECODES, MOST_SOLVING)


def _aruco_seconds(frame: Image) -> float:
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))
    return cpu_seconds(lambda: detector.detectMarkers(frame))


def _still_seconds(frame: Image) -> float:
    motion = Motion()
    motion.changed(frame)
    return cpu_seconds(lambda: motion.changed(frame))


def _following(reader: Reader[Any], jpegs: Sequence[bytes]) -> Iterator[float]:
    """Every changed frame of a match but the first: those with a hand in them and with a new card too."""
    previous = reader.read(decode_photo(jpegs[0]))
    for jpeg in jpegs[1:]:
        frame = decode_photo(jpeg)
        yield (_still_seconds(frame) + cpu_seconds(partial(reader.read, frame, previous))) / decode_seconds(jpeg)
        previous = reader.read(frame, previous)


def _from_nothing(photos: PhotoSet) -> float:
    """With the photo's own decoding."""
    reader = taught(photos.lessons).reader

    def read(jpeg: bytes) -> None:
        reader.read(decode_photo(jpeg))

    jpegs = [scene.jpeg for scene in photos.scenes]
    return sum(cpu_seconds(partial(read, jpeg)) for jpeg in jpegs) / sum(map(decode_seconds, jpegs))


def _solving_seconds(taught_cards: Sequence[Sequence[Pattern]]) -> float:
    """The patterns of the deck, and their mirror images, most of which have no solution and take the whole search."""
    design = practice_table("leaves").design
    cards = [(tuple(map(tuple, front)), tuple(map(tuple, back))) for front, back in taught_cards]
    patterns = [design.pattern(number) for number in range(PATTERNS)]
    patterns += [pattern[::-1] for pattern in patterns]
    return max(cpu_seconds(partial(solve, pattern, cards, True)) for pattern in patterns)
