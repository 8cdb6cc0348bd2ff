"""kibitz's own CSV, also after a spreadsheet has sorted it and saved it again."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice

from kibitz.inputs import MAX_NAME_LENGTH, MAX_TITLE_LENGTH, fold
from kibitz.referee.imports.dates import Dates
from kibitz.referee.imports.play import MAX_PLAYS, Found, Participant, Play, id_for
from kibitz.referee.imports.text import one_line, printable
from kibitz.referee.texts.words import words
from kibitz.rules.match import Points
from kibitz.rules.message import Message, Refusal, say
from kibitz.rules.pad import LAST_DATE, MAX_ROUNDS, exact_sum
from kibitz.rules.typed_score import typed_score, with_minus_first
from kibitz.scorebook.exports import SETTINGS, from_cell, guest_name

NEEDED = ("match", "date", "game", "player", "points", "winner")
SEPARATORS = ",;\t"
LINES_ABOVE_HEADER = 20  # at most; people put a title there
YES, NO = ("yes", "ja", "true", "wahr", "1", "y", "x"), ("no", "nein", "false", "falsch", "0", "n")
WHOLE = re.compile(r"([0-9]{1,12}|[0-9]{1,3}(?:[.,'\s][0-9]{3}){1,3})(?:[.,]00?)?")  # 2700, 2,700 or 2700.0
OF_THE_MATCH = ("date", "game", "status", *SETTINGS, "seconds", "note")
OF_THE_SEAT = ("player", "total", "rank", "winner", "team", "resigned")

Cells = Mapping[str, str]  # by column, without the empty ones


@dataclass(slots=True)
class _Column:
    """One player's part of a sheet."""

    cells: dict[str, str] = field(default_factory=dict)
    scores: dict[int, Points | None] = field(default_factory=dict)  # by round


@dataclass(slots=True)
class _Sheet:
    line: int
    cells: dict[str, str] = field(default_factory=dict)
    columns: dict[int | str, _Column] = field(default_factory=dict)  # by seat, or in older files by name
    row_names: dict[int, str] = field(default_factory=dict)
    fault: Message | None = None

    def add(self, cells: Cells) -> None:
        _take(self.cells, cells, OF_THE_MATCH)
        column = self.columns.setdefault(_whole(cells, "seat") or fold(cells.get("player", "")), _Column())
        _take(column.cells, cells, OF_THE_SEAT)
        number, score = _whole(cells, "round") or 1, _score(cells, "points")
        if number > MAX_ROUNDS:
            raise Refusal("no_such_round", round=number)
        if column.scores.setdefault(number, score) != score:
            raise Refusal("import_rows_differ", column="points")
        if "row" in cells:
            self.row_names[number] = one_line(cells["row"], MAX_NAME_LENGTH)


def sheet_plays(text: str) -> Iterator[Found]:
    sheets: dict[str, _Sheet] = {}
    for line, cells in _rows(text):
        sheet = sheets.setdefault(fold(cells.get("match")) or f"line {line}", _Sheet(line))
        if len(sheets) > MAX_PLAYS:
            raise Refusal("import_too_many", most=MAX_PLAYS)
        try:
            sheet.add(cells)
            _require(cells, "match")
        except Refusal as refusal:
            sheet.fault = sheet.fault or say("import_in_line", line=line, cause=refusal.message.as_json())
    dates = Dates(sheet.cells.get("date", "") for sheet in sheets.values())
    for match, sheet in sheets.items():
        try:
            play: Play | Message = sheet.fault or _play(match, sheet, dates)
        except Refusal as refusal:
            play = refusal.message
        details = [one_line(sheet.cells[key], MAX_TITLE_LENGTH) for key in ("game", "date") if key in sheet.cells]
        yield Found(say("import_sheet", line=sheet.line, details=details or ["?"]), play)


def _rows(text: str) -> Iterator[tuple[int, Cells]]:
    lines = io.StringIO(text, newline="")
    for header_line, line in enumerate(islice(lines, LINES_ABOVE_HEADER + 1), 1):
        if separator := next((one for one in SEPARATORS if _is_header(line, one)), None):
            yield from _rows_below(chain([line], lines), separator, header_line)
            return
    raise Refusal("import_unknown_file")


def _is_header(line: str, separator: str) -> bool:
    return {"match", "player"} <= {_column_name(cell) for cell in line.split(separator)}


def _column_name(cell: str) -> str:
    return "_".join(cell.replace('"', "").lower().split())


def _rows_below(lines: Iterator[str], separator: str, header_line: int) -> Iterator[tuple[int, Cells]]:
    reader = csv.reader(lines, delimiter=separator)
    try:
        header = [_column_name(cell) for cell in next(reader)]
        if lacking := [name for name in NEEDED if name not in header]:
            raise Refusal("import_column_missing", columns=lacking)
        for row in reader:
            cells = {name: from_cell(cell.strip()) for name, cell in zip(header, row, strict=False) if cell.strip()}
            if cells and fold(cells.get("match")) != "match":  # two files may have been pasted together
                yield header_line - 1 + reader.line_num, cells
    except csv.Error as error:
        raise Refusal("import_not_csv", line=header_line - 1 + reader.line_num) from error


def _take(known: dict[str, str], cells: Cells, names: tuple[str, ...]) -> None:
    """What every row repeats. Where they disagree, somebody has changed only some."""
    for name in names:
        if name in cells and known.setdefault(name, cells[name]).casefold() != cells[name].casefold():
            raise Refusal("import_rows_differ", column=name)


def _play(match: str, sheet: _Sheet, dates: Dates) -> Play:
    cells, status = sheet.cells, fold(sheet.cells.get("status", "finished"))
    if status == "unfinished":
        raise Refusal("import_unfinished")
    if status not in ("finished", "abandoned"):
        raise Refusal("import_bad_cell", column="status", text=one_line(status, 40))
    by_seat = all(isinstance(key, int) for key in sheet.columns)
    columns = [sheet.columns[key] for key in (sorted(sheet.columns) if by_seat else sheet.columns)]
    rounds = max(max(column.scores) for column in columns)
    seats = tuple(_participant(seat, column, rounds) for seat, column in enumerate(columns))
    has_points = any("total" in column.cells for column in columns) or any(_has_score(seat) for seat in seats)
    rows = [sheet.row_names.get(number, str(number)) for number in range(1, rounds + 1)] if sheet.row_names else None
    title = one_line(_require(cells, "game"), MAX_TITLE_LENGTH)
    options = {
        "title": None if title == words(say("game_name", game="pad")) else title,
        "highest_wins": _flag(cells, "highest_wins", not _lowest_ranks_first(columns, seats)),
        "no_points": _flag(cells, "no_points", not has_points),
        "cooperative": _flag(cells, "cooperative"),
        "skip_blank": _flag(cells, "skip_blank", True),
        "target": _score(cells, "target"),
        "rounds": _whole(cells, "rounds") or None,
        "rows": rows,
    }
    return Play(
        # A spreadsheet may have taken an id that has only digits for a number, and rounded it.
        id=match if re.fullmatch("[0-9a-f]{16}", match) else id_for(f"CSV {match} {cells.get('date')}"),
        started_at=dates.read(_require(cells, "date")),
        options=options,
        seats=seats,
        seconds=min(_whole(cells, "seconds"), LAST_DATE),
        note=printable(cells.get("note", "")),
        abandoned=status == "abandoned",
    )


def _participant(seat: int, column: _Column, rounds: int) -> Participant:
    cells = column.cells
    name = one_line(cells.get("player", ""), MAX_NAME_LENGTH)
    scores = tuple(column.scores.get(number) for number in range(1, rounds + 1))
    total = _score(cells, "total")
    if total is not None and total != exact_sum(score or 0 for score in scores):
        raise Refusal("import_total_differs", name=name, total=total)
    return Participant(
        name=None if name in ("", guest_name(seat)) else name,
        scores=scores,
        winner=_flag(cells, "winner"),
        team=one_line(cells.get("team", ""), MAX_NAME_LENGTH) or None,
        resigned=_flag(cells, "resigned"),
    )


def _has_score(seat: Participant) -> bool:
    return any(score is not None for score in seat.scores)


def _lowest_ranks_first(columns: list[_Column], seats: tuple[Participant, ...]) -> bool:
    """The first release's files do not say whether the lowest total wins, but their ranks show it."""
    ranked = sorted(
        (_whole(column.cells, "rank"), exact_sum(score or 0 for score in seat.scores))
        for column, seat in zip(columns, seats, strict=True)
        if "rank" in column.cells
    )
    totals = [total for _, total in ranked]
    return len(set(totals)) > 1 and totals == sorted(totals)


def _require(cells: Cells, column: str) -> str:
    if column not in cells:
        raise Refusal("import_cell_empty", column=column)
    return cells[column]


def _flag(cells: Cells, column: str, default: bool = False) -> bool:
    if column in cells and fold(cells[column]) not in YES + NO:
        raise Refusal("import_bad_cell", column=column, text=one_line(cells[column], 40))
    return fold(cells[column]) in YES if column in cells else default


def _score(cells: Cells, column: str) -> Points | None:
    return typed_score(with_minus_first(cells.get(column, "")))


def _whole(cells: Cells, column: str) -> int:
    """0 for an empty cell."""
    if (found := WHOLE.fullmatch(cells.get(column, "0"))) is None:
        raise Refusal("import_bad_cell", column=column, text=one_line(cells[column], 40))
    return int(re.sub("[^0-9]", "", found[1]))
