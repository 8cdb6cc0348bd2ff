from contextlib import closing
from pathlib import Path

from kibitz.scorebook.store import Store
from tests.bg_stats import PLAYS, export, play


def test_the_report_counts_the_plays_and_names_those_left_out(kibitz):
    Path("Export.JSON").write_text(export([*PLAYS, play(30, 9, (1,))]).decode(), encoding="utf-16")
    first, again = (kibitz("import", "Export.JSON", "--data", "data") for _ in range(2))
    assert (first.exit_code, again.output.splitlines()[0]) == (0, "0 plays imported, 7 already here, 1 left out.")
    assert first.output.splitlines() == [
        "7 plays imported, 0 already here, 1 left out.",
        "Left out:",
        "  Play 8 (2024-05-30 20:15:00, AB-30): Its game is missing from the file.",
    ]


def test_a_file_of_another_kind_is_refused_by_name(kibitz):
    Path("notes.txt").write_text("milk, eggs")
    result = kibitz("import", "notes.txt", "--data", "data")
    assert result.exit_code == 1 and "notes.txt: This is neither an export of BG Stats" in result.output


def test_a_running_kibitz_points_to_its_page(kibitz):
    Path("export.json").write_bytes(export())
    with closing(Store(Path("data"))):
        result = kibitz("import", "export.json", "--data", "data")
    assert result.exit_code == 1 and "Import the file on its page" in result.output
