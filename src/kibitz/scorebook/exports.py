"""Sheets for other programs. These take the public view of a match, so they cannot give a secret away."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import cast
from urllib.parse import quote

from kibitz.rules.match import Points
from kibitz.rules.message import Json
from kibitz.scorebook.records import stands_for_any_game

BG_STATS = "https://app.bgstatsapp.com/createPlay.html?data="
DATE = "%Y-%m-%d %H:%M:%S"
COLUMNS = (
    *("match", "date", "game", "status", "player", "round", "points", "total", "rank", "winner"),
    *("seat", "team", "resigned", "row"),
    *("highest_wins", "no_points", "cooperative", "target", "rounds", "seconds", "note"),
)
FORMULA = re.compile(r"'*[=+\-@]")  # with any apostrophes, so that `from_cell` can tell ours from the text's own


def csv_lines(matches: Iterable[Json]) -> Iterator[str]:
    """A row for each player and round. The BOM makes Excel read it as UTF-8."""
    yield "\ufeff" + _line(COLUMNS)
    for match in matches:
        yield "".join(_line([cells.get(column) for column in COLUMNS]) for cells in _rows(match))


def from_cell(cell: str) -> str:
    """The text that was written into it."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def guest_name(seat: int) -> str:
    return f"Player {seat + 1}"


def _rows(match: Json) -> Iterator[Json]:
    options = match["options"] if stands_for_any_game(match["options"]) else {}
    of_the_match = {
        "match": match["id"],
        "date": datetime.fromtimestamp(match["played_at"]).strftime(DATE),
        "game": match["title"],
        "status": "abandoned" if match["abandoned"] else "finished" if match["over"] else "unfinished",
        "highest_wins": match["highest_wins"],
        "no_points": match["totals"] is None,
        "cooperative": options.get("cooperative", False),
        "target": options.get("target"),
        "rounds": options.get("rounds"),
        "seconds": round(match["duration"]),
    }
    row_names, once = dict(enumerate(options.get("rows") or (), 1)), {"note": match["note"]}
    for seat, rank in enumerate(_ranks(match)):
        of_the_seat = {
            "player": _name(match, seat),
            "total": _total(match, seat),
            "rank": rank,
            "winner": seat in match["winners"],
            "seat": seat + 1,
            "team": options["teams"][seat] if options.get("teams") else None,
            "resigned": seat in match["resigned"],
        }
        rounds = [
            {"round": number, "points": points[seat], "row": row_names.get(number)}
            for number, points in enumerate(match["points"], 1)
        ]
        for of_the_round in rounds or [{}]:
            yield of_the_match | of_the_seat | of_the_round | once
            once = {}


def bg_stats_link(match: Json) -> str:
    game = f"{match['game']}:{match['title'].casefold()}" if stands_for_any_game(match["options"]) else match["game"]
    play = {
        "sourceName": "kibitz",
        "sourcePlayId": match["id"],
        "playDate": f"{datetime.fromtimestamp(match['played_at'] + match['duration'], UTC):{DATE}}",  # of its end
        "location": "",
        "board": "",
        "comments": match["note"],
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


def _total(match: Json, seat: int) -> Points | None:
    """On a pad, a player without any score has no total."""
    is_blank = stands_for_any_game(match["options"]) and all(points[seat] is None for points in match["points"])
    return None if is_blank or match["totals"] is None else cast(Points, match["totals"][seat])


def _ranks(match: Json) -> list[int]:
    totals = [_total(match, seat) for seat in range(len(match["players"]))]
    sign = 1 if match["highest_wins"] else -1
    merits = [
        (seat in match["winners"], seat not in match["resigned"], total is not None, sign * (total or 0))
        for seat, total in enumerate(totals)
    ]
    return [1 + sum(other > merit for other in merits) for merit in merits]


def _name(match: Json, seat: int) -> str:
    return str(match["players"][seat]["name"] or guest_name(seat))


def _cell(value: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def _line(values: Sequence[object]) -> str:
    # Text is quoted, so that a spreadsheet which splits on semicolons cannot cut a formula out of a name.
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, values))
    return line.getvalue()
