from __future__ import annotations

from pathlib import Path

import click

from kibitz.cli.each import FILE, report_each
from kibitz.inputs import blaming, write_atomically
from kibitz.referee.texts.report import reading_report
from kibitz.rules.message import Json
from kibitz.vision.edition import load_edition
from kibitz.vision.photo import encode_jpeg, load_reduced
from kibitz.vision.points import with_points_scaled
from kibitz.vision.reading import read_handheld


@click.command()
@click.argument("photos", nargs=-1, required=True, type=FILE)
@click.option("--edition", type=FILE, required=True, help="The file that `kibitz teach` wrote.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each photo.")
@click.option("--handheld", is_flag=True, help="The photos were taken from the hand, with the card anywhere in them.")
@click.option("--draw", type=click.Path(path_type=Path, file_okay=False, exists=True), help="Draw into this folder.")
def read(photos: tuple[Path, ...], edition: Path, as_json: bool, handheld: bool, draw: Path | None) -> None:
    """Say what each photo shows."""
    reader = load_edition(edition).reader

    def read_one(path: Path) -> Json:
        photo = load_reduced(path)
        reading = read_handheld(reader, photo.image) if handheld else reader.read(photo.image)
        if draw:
            with blaming(target := draw / f"{path.stem}-read.jpg"):
                write_atomically(target, encode_jpeg(reader.draw(photo.image, reading)))
        return with_points_scaled(reading_report(reading), photo.reduction)

    report_each(photos, read_one, None if as_json else _summary)


def _summary(report: Json) -> str:
    details = "".join(f"\n  {key}: {value}" for key, value in report.items() if key not in ("status", "doubt"))
    return f"{report['status']}{details}"
