from __future__ import annotations

from pathlib import Path

import click

from kibitz.cli.each import FILE
from kibitz.inputs import blaming, write_atomically
from kibitz.vision.edition import load_edition, teach_from_file


@click.command()
@click.argument("teach_file", type=FILE)
@click.option("--out", type=FILE, required=True, help="Where to write the edition.")
@click.option("--add-to", type=FILE, help="The edition that this adds to: a further lesson, or its deck.")
def teach(teach_file: Path, out: Path, add_to: Path | None) -> None:
    """Learn an edition from a photo and a few tapped points."""
    edition = teach_from_file(teach_file, load_edition(add_to) if add_to else None)
    with blaming(out):
        write_atomically(out, edition.encoded())
    click.echo(f"Learnt {edition.name} and wrote it to {out}.")
