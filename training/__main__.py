"""python -m training: draws the examples, trains the network, and writes its weights."""

from __future__ import annotations

from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click

from kibitz.vision.mirror import network as stored
from training.fitting import trained
from training.network import Network
from training.stock import EDITIONS_PER_FILE, drawn

MEMBERS = 2


@click.command()
@click.option("--editions", default=5000, show_default=True, help="Each takes 1.6 MB in the folder.")
@click.option("--steps", default=15_000, show_default=True, help="For each member.")
@click.option("--folder", type=Path, default="build/examples", show_default=True, help="Delete it after a change.")
@click.option("--out", type=Path, default=Path(stored.__file__).with_name(stored.WEIGHTS))
def main(editions: int, steps: int, folder: Path, out: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with get_context("spawn").Pool() as pool:
        files = pool.map(partial(drawn, folder), range(0, editions, EDITIONS_PER_FILE), chunksize=1)
        Network(pool.map(partial(trained, files, steps), range(MEMBERS), chunksize=1)).save(out)


if __name__ == "__main__":
    main()
