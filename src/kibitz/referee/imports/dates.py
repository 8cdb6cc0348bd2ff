"""Dates as a spreadsheet writes them back: 2025-03-14 19:30, 14.03.25 19:30, or 3/14/2025 7:30 PM."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import product

from kibitz.inputs import tidy
from kibitz.referee.imports.text import one_line
from kibitz.rules.message import Refusal
from kibitz.rules.pad import LAST_DATE

TIMES = (" %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p", "")
PLAIN_DAYS = ("%d.%m.%Y", "%d.%m.%y", "%Y/%m/%d", "%Y-%m-%d", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%b %d, %Y")
DAY_FIRST, MONTH_FIRST = ("%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"), ("%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y")
EITHER_WAY = re.compile(r"\s*(\d\d?)[/-](\d\d?)[/-]")
MONTHS = 12
DAY_COUNT = re.compile(r"[0-9]{5}([.,][0-9]+)?")  # what a date cell shows once it has lost its format
DAY_ZERO = datetime(1899, 12, 30)


class Dates:
    """Whether 1/2 is in January or February, only the file's other dates can tell."""

    def __init__(self, texts: Iterable[str]) -> None:
        pairs = {(int(found[1]), int(found[2])): text for text in texts if (found := EITHER_WAY.match(text))}
        day_first, month_first = (any(pair[place] > MONTHS for pair in pairs) for place in (0, 1))
        open_to_doubt = [text for (one, other), text in pairs.items() if one != other]
        if day_first == month_first and open_to_doubt:
            raise Refusal("import_date_ambiguous", date=one_line(open_to_doubt[0], 40))
        days = (*PLAIN_DAYS, *(DAY_FIRST if day_first else MONTH_FIRST))
        self._forms = ["".join(form) for form in product(days, TIMES)]

    def read(self, text: str) -> float:
        text = tidy(text)
        if DAY_COUNT.fullmatch(text):
            return round(_seconds_since_1970(DAY_ZERO + timedelta(days=float(text.replace(",", ".")))))
        with suppress(ValueError):  # it has one of the other forms
            return _seconds_since_1970(datetime.fromisoformat(text))
        for form in self._forms:
            with suppress(ValueError):
                date = datetime.strptime(text, form)
                self._forms.sort(key=form.__ne__)  # the next date is most likely written alike
                return _seconds_since_1970(date)
        raise Refusal("import_bad_date", date=one_line(text, 40))


def _seconds_since_1970(date: datetime) -> float:
    """A date without a time zone is local."""
    try:
        seconds = date.timestamp()
    except (OverflowError, OSError, ValueError) as error:
        raise Refusal("import_bad_date", date=str(date)) from error
    if not 0 <= seconds <= LAST_DATE:
        raise Refusal("import_bad_date", date=str(date))
    return seconds
