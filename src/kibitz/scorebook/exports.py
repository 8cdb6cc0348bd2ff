"""Sheets for other programs. These take the public view of a match, so they cannot give a secret away."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from urllib.parse import quote

from kibitz.rules.message import Json
from kibitz.scorebook.records import stands_for_any_game

BG_STATS = "https://app.bgstatsapp.com/createPlay.html?data="
DATE = "%Y-%m-%d %H:%M:%S"
COLUMNS = ("match", "date", "game", "status", "player", "round", "points", "total", "rank", "winner")


def csv_lines(matches: Iterable[Json]) -> Iterator[str]:
    """A row for each player and round. The BOM makes Excel read it as UTF-8."""
    yield "\ufeff" + _line(COLUMNS)
    for match in matches:
        status = "abandoned" if match["abandoned"] else "finished" if match["over"] else "unfinished"
        heading = (match["id"], _date(match), _as_text(match["title"]), status)
        for seat, rank in enumerate(_ranks(match)):
            result = (match["totals"] and match["totals"][seat], rank, "yes" if seat in match["winners"] else "no")
            rounds: list[tuple[object, ...]] = [(n, row[seat]) for n, row in enumerate(match["points"], 1)]
            yield "".join(
                _line((*heading, _as_text(_name(match, seat)), *one, *result)) for one in rounds or [(None, None)]
            )


def bg_stats_link(match: Json) -> str:
    game = f"{match['game']}:{match['title'].casefold()}" if stands_for_any_game(match["options"]) else match["game"]
    play = {
        "sourceName": "kibitz",
        "sourcePlayId": match["id"],
        "playDate": f"{datetime.fromtimestamp(match['started_at'] + match['duration'], UTC):{DATE}}",  # of its end
        "location": "",
        "board": "",
        "comments": "",
        "durationMin": round(match["duration"] / 60),
        "game": {
            "name": match["title"],
            "sourceGameId": game,
            "bggId": 0,
            "highestWins": match["highest_wins"],
            "noPoints": match["totals"] is None,
        },
        "players": [
            {
                "name": _name(match, seat),
                "sourcePlayerId": match["players"][seat]["person"] or f"{match['id']}-{seat}",
                "startPlayer": seat == 0,
                "winner": seat in match["winners"],
                "rank": rank,
                "score": match["totals"][seat] if match["totals"] else 0,
                "role": "",
            }
            for seat, rank in enumerate(_ranks(match))
        ],
    }
    return BG_STATS + quote(json.dumps(play, ensure_ascii=False, separators=(",", ":")), safe="")


def _ranks(match: Json) -> list[int]:
    seats, sign = range(len(match["players"])), 1 if match["highest_wins"] else -1
    merits = [
        (
            seat in match["winners"],
            seat not in match["resigned"],
            sign * match["totals"][seat] if match["totals"] else 0,
        )
        for seat in seats
    ]
    return [1 + sum(other > merit for other in merits) for merit in merits]


def _name(match: Json, seat: int) -> str:
    return str(match["players"][seat]["name"] or f"Player {seat + 1}")


def _date(match: Json) -> str:
    return datetime.fromtimestamp(match["started_at"]).strftime(DATE)


def _as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def _line(cells: Sequence[object]) -> str:
    # Text is quoted, so that a spreadsheet which splits on semicolons cannot cut a formula out of a name.
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return line.getvalue()
