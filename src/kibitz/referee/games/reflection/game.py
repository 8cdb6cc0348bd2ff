"""Reflection's sheet, announcements and buttons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, TypedDict

from pydantic import Field

from kibitz.inputs import Model, validated
from kibitz.referee.effects import News
from kibitz.referee.games.game import Game
from kibitz.referee.games.reflection.facts import ReflectionFacts
from kibitz.referee.games.reflection.figures import BEST_FOUND
from kibitz.referee.games.reflection.photos import ReflectionPhotos
from kibitz.referee.games.reflection.prompts import side_prompt
from kibitz.referee.games.reflection.watch import ReflectionWatch
from kibitz.referee.matches.so_far import MatchSoFar
from kibitz.referee.texts.prompt import Prompt, lit
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Json, Message, Refusal, say
from kibitz.rules.reflection.card import SIDES, Card, Side
from kibitz.rules.reflection.match import (
    DEFAULT_ROUNDS,
    Choose,
    Correct,
    CorrectCard,
    Count,
    Place,
    Reflection,
    Reveal,
    Round,
    Turn,
)
from kibitz.scorebook.records import Player

MAX_ROUNDS = 100
SIDE_BUTTONS: dict[str, Side] = {"blue": "left", "red": "right"}


class ReflectionOptions(Model):
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    target: Annotated[int, Field(ge=1, le=1000)] | None = None
    best_side: bool = False

    @property
    def last_round(self) -> int:
        return self.rounds or (MAX_ROUNDS if self.target else DEFAULT_ROUNDS)


class ReflectionSheet(TypedDict):
    round: int
    turner: Seat
    open: list[Json]  # the turns that have no score yet
    rounds: list[Json]


class ReflectionGame(Game[Reflection, ReflectionOptions, ReflectionFacts]):
    name = "reflection"
    figures = (BEST_FOUND,)
    menu_button = "yellow"
    actions = (Reveal, Place, Choose, Count, Correct, CorrectCard)
    photos = ReflectionPhotos()
    under_camera = "token"
    oldest_starts = True

    def facts_from(self, stored: Json) -> ReflectionFacts:
        return validated(ReflectionFacts, stored)

    def options(self, given: Json, facts: ReflectionFacts | None) -> ReflectionOptions:
        options = validated(ReflectionOptions, given)
        return options.model_copy(update={"rounds": options.last_round})

    def goal(self, options: ReflectionOptions) -> Message:
        if options.target is None:
            return say("goal_rounds", rounds=options.last_round)
        if options.last_round < MAX_ROUNDS:
            return say("goal_points_or_rounds", points=options.target, rounds=options.last_round)
        return say("goal_points", points=options.target)

    def seated(self, players: Sequence[Player], facts: ReflectionFacts) -> tuple[Player, ...]:
        """A player with no token gets the one of their button: the first taught for button 1, and so on."""
        taught, given = list(facts.tokens), [player.token for player in players if player.token]
        if len(set(given)) < len(given) or not set(given) <= set(taught) or len(players) > len(taught):
            raise Refusal("token_each", tokens=taught)
        seated = []
        for player in players:
            start = (player.button or 1) - 1
            token = player.token or next(t for t in taught[start:] + taught[:start] if t not in given)
            given.append(token)
            seated.append(player.model_copy(update={"token": token}))
        return tuple(seated)

    def begin(self, seats: int, options: ReflectionOptions) -> Reflection:
        return Reflection(
            seats=seats, last_round=options.last_round, target=options.target, best_side=options.best_side
        )

    def about(self, state: Reflection) -> dict[str, int]:
        return {"round": len(state.rounds)}

    def sheet(self, state: Reflection) -> ReflectionSheet:
        return {
            "round": state.round,
            "turner": state.turner(state.round),
            "open": [{"round": n, "player": turn.player, "axis": turn.axis} for n, turn in state.open_turns],
            "rounds": [_round(one, all(map(one.scored, state.playing))) for one in state.rounds],
        }

    def points(self, state: Reflection) -> list[list[int | None]]:
        return [[(one.turn(seat) or Turn(seat)).score for seat in range(state.seats)] for one in state.rounds]

    def result(self, state: Reflection, names: Sequence[str]) -> Json:
        def turn(one: Turn) -> Json:
            return {"player": names[one.player], "axis": one.axis, "side": one.side, "score": one.score}

        return {"rounds": [list(map(turn, one.turns)) for one in state.rounds]}

    def announce(self, before: Reflection, action: Action, after: Reflection) -> list[News]:
        if isinstance(action, Reveal):
            return [News(say("reflection_round", round=len(after.rounds)))]
        if isinstance(action, CorrectCard):
            turns = zip(before.rounds[action.round - 1].turns, after.rounds[action.round - 1].turns, strict=True)
            changed = (new for old, new in turns if new.score != old.score)
            scores = (say("reflection_corrected", player=t.player, score=t.score, round=action.round) for t in changed)
            return list(map(News, (say("reflection_card_fixed", round=action.round), *scores)))
        if not isinstance(action, Place | Choose | Count | Correct):
            return []
        player, news = action.player, []
        for number, one in enumerate(after.rounds, 1):
            old = before.rounds[number - 1] if number <= len(before.rounds) else Round()
            if (turn := one.turn(player)) is None or turn == old.turn(player):
                continue
            if turn.score is None or isinstance(action, Place):
                news.append(News(say("reflection_placed", player=player, axis=turn.axis), seat=player))
            if turn.score is not None and turn.corrected:
                news.append(News(say("reflection_corrected", player=player, score=turn.score, round=number)))
            elif turn.score is not None:
                news.append(News(say("reflection_scored", player=player, score=turn.score), seat=player))
            if one.card and not old.scored(player) and all(map(one.scored, after.playing)):
                best = _best(one.card)
                news.append(News(say("reflection_best", axis=best["axis"], score=best["score"])))
        return news

    def prompt(self, match: MatchSoFar[Reflection]) -> Prompt:
        state = match.state
        number, turn = state.open_turns[0] if state.open_turns else (state.round, Turn(state.turner(state.round)))
        if turn.axis is not None:
            return side_prompt(state, number, turn)
        if state.open_turns:
            waiting = [one.player for n, one in state.open_turns if n == number]
            return Prompt(say("reflection_count", players=waiting, round=number), lit(waiting, "slow"))
        return Prompt(say("reflection_turn_and_count", player=turn.player, round=number), lit([turn.player], "slow"))

    def colour_tapped(self, state: Reflection, colour: str, seat: Seat | None) -> Action | None:
        placed = [turn.player for _, turn in state.open_turns if turn.axis is not None]
        if colour not in SIDE_BUTTONS or not placed:
            return None
        return Choose(placed[0] if seat is None else seat, SIDE_BUTTONS[colour])

    def watch(self, match: MatchSoFar[Reflection], facts: ReflectionFacts) -> ReflectionWatch:
        return ReflectionWatch(match, facts)


def _best(card: Card) -> Json:
    axis = card.best_axis()
    side = card.best_side(axis)
    return {"axis": axis, "side": side, "score": card.score(axis, side), "seen": card.seen(axis, side)}


def _round(one: Round, complete: bool) -> Json:
    card = one.card

    def towards(turn: Turn) -> Json | None:
        return {side: card.towards(turn.axis, side) for side in SIDES} if card and turn.axis is not None else None

    return {
        "card": card and asdict(card),
        "turns": [asdict(turn) | {"towards": towards(turn)} for turn in one.turns],
        "best": _best(card) if card and complete else None,
    }
