"""A demo match as the camera and the buttons saw it, to be played again at any speed."""

from __future__ import annotations

import math
from contextlib import closing
from dataclasses import dataclass, field

from kibitz.device.panel import open_panel
from kibitz.device.settings import Settings
from kibitz.referee.ports import Edge
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import Json
from kibitz.simulator.demo import Demo, VirtualDemo, start_command
from kibitz.simulator.table import SimulatedTable
from kibitz.vision.edition import Edition
from kibitz.vision.photo import encode_jpeg

JPEG_QUALITY = 90


@dataclass
class Shot:
    jpeg: bytes | None = field(repr=False)  # None where nothing has moved since the shot before
    edges: list[Edge]


@dataclass(frozen=True)
class Film:
    start: Json  # the command
    shots: list[Shot]  # one for each frame of the camera


def filmed(edition: Edition, seed: int, box: SimulatedTable | None = None, changes: float = math.inf) -> Film:
    """`box` is what the edition was taught from, unless that is the practice kit. It ends after so many `changes`."""
    table = VirtualTable(edition)
    film, edges = Film(start_command(edition.game), []), list[Edge]()
    with closing(open_panel(Settings(), mock=True, clock=table.clock)) as panel:

        def pressed(edge: Edge) -> None:
            edges.append(edge)
            table.step(edge)

        panel.listen(pressed)
        table.command(film.start)
        demo, before = VirtualDemo(Demo(edition.game, panel, seed, box), table), None

        def shoot_until_the_end() -> bool:
            nonlocal before, changes
            if demo.frame is not None:
                jpeg = None if demo.frame is before else encode_jpeg(demo.frame, JPEG_QUALITY)
                film.shots.append(Shot(jpeg, edges.copy()))
                edges.clear()
                changes -= jpeg is not None
                before = demo.frame
            return (table.referee.table.running is None or changes <= 0) and not panel.held()

        demo.play_until(shoot_until_the_end)
    return film
