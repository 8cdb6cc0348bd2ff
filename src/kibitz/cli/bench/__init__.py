"""The benchmark. Its parts that need all of kibitz running are here, where the rooms may be wired together."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
import cv2

from kibitz.cli.bench.evening import EVENING_FRAMES, evening_figures
from kibitz.cli.bench.history import history_figures
from kibitz.cli.bench.imports import import_figures
from kibitz.cli.bench.long_match import long_match_figures
from kibitz.cli.bench.press import press_figures
from kibitz.cli.bench.startup import startup_figures
from kibitz.rules import GAMES
from kibitz.rules.message import Refusal
from kibitz.simulator.bench.accuracy import Tally, photo_sets
from kibitz.simulator.bench.figure import Figure
from kibitz.simulator.bench.sorts import BENCH_GAMES, SETS, Sort, sorts
from kibitz.simulator.bench.speed import baseline_figures, speed_figures

FOLDER = click.Path(path_type=Path, file_okay=False)
PARTS = ("accuracy", "speed", "server", "evening")
USUAL_PARTS = PARTS[:2]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS, case_sensitive=False))
@click.option("--game", type=click.Choice(BENCH_GAMES, case_sensitive=False), help="Only this game.")
@click.option(
    "--set", "sets", type=click.Choice(list(SETS), case_sensitive=False), multiple=True, help="Only these sets."
)
@click.option("--photos", type=click.IntRange(1, 100_000), default=40, show_default=True, help="For each game and set.")
@click.option(
    "--editions", type=click.IntRange(1, 100), default=3, show_default=True, help="Timed in each game and set."
)
@click.option("--frames", type=click.IntRange(1000), default=EVENING_FRAMES, show_default=True, help="In the evening.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="The first edition's seed.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each result.")
@click.option("--keep", type=FOLDER, help="Save each miss here, with what was found drawn on it.")
@click.option("--cache", type=FOLDER, help="Keep the drawn photos here, and use those that are there.")
def bench(
    parts: tuple[str, ...],
    game: str | None,
    sets: tuple[str, ...],
    photos: int,
    editions: int,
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
    chosen = sorts([game] if game else BENCH_GAMES, sets or list(SETS))
    games = [name for name in GAMES if any(sort.game == name for sort in chosen)]
    if not chosen or ("evening" in parts and not games):
        raise Refusal("bench_nothing_chosen")
    measures: dict[str, Callable[[], Iterator[Tally | Figure]]] = {
        "accuracy": lambda: (_tally(sort, photos, seed, keep, cache, as_json) for sort in chosen),
        "speed": lambda: _speed(games, chosen, seed, editions),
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


def _tally(sort: Sort, photos: int, seed: int, keep: Path | None, cache: Path | None, quiet: bool) -> Tally:
    tally = Tally(sort.game, sort.set)
    for photo_set in photo_sets(sort, photos, seed, cache):
        told = len(tally.misses)
        tally.count(photo_set, keep)
        for miss in [] if quiet else tally.misses[told:]:
            click.echo(f"  {miss}")
    return tally


def _speed(games: Sequence[str], chosen: Sequence[Sort], seed: int, editions: int) -> Iterator[Figure]:
    for game in games:
        yield from baseline_figures(game)
    for sort in chosen:
        yield from speed_figures(sort, seed, editions)
    if Sort("leaves") in chosen:
        yield from press_figures()


def _server() -> Iterator[Figure]:
    yield from startup_figures()
    yield from history_figures()
    yield from import_figures()
    yield from long_match_figures()
