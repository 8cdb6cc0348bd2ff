"""Bunte Blätter's sheet, announcements and buttons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Annotated

from pydantic import Field

from kibitz.inputs import Model, validated
from kibitz.referee.games.game import Game
from kibitz.referee.games.leaves.watch import LeavesWatch
from kibitz.referee.matches.actions import Hint
from kibitz.referee.matches.match import Match
from kibitz.referee.texts.prompt import News, Prompt, lit, yes_or_no
from kibitz.rules.leaves.match import DEFAULT_TARGET, Correct, Judge, Leaves, Overrule, Skip, Stop
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Json, Message, say

FRESH_VERDICT = 30.0  # seconds in which one press overrules; later the panel asks first


class _Options(Model):
    target: Annotated[int, Field(ge=1, le=32)] = DEFAULT_TARGET


class LeavesGame(Game[Leaves]):
    actions = (Stop, Judge, Overrule, Skip, Correct, Hint)
    under_camera = "place"

    def options(self, given: Json, facts: Json | None) -> Json:
        return validated(_Options, given).model_dump()

    def begin(self, seats: int, options: Json) -> Leaves:
        return Leaves(seats=seats, target=options["target"])

    def about(self, state: Leaves) -> dict[str, int]:
        return {"round": len(state.rounds), "claim": len(state.claims)}

    def sheet(self, state: Leaves) -> Json:
        rounds = [
            {"claims": list(map(asdict, one.claims)), "done": one.done, "taker": one.taker, "corrected": one.corrected}
            for one in state.rounds
        ]
        now = {"round": state.round, "turner": state.turner, "queue": state.queue, "out": state.current.out}
        return now | {"rounds": rounds}

    def points(self, state: Leaves) -> list[list[int | None]]:
        return [[int(one.taker == seat) for seat in range(state.seats)] for one in state.rounds if one.done]

    def result(self, state: Leaves, names: Sequence[str]) -> Json:
        return {
            "claims": [{"player": names[claim.player], "correct": claim.correct} for claim in state.claims],
            "rounds": [names[one.taker] for one in state.rounds if one.taker is not None],
        }

    def announce(self, before: Leaves, action: Action, after: Leaves) -> list[News]:
        match action:
            case Stop(player):
                return [News(say("leaves_stop", player=player), seat=player)]
            case Skip():
                return [News(say("leaves_skipped"))]
            case Correct(number, None):
                return [News(say("leaves_corrected_to_nobody", round=number))]
            case Correct(number, player):
                return [News(say("leaves_corrected", round=number, player=player))]
            case Judge():
                return _verdict(after, len(after.claims))
            case Overrule(claim):
                return [News(say("leaves_overruled")), *_verdict(after, claim or len(before.claims))]
        return []

    def prompt(self, match: Match[Leaves]) -> Prompt:
        state = match.state
        if state.queue:
            right, wrong = (partial(match.do, Judge(correct)) for correct in (True, False))
            return yes_or_no(say("leaves_is_it_right", player=state.queue[0]), state.queue[0], right, wrong)
        building = [seat for seat in state.playing if seat not in state.current.out]
        if state.current.out:
            return Prompt(say("leaves_build", players=building), lit(building))
        return Prompt(say("leaves_turn_and_build", player=state.turner), lit(building))

    def seat_pressed(self, state: Leaves, seat: Seat, at: float) -> Action | None:
        return Stop(seat, pressed_at=at)

    def colour_tapped(self, state: Leaves, colour: str, seat: Seat | None) -> Action | None:
        return {"red": Overrule(), "blue": Skip()}.get(colour)

    def confirmation(self, match: Match[Leaves], action: Action) -> Message | None:
        if isinstance(action, Skip):
            return say("leaves_confirm_skip")
        verdicts = [entry.t for entry in match.record.entries if entry.command["do"] in (Judge.do, Overrule.do)]
        return say("leaves_confirm_overrule") if verdicts and match.t - verdicts[-1] > FRESH_VERDICT else None

    def watch(self, match: Match[Leaves], facts: Json) -> LeavesWatch:
        return LeavesWatch(match, facts)


def _verdict(state: Leaves, number: int) -> list[News]:
    one, claim = [(one, claim) for one in state.rounds for claim in one.claims][number - 1]
    if claim.correct:
        return [News(say("leaves_right", player=claim.player), "right", claim.player)]
    news = [News(say("leaves_wrong", player=claim.player), "wrong", claim.player)]
    if one.taker is not None:
        news.append(News(say("leaves_last_left", player=one.taker), "right", one.taker))
    elif not one.done and not one.queue:
        news.append(News(say("leaves_go_on")))
    return news
