"""Bunte Blätter's sheet, announcements and buttons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, TypedDict

from pydantic import Field

from kibitz.inputs import Model, validated
from kibitz.referee.effects import News, proposing
from kibitz.referee.games.game import Game
from kibitz.referee.games.leaves.facts import LeavesFacts
from kibitz.referee.games.leaves.figures import QUICKEST_CLAIM
from kibitz.referee.games.leaves.photos import LeavesPhotos
from kibitz.referee.games.leaves.watch import LeavesWatch
from kibitz.referee.matches.actions import Hint
from kibitz.referee.matches.so_far import MatchSoFar
from kibitz.referee.texts.prompt import Prompt, lit, yes_or_no
from kibitz.rules.leaves.match import DEFAULT_TARGET, Correct, Judge, Leaves, Overrule, Skip, Stop
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Json, Message, say

FRESH_VERDICT = 30.0  # seconds in which one press overrules; later the panel asks first


class LeavesOptions(Model):
    target: Annotated[int, Field(ge=1, le=32)] = DEFAULT_TARGET


class LeavesSheet(TypedDict):
    round: int
    turner: Seat
    queue: tuple[Seat, ...]
    out: tuple[Seat, ...]
    rounds: list[Json]


class LeavesGame(Game[Leaves, LeavesOptions, LeavesFacts]):
    name = "leaves"
    figures = (QUICKEST_CLAIM,)
    menu_button = "blue"
    actions = (Stop, Judge, Overrule, Skip, Correct, Hint)
    photos = LeavesPhotos()
    under_camera = "place"
    samples_path = "leaves"

    def facts_from(self, stored: Json) -> LeavesFacts:
        return validated(LeavesFacts, stored)

    def samples(self, facts: LeavesFacts) -> list[str]:
        return list(facts.kinds)

    def options(self, given: Json, facts: LeavesFacts | None) -> LeavesOptions:
        return validated(LeavesOptions, given)

    def goal(self, options: LeavesOptions) -> Message:
        return say("goal_cards", cards=options.target)

    def begin(self, seats: int, options: LeavesOptions) -> Leaves:
        return Leaves(seats=seats, target=options.target)

    def about(self, state: Leaves) -> dict[str, int]:
        return {"round": len(state.rounds), "claim": len(state.claims)}

    def sheet(self, state: Leaves) -> LeavesSheet:
        rounds = [
            {"claims": list(map(asdict, one.claims)), "done": one.done, "taker": one.taker, "corrected": one.corrected}
            for one in state.rounds
        ]
        return {
            "round": state.round,
            "turner": state.turner,
            "queue": state.queue,
            "out": state.current.out,
            "rounds": rounds,
        }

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
                return _overruled(before, after, claim or len(before.claims))
        return []

    def prompt(self, match: MatchSoFar[Leaves]) -> Prompt:
        state = match.state
        if state.queue:
            right, wrong = (proposing(Judge(correct)) for correct in (True, False))
            return yes_or_no(say("leaves_is_it_right", player=state.queue[0]), state.queue[0], right, wrong)
        building = [seat for seat in state.playing if seat not in state.current.out]
        if state.current.out:
            return Prompt(say("leaves_build", players=building), lit(building))
        return Prompt(say("leaves_turn_and_build", player=state.turner), lit(building))

    def seat_pressed(self, state: Leaves, seat: Seat, at: float) -> Action | None:
        return Stop(seat, pressed_at=at)

    def colour_tapped(self, state: Leaves, colour: str, seat: Seat | None) -> Action | None:
        return {"red": Overrule(), "blue": Skip()}.get(colour)

    def confirmation(self, match: MatchSoFar[Leaves], action: Action) -> Message | None:
        if isinstance(action, Skip):
            return say("leaves_confirm_skip")
        verdicts = [entry.t for entry in match.record.entries if entry.command["do"] in (Judge.do, Overrule.do)]
        return say("leaves_confirm_overrule") if verdicts and match.t - verdicts[-1] > FRESH_VERDICT else None

    def watch(self, match: MatchSoFar[Leaves], facts: LeavesFacts) -> LeavesWatch:
        return LeavesWatch(match, facts)


def _overruled(before: Leaves, after: Leaves, claim: int) -> list[News]:
    number = [number for number, one in enumerate(before.rounds, 1) for _ in one.claims][claim - 1]
    giver, now = before.rounds[number - 1].taker, after.rounds[number - 1]
    if now.taker is None and not now.done:
        card = say("leaves_card_to_middle")
    elif now.taker is None:
        card = say("leaves_card_to_nobody", round=number)
    elif giver in (None, now.taker):
        card = say("leaves_card_to", round=number, player=now.taker)
    else:
        card = say("leaves_card_handed", round=number, giver=giver, player=now.taker)
    return [News(say("leaves_overruled")), *_verdict(after, claim), News(card)]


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
