from __future__ import annotations

import zipfile
from pathlib import Path

import click

from kibitz.cli.each import FILE, report_each
from kibitz.inputs import read_bytes
from kibitz.referee.replay import replay_file
from kibitz.referee.reports.archive import MAX_REPORT_BYTES, replay_report
from kibitz.rules.message import Json
from kibitz.vision.edition import Edition, load_edition


@click.command()
@click.argument("recordings", nargs=-1, required=True, type=FILE)
@click.option("--edition", type=FILE, help="Needed for a recording with frames.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each recording.")
def replay(recordings: tuple[Path, ...], edition: Path | None, as_json: bool) -> None:
    """Referee recorded matches, on a virtual clock, or read a report's zip anew."""
    loaded = load_edition(edition) if edition else None
    report_each(recordings, lambda path: _replayed(path, loaded), None if as_json else _summary)


def _replayed(path: Path, edition: Edition | None) -> Json:
    is_report = path.suffix.lower() == ".zip" or (path.is_file() and zipfile.is_zipfile(path))
    return replay_report(read_bytes(path, MAX_REPORT_BYTES), edition) if is_report else replay_file(path, edition)


def _summary(result: Json) -> str:
    parts = _of_match(result) if "over" in result else []
    if "readings" in result:
        same = sum(one["same"] for one in result["readings"])
        parts.append(f"{same} of {len(result['readings'])} frames read as reported")
    return "; ".join(parts)


def _of_match(result: Json) -> list[str]:
    ending = f"won by {' and '.join(result['winners'])}" if result["winners"] else "over, with no winner"
    parts = [ending if result["over"] else "not over"]
    if "totals" in result:
        parts.append(", ".join(f"{name} {total}" for name, total in result["totals"].items()))
    if result["refused"]:
        parts.append(f"refused events: {', '.join(map(str, result['refused']))}")
    return parts
