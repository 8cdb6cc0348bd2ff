from __future__ import annotations

import json
from pathlib import Path

import click
import cv2

from kibitz.rules import GAMES
from kibitz.simulator.bench.accuracy import Tally, photo_sets

FOLDER = click.Path(path_type=Path, file_okay=False)


@click.command()
@click.argument("part", required=False, type=click.Choice(["accuracy"]))
@click.option("--game", type=click.Choice(GAMES, case_sensitive=False), help="Only this game.")
@click.option("--photos", type=click.IntRange(1, 100_000), default=100, show_default=True, help="For each game.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="The first edition's seed.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each result.")
@click.option("--keep", type=FOLDER, help="Save each miss here, with what was found drawn on it.")
@click.option("--cache", type=FOLDER, help="Keep the drawn photos here, and use those that are there.")
def bench(
    part: str | None, game: str | None, photos: int, seed: int, as_json: bool, keep: Path | None, cache: Path | None
) -> None:
    """Measure accuracy on random editions and tables, and speed. Exits with 1 if a target is missed."""
    cv2.setNumThreads(1)
    passed = True
    for name in [game] if game else GAMES:
        tally = Tally(name)
        for photo_set in photo_sets(name, photos, seed, cache):
            told = len(tally.misses)
            tally.count(photo_set, keep)
            for miss in [] if as_json else tally.misses[told:]:
                click.echo(f"  {miss}")
        click.echo(json.dumps(tally.as_json()) if as_json else tally.summary())
        passed &= tally.passed
    if not passed:
        raise SystemExit(1)
