from __future__ import annotations

from pathlib import Path

import click

from kibitz.cli.each import FILE, report_each
from kibitz.inputs import blaming
from kibitz.rules.message import Json
from kibitz.vision.edition import load_edition
from kibitz.vision.photo import load_reduced
from kibitz.vision.points import with_points_scaled


@click.command()
@click.argument("photos", nargs=-1, required=True, type=FILE)
@click.option("--edition", type=FILE, required=True, help="The file that `kibitz teach` wrote.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each photo.")
def propose(photos: tuple[Path, ...], edition: Path, as_json: bool) -> None:
    """Find the cards that are laid out in each photo, and propose their content."""
    with blaming(edition):
        reader = load_edition(edition).deck_reader

    def propose_for(path: Path) -> Json:
        photo = load_reduced(path)
        return with_points_scaled({"cards": [card.as_json() for card in reader.cards_in(photo.image)]}, photo.reduction)

    report_each(photos, propose_for, None if as_json else _summary)


def _summary(report: Json) -> str:
    cards = report["cards"]
    known, doubtful = sum(bool(card["known"]) for card in cards), sum(bool(card["doubts"]) for card in cards)
    return f"cards: {len(cards)}, learnt already: {known}, in doubt: {doubtful}"
