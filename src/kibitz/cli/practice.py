"""Draws the practice kit and its editions for a running table, in a process of its own.

That takes up to 400 MB, which the server would never give back, and seconds in which it would hold up presses.
"""

from __future__ import annotations

import logging
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from kibitz.device.processes import lower_own_priority
from kibitz.referee.texts.words import Language
from kibitz.rules import GAMES
from kibitz.rules.message import Json, Refusal

T = TypeVar("T")
Drawn = tuple[bytes, str, str, Json]  # an edition's file, game, name and facts

WORKER = f"from {__name__} import work; work()"


def practice_kit(language: Language) -> bytes:
    return _apart(_kit, language)


def panel_cards(language: Language) -> bytes:
    return _apart(_panel_cards, language)


def practice_editions(games: Sequence[str]) -> list[Drawn]:
    return _apart(_editions, games) if games else []


def work() -> None:
    lower_own_priority()
    job, argument = pickle.load(sys.stdin.buffer)
    pickle.dump(job(argument), sys.stdout.buffer)


def _apart(job: Callable[..., T], argument: object) -> T:
    command = [sys.executable, "-P", "-c", WORKER]
    done = subprocess.run(command, input=pickle.dumps((job, argument)), capture_output=True, check=False)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        logging.getLogger(__name__).error("The practice kit could not be drawn: %s", said)
        raise Refusal("kit_failed", cause=said or f"status {done.returncode}")
    result: T = pickle.loads(done.stdout)
    return result


def _kit(language: Language) -> bytes:
    from kibitz.simulator.kit import kit_pdf

    return kit_pdf(GAMES, language)


def _panel_cards(language: Language) -> bytes:
    from kibitz.simulator.panel_pages import panel_pdf

    return panel_pdf(GAMES, language)


def _editions(games: Sequence[str]) -> list[Drawn]:
    from kibitz.simulator.editions import built_in

    return [(one.encoded(), one.game, one.name, one.reader.facts()) for one in map(built_in, games)]
