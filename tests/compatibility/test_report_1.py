"""A report of version 1 replays whole."""

from pathlib import Path

from kibitz.referee.reports.archive import replay_report


def test_the_sample_replays():
    result = replay_report((Path(__file__).parent / "report-1/report.zip").read_bytes())
    assert result["totals"] == {"Player 1": 6, "Player 2": 8} and result["refused"] == []
    assert [(one["same"], one["read"]["tokens"]) for one in result["readings"]] == [(True, {"orange": 3, "purple": 7})]
    assert result["right"] == {
        "note": "The purple token was meant for 8.",
        "corrections": [{"t": 10.0, "do": "correct", "round": 1, "player": 1, "axis": 8}],
    }
