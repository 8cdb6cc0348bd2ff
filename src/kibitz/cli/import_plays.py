from __future__ import annotations

from contextlib import closing
from pathlib import Path

import click

from kibitz.cli.each import FILE
from kibitz.cli.options import data_option
from kibitz.cli.store import open_store
from kibitz.inputs import blaming, read_bytes
from kibitz.referee.imports import importer
from kibitz.referee.texts.words import words
from kibitz.rules.message import Refusal, say
from kibitz.scorebook.store import Store


@click.command("import")
@click.argument("file", type=FILE)
@data_option
def import_plays(file: Path, data: Path) -> None:
    """Add the plays of a BG Stats export, or of kibitz's own CSV, to the history."""
    with blaming(file):
        content = read_bytes(file, importer.MAX_IMPORT_BYTES)
    with closing(_store(data)) as store, blaming(file):
        report = importer.import_plays(store.book, content)
    click.echo(words(say("import_done", added=report.added, known=report.known, left_out=len(report.left_out))))
    for heading, messages in ((say("import_left_out"), report.left_out), (say("import_changed"), report.changed)):
        if messages:
            click.echo("\n  ".join([f"{words(heading)}:", *map(words, messages)]))


def _store(data: Path) -> Store:
    try:
        return open_store(data)
    except Refusal as refusal:
        if refusal.message.code == "already_running":
            raise Refusal("import_while_running", folder=str(data)) from refusal
        raise
