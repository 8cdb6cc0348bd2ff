"""Reflection as it is taught, and at random moments of play."""

from __future__ import annotations

from random import Random

from kibitz.rules.message import Json
from kibitz.rules.reflection.card import COLOURS, SIDES, Card
from kibitz.simulator.paint import circle, rectangle, rotated
from kibitz.simulator.reflection.art import PROFILES
from kibitz.simulator.reflection.design import Design
from kibitz.simulator.reflection.stage import home, lying_card, pack, stage, standing_token
from kibitz.simulator.rig import Rig
from kibitz.simulator.simulation import Owner, Setup, deal
from kibitz.simulator.spread import nudged, spreads
from kibitz.simulator.things import Pose, Thing


def on_show(design: Design) -> list[Thing]:
    return stage(design, design.card(0))


def lessons(design: Design, owner: Owner) -> list[Json]:
    card, pose = design.card(0), Pose(turn=owner.rng.uniform(-5, 5))
    profile = PROFILES[design.token_shape]
    # A finger goes to the middle of what it sees: the top of a flat token, the body of a tall one.
    tapped_at = min(profile[-1][0], 1.2) * design.token_radius

    def tap(point: tuple[float, float]) -> list[float]:
        return owner.tap(pose.of(design.on_card(point)))

    lesson = {
        "photo": owner.photo(stage(design, card, pose=pose)),
        "corners": owner.taps(pose.of(rectangle(*design.size))),
        "axes": [{"number": axis.number, "from": tap(axis.start), "to": tap(axis.end)} for axis in card.axes],
        "spheres": {sphere.colour: tap(sphere.centre) for sphere in card.spheres},
        "tokens": {name: owner.tap((*home(design, name).at, tapped_at)) for name, _ in design.tokens},
    }
    return [lesson]


def deck(design: Design, owner: Owner) -> list[Json]:
    cards: list[Json] = []
    for spread in spreads(range(design.faces or 0), design.size, owner.rig, owner.rng):
        laid = [(design.card(number), nudged(place, owner.rng)) for number, place in spread]
        photo = owner.photo([lying_card(design, card, pose) for card, pose in laid])
        cards += [{"photo": photo, **tapped_card(design, card, pose, owner)} for card, pose in laid]
    return cards


def tapped_card(design: Design, card: Card, pose: Pose, owner: Owner) -> Json:
    """A card of deck.json, without its photo."""

    def tap(point: tuple[float, float]) -> list[float]:
        return owner.tap(pose.of(design.on_card(point)))

    return {
        "corners": owner.taps(pose.of(rectangle(*design.size))),
        "axes": [{"number": axis.number, "from": tap(axis.start), "to": tap(axis.end)} for axis in card.axes],
        "spheres": {colour: [tap(one.centre) for one in card.spheres if one.colour == colour] for colour in COLOURS},
    }


def truth(card: Card, tokens: dict[str, int]) -> Json:
    scores = {str(axis.number): {side: card.score(axis.number, side) for side in SIDES} for axis in card.axes}
    return {"status": "ok", "scores": scores, "tokens": tokens}


def random_setup(design: Design, rig: Rig, rng: Random, present: bool) -> Setup:
    dealt, shown = deal(design.faces, rng)
    card = design.twin(dealt, rng.randrange(100)) if shown == "twin" else design.card(dealt)
    pose = Pose((rng.uniform(-18, 18), rng.uniform(-14, 14)), rng.uniform(0, 360))
    outline = pose.of(rectangle(*design.size) * 1.08)
    bearing = rng.choice((35, 145, 215, 325)) + rng.uniform(-8, 8)
    pile = pack(design, design.card(0), bearing, rng.uniform(0, 360))
    beside = [pile] if rng.random() < 0.5 and not rig.hides(pile, outline) else []
    if not present:
        return Setup(beside + stage(design, None), [outline], {"status": "empty"})

    spheres = [
        pose.of(design.on_card(one.centre) + circle(0.6 * one.radius * design.size[0], 8)) for one in card.spheres
    ]
    placed, tokens = {}, []
    for (name, _), number in zip(design.tokens, rng.sample(range(1, design.numbers + 1), 4), strict=True):
        off_centre = rotated((rng.uniform(0, 0.35) * design.disc_radius, 0), rng.uniform(0, 360))
        token = standing_token(design, name, pose.then(design.number_at(number) + off_centre, rng.uniform(0, 90)))
        # Nobody could know of a sphere behind a leaning token, so such a token stays at home.
        if rng.random() < 0.55 and not any(rig.hides(token, sphere) for sphere in spheres):
            placed[name] = number
        else:
            waiting = home(design, name).then((rng.uniform(-25, 25), rng.uniform(-6, 12)), rng.uniform(0, 90))
            token = standing_token(design, name, waiting)
            if rig.hides(token, outline):
                continue
        tokens.append(token)
    return Setup([*beside, stage(design, card, pose=pose)[0], *tokens], [outline], truth(card, placed), shown == "own")
