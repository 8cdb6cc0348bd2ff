from __future__ import annotations

from pathlib import Path

import click

from kibitz.cli.each import FILE
from kibitz.inputs import blaming, write_atomically
from kibitz.referee.texts.words import LANGUAGES, Language
from kibitz.rules import GAMES
from kibitz.simulator.kit import kit_pdf
from kibitz.simulator.panel_pages import panel_pdf


@click.command()
@click.option("--out", type=FILE, required=True, help="Where to write the PDF.")
@click.option("--game", type=click.Choice(GAMES, case_sensitive=False), help="Only this game.")
@click.option("--language", type=click.Choice(LANGUAGES, case_sensitive=False), default="en", show_default=True)
@click.option("--panel", is_flag=True, help="Only the cards and labels that lie beside the panel.")
def kit(out: Path, game: str | None, language: Language, panel: bool) -> None:
    """Write the practice kit: cards, board and pieces to print, which kibitz reads without teaching."""
    with blaming(out):
        write_atomically(out, (panel_pdf if panel else kit_pdf)([game] if game else GAMES, language))
    click.echo(f"Wrote {out}. Print it in colour at actual size, on one side of A4 or Letter.")
