"""What the LEDs show: a verdict or the scores for a moment, and otherwise what is awaited."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping, Sequence

from kibitz.referee.effects import News
from kibitz.referee.ports import ANSWER_BUTTONS, SEAT_BUTTONS, Light
from kibitz.referee.texts.prompt import Prompt
from kibitz.rules.match import Seat
from kibitz.scorebook.records import Player

Lights = Mapping[str, Light]

VERDICT = 2.0  # seconds
NOTICE = 0.6  # seconds
BLINK = 0.3  # seconds on, and as long off: slow enough to count
MOST_TENS = 30  # blinks; nobody counts further


class Display:
    def __init__(self) -> None:
        self._shows: deque[tuple[float, Lights]] = deque()  # each with the time at which it ends
        self._counting = False

    @property
    def deadline(self) -> float:
        return self._shows[0][0] if self._shows else math.inf

    def showing(self, now: float) -> Lights | None:
        while self._shows and self._shows[0][0] <= now:
            self._shows.popleft()
        return self._shows[0][1] if self._shows else None

    def announce(self, news: Sequence[News], players: Sequence[Player], now: float) -> None:
        """Verdicts that come together are shown in turn. Later ones replace them, so the lights never lag behind."""
        shows: list[tuple[float, Lights]] = []
        for one in news:
            seat = [] if one.seat is None else [one.seat]
            if one.signal == "right":
                shows.append((VERDICT, of_seats(dict.fromkeys(seat, "on"), players) | {"blue": "on"}))
            elif one.signal == "wrong":
                shows.append((VERDICT, of_seats(dict.fromkeys(seat, "fast"), players) | {"red": "on"}))
            elif one.signal == "ask":
                shows.append((NOTICE, dict.fromkeys(ANSWER_BUTTONS, "fast")))
        if shows or (news and self._counting):
            self._play(shows, now, counting=False)

    def count(self, totals: Sequence[float], players: Sequence[Player], now: float) -> None:
        """Each player in turn: yellow blinks the tens and blue the ones, with red lit for a total below zero."""
        shows: list[tuple[float, Lights]] = []
        for seat, total in enumerate(totals):
            base = of_seats({seat: "on"}, players)
            if total < 0:
                base["red"] = "on"
            tens, ones = divmod(int(abs(total)), 10)
            shows.append((NOTICE, base))
            for colour in ["yellow"] * min(tens, MOST_TENS) + ["blue"] * ones:
                shows += [(BLINK, {**base, colour: "on"}), (BLINK, base)]
            shows.append((NOTICE, {}))
        self._play(shows, now, counting=True)

    def _play(self, shows: Sequence[tuple[float, Lights]], now: float, counting: bool) -> None:
        self._shows, self._counting = deque(), counting
        for seconds, lights in shows:
            now += seconds
            self._shows.append((now, lights))


def of_seats(seats: Mapping[Seat, Light], players: Sequence[Player]) -> dict[str, Light]:
    buttons = {seat: players[seat].button for seat in seats}
    return {SEAT_BUTTONS[button - 1]: seats[seat] for seat, button in buttons.items() if button}


def of_prompt(prompt: Prompt, players: Sequence[Player]) -> dict[str, Light]:
    return of_seats(prompt.seats, players) | dict(prompt.answers)
