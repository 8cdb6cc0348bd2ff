"""What the printed card of each game says of the panel. A test presses every line of it."""

from __future__ import annotations

from dataclasses import dataclass

from kibitz.referee.games.registry import game_named
from kibitz.rules.message import Message, say


@dataclass(frozen=True)
class Press:
    button: str  # a colour, or "seat" for the player's own
    held: bool = False


@dataclass(frozen=True)
class Line:
    text: Message
    presses: tuple[Press, ...]
    any_one: bool = False  # one of the presses, and not one after another


@dataclass(frozen=True)
class Part:
    heading: Message
    lines: tuple[Line, ...]


SEAT, YELLOW, BLUE, RED = map(Press, ("seat", "yellow", "blue", "red"))
HOLD_SEAT, HOLD_YELLOW, HOLD_RED = (Press(button, held=True) for button in ("seat", "yellow", "red"))

_YES_OR_NO = Line(say("guide_yes_or_no"), (BLUE, RED), any_one=True)
_SCORES = Line(say("guide_scores"), (YELLOW,))
_PLAYING = {
    "reflection": (
        Line(say("guide_left"), (BLUE,)),
        Line(say("guide_right"), (RED,)),
        _YES_OR_NO,
        _SCORES,
    ),
    "leaves": (
        Line(say("guide_stop"), (SEAT,)),
        _YES_OR_NO,
        Line(say("guide_overrule"), (RED,)),
        Line(say("guide_skip"), (BLUE, BLUE)),
        _SCORES,
    ),
    "mirror": (
        Line(say("guide_guess"), (YELLOW, BLUE, RED), any_one=True),
        Line(say("guide_show"), (YELLOW, BLUE, RED), any_one=True),
        _YES_OR_NO,
        Line(say("guide_own_word"), (HOLD_SEAT, SEAT), any_one=True),
    ),
}


def guide(name: str) -> tuple[Part, ...]:
    game = game_named(name)
    assert game.menu_button is not None
    own = Press(game.menu_button)
    start = Line(say("guide_start_oldest" if game.oldest_starts else "guide_start"), (own, SEAT, own))
    leaving = Line(say("guide_resign"), (HOLD_RED, SEAT)), Line(say("guide_abandon"), (HOLD_RED, BLUE))
    afterwards = Line(say("guide_rematch"), (BLUE,)), Line(say("guide_menu"), (HOLD_RED,))
    return (
        Part(say("guide_before"), (start,)),
        Part(say("guide_playing"), (*_PLAYING[name], Line(say("guide_undo"), (HOLD_YELLOW,)), *leaving)),
        Part(say("guide_after"), afterwards),
    )
