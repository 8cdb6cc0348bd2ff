"""Commands that take many files go on after a bad one."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from kibitz.cli import one_line
from kibitz.inputs import BadFile, blaming
from kibitz.rules.message import Json

FILE = click.Path(path_type=Path, readable=False)


def report_each(paths: Iterable[Path], work: Callable[[Path], Json], summary: Callable[[Json], str] | None) -> None:
    """Prints each file's summary, or without one its JSON line. A bad file keeps its line, so that the order holds."""
    failed = False
    for path in paths:
        try:
            with blaming(path):
                result = work(path)
        except BadFile as error:
            failed = True
            click.echo(f"Error: {one_line(error)}", err=True)
            if summary is None:
                click.echo(json.dumps({"status": "error", "reason": one_line(error)}))
        else:
            click.echo(json.dumps(result) if summary is None else f"{click.format_filename(path)}: {summary(result)}")
    if failed:
        raise SystemExit(1)
