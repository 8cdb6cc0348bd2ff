"""What vision and the solver cost, in CPU time on one thread, as a multiple of decoding the frame's JPEG."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import Any

import cv2
import numpy as np

from kibitz.referee.camera.motion import Motion
from kibitz.rules.leaves.pattern import Pattern
from kibitz.rules.leaves.solver import solve
from kibitz.rules.message import Refusal
from kibitz.simulator.bench.figure import Figure
from kibitz.simulator.bench.film import filmed
from kibitz.simulator.bench.sorts import Sort
from kibitz.simulator.editions import built_in
from kibitz.simulator.optics import PI_CAMERA, Optics
from kibitz.simulator.rig import Rig
from kibitz.simulator.scenes import Scene, random_scene
from kibitz.simulator.simulation import CARDS
from kibitz.simulator.table import SimulatedTable, practice_table, taught
from kibitz.vision.edition import Edition, decode_edition
from kibitz.vision.photo import Image, decode_photo
from kibitz.vision.reading import Reader

DECODES = "decodes"
MOST_STILL, MOST_SOLVING, MOST_OPENING = 0.3, 5, 300  # decodes
MOST_WITH_A_FULL_EDITION = 1.5  # times what a read costs with FACES
FACES, MOST_FACES = 60, 200
PUZZLE_FACES = 40  # of the faces of Bunte Blätter; the others are patterns
PHOTOS = 8  # for each edition, to read from nothing
CHANGES = 20  # frames of each edition's match
PATTERNS = 100
REPEATS = 3  # the quickest counts, since whatever else the machine does only adds


def cpu_seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def decode_seconds(jpeg: bytes) -> float:
    """A smaller photo counts as a whole frame of the Pi's camera, since vision's cost does not shrink with it."""
    decode = partial(cv2.imdecode, np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    height, width = decode_photo(jpeg).shape[:2]
    return cpu_seconds(decode) * max(1.0, PI_CAMERA[0] * PI_CAMERA[1] / (width * height))


def baseline_figures(game: str) -> Iterator[Figure]:
    """What does not depend on the edition, measured with the practice kit."""
    jpeg = practice_table(game).lessons()[0]["photo"].data
    decode, frame = decode_seconds(jpeg), decode_photo(jpeg)
    yield Figure(f"{game}: decoding a frame's JPEG", 1000 * decode, "ms")
    yield Figure(f"{game}: ArUco detection on it", _aruco_seconds(frame) / decode, DECODES)
    yield Figure(f"{game}: a frame in which nothing moved", _still_seconds(frame) / decode, DECODES, MOST_STILL)
    if cards := built_in(game).reader.facts().get("puzzle"):
        slowest = _solving_seconds(cards) / decode
        yield Figure(f"{game}: solving, slowest of {2 * PATTERNS} patterns", slowest, DECODES, MOST_SOLVING)


@dataclass(frozen=True)
class _Box:
    table: SimulatedTable
    edition: Edition
    scenes: list[Scene]


def speed_figures(sort: Sort, seed: int, editions: int) -> Iterator[Figure]:
    boxes, following = [], []
    for table in (_under_the_pi_camera(sort.table(seed + index)) for index in range(editions)):
        try:
            boxes.append(box := _box(with_faces(table, FACES) if sort.learnt else table))
            if sort.game != CARDS and not sort.wooden:  # neither can play a match
                following.append(fmean(_following(box, seed)))
        except Refusal as refusal:
            yield Figure(f"{sort}: {table.name} ended in {refusal.message.code}", 1, "", 0)
    most_after_a_change, most_from_nothing = _targets(sort)
    if following:
        yield Figure(f"{sort}: after a change, mean of {len(following)}", fmean(following), DECODES)
        yield Figure(f"{sort}: after a change, slowest edition", max(following), DECODES, most_after_a_change)
    if costs := [_from_nothing(box.edition.reader, box.scenes) for box in boxes]:
        yield Figure(f"{sort}: from nothing, mean of {len(costs)}", fmean(costs), DECODES)
        yield Figure(f"{sort}: from nothing, slowest edition", max(costs), DECODES, most_from_nothing)
    if boxes and sort.learnt:
        yield Figure(f"{sort}: opening, slowest edition", max(map(_opening, boxes)), DECODES, MOST_OPENING)
        growth = _growth(boxes[0])
        yield Figure(f"{sort}: {MOST_FACES} faces against {FACES}", growth, "times", MOST_WITH_A_FULL_EDITION)


def _targets(sort: Sort) -> tuple[float, float]:
    """The most decodes for a frame after a change, and for a read from nothing."""
    if sort.game == CARDS:  # it has up to seven cards to find, anywhere in the photo
        return 0, 30
    if sort.learnt:
        return 2.5, 10
    return (4 if sort.has_cards else 2.5), 15


def _under_the_pi_camera(table: SimulatedTable) -> SimulatedTable:
    """A larger photo is slower to decode, and would flatter every ratio."""
    return replace(table, rig=Rig(Optics(1.05 * table.design.span, tilt=6), table.rig.surface))


def with_faces(table: SimulatedTable, faces: int) -> SimulatedTable:
    return table.with_deck(faces - PUZZLE_FACES if table.game == "leaves" else faces)


def _box(table: SimulatedTable) -> _Box:
    return _Box(table, taught(table.all_lessons()), [random_scene(table, number) for number in range(PHOTOS)])


def _aruco_seconds(frame: Image) -> float:
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))
    return cpu_seconds(lambda: detector.detectMarkers(frame))


def _still_seconds(frame: Image) -> float:
    motion = Motion()
    motion.changed(frame)
    return cpu_seconds(lambda: motion.changed(frame))


def _following(box: _Box, seed: int) -> Iterator[float]:
    """The changed frames of a match's opening but the first: those with a hand in them and with a new card too."""
    reader = box.edition.reader
    jpegs = [shot.jpeg for shot in filmed(box.edition, seed, box.table, CHANGES).shots if shot.jpeg]
    previous = reader.read(decode_photo(jpegs[0]))
    for jpeg in jpegs[1:]:
        frame = decode_photo(jpeg)
        yield (_still_seconds(frame) + cpu_seconds(partial(reader.read, frame, previous))) / decode_seconds(jpeg)
        previous = reader.read(frame, previous)


def _from_nothing(reader: Reader[Any], scenes: Sequence[Scene]) -> float:
    """With the photo's own decoding."""

    def read(jpeg: bytes) -> None:
        reader.read(decode_photo(jpeg))

    jpegs = [scene.jpeg for scene in scenes]
    return sum(cpu_seconds(partial(read, jpeg)) for jpeg in jpegs) / sum(map(decode_seconds, jpegs))


def _opening(box: _Box) -> float:
    """With the first read, so that work which is put off until then counts too."""
    file, jpeg = box.edition.encoded(), box.scenes[0].jpeg
    return cpu_seconds(lambda: decode_edition(file).reader.read(decode_photo(jpeg)), repeats=1) / decode_seconds(jpeg)


def _growth(box: _Box) -> float:
    """On photos of cards that both editions know."""
    full = taught(with_faces(box.table, MOST_FACES).all_lessons())
    scenes = [scene for scene in box.scenes if scene.in_deck]
    return _from_nothing(full.reader, scenes) / _from_nothing(box.edition.reader, scenes)


def _solving_seconds(taught_cards: Sequence[Sequence[Pattern]]) -> float:
    """The patterns of the deck, and their mirror images, most of which have no solution and take the whole search."""
    design = practice_table("leaves").design
    cards = [(tuple(map(tuple, front)), tuple(map(tuple, back))) for front, back in taught_cards]
    patterns = [design.pattern(number) for number in range(PATTERNS)]
    patterns += [pattern[::-1] for pattern in patterns]
    return max(cpu_seconds(partial(solve, pattern, cards, True)) for pattern in patterns)
