"""The benchmark. Its parts that need a whole station are here, where the rooms may be wired together."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
import cv2

from kibitz.cli.bench.evening import EVENING_FRAMES, evening_figures
from kibitz.cli.bench.history import history_figures
from kibitz.cli.bench.press import press_figures
from kibitz.cli.bench.startup import startup_figures
from kibitz.rules import GAMES
from kibitz.simulator.bench.accuracy import Tally, photo_sets
from kibitz.simulator.bench.figure import Figure
from kibitz.simulator.bench.speed import speed_figures

FOLDER = click.Path(path_type=Path, file_okay=False)
PARTS = ("accuracy", "speed", "server", "evening")
USUAL_PARTS = PARTS[:2]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS, case_sensitive=False))
@click.option("--game", type=click.Choice(GAMES, case_sensitive=False), help="Only this game.")
@click.option("--photos", type=click.IntRange(1, 100_000), default=100, show_default=True, help="For each game.")
@click.option("--frames", type=click.IntRange(1000), default=EVENING_FRAMES, show_default=True, help="In the evening.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="The first edition's seed.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each result.")
@click.option("--keep", type=FOLDER, help="Save each miss here, with what was found drawn on it.")
@click.option("--cache", type=FOLDER, help="Keep the drawn photos here, and use those that are there.")
def bench(
    parts: tuple[str, ...],
    game: str | None,
    photos: int,
    frames: int,
    seed: int,
    as_json: bool,
    keep: Path | None,
    cache: Path | None,
) -> None:
    """Measure accuracy on random editions and tables, and speed; on request the server and a long evening.

    Exits with 1 if a target is missed.
    """
    cv2.setNumThreads(1)
    games = [game] if game else GAMES
    measures: dict[str, Callable[[], Iterator[Tally | Figure]]] = {
        "accuracy": lambda: (_tally(name, photos, seed, keep, cache, as_json) for name in games),
        "speed": lambda: _speed(games, seed),
        "server": _server,
        "evening": lambda: evening_figures(games, frames, seed),
    }
    passed = True
    for part in parts or USUAL_PARTS:
        for result in measures[part]():
            click.echo(json.dumps({"part": part} | result.as_json()) if as_json else result.summary())
            passed &= result.passed
    if not passed:
        raise SystemExit(1)


def _tally(game: str, photos: int, seed: int, keep: Path | None, cache: Path | None, quiet: bool) -> Tally:
    tally = Tally(game)
    for photo_set in photo_sets(game, photos, seed, cache):
        told = len(tally.misses)
        tally.count(photo_set, keep)
        for miss in [] if quiet else tally.misses[told:]:
            click.echo(f"  {miss}")
    return tally


def _speed(games: Sequence[str], seed: int) -> Iterator[Figure]:
    for game in games:
        yield from speed_figures(game, seed)
    if "leaves" in games:
        yield from press_figures()


def _server() -> Iterator[Figure]:
    yield from startup_figures()
    yield from history_figures()
