from __future__ import annotations

from pathlib import Path

import click

from kibitz.cli.each import FILE, report_each
from kibitz.referee.replay import replay_file
from kibitz.rules.message import Json
from kibitz.vision.edition import load_edition


@click.command()
@click.argument("recordings", nargs=-1, required=True, type=FILE)
@click.option("--edition", type=FILE, help="Needed for a recording with frames.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each recording.")
def replay(recordings: tuple[Path, ...], edition: Path | None, as_json: bool) -> None:
    """Referee recorded matches, on a virtual clock."""
    loaded = load_edition(edition) if edition else None
    report_each(recordings, lambda path: replay_file(path, loaded), None if as_json else _summary)


def _summary(result: Json) -> str:
    ending = f"won by {' and '.join(result['winners'])}" if result["winners"] else "over, with no winner"
    parts = [ending if result["over"] else "not over"]
    if "totals" in result:
        parts.append(", ".join(f"{name} {total}" for name, total in result["totals"].items()))
    if result["refused"]:
        parts.append(f"refused events: {', '.join(map(str, result['refused']))}")
    return "; ".join(parts)
