"""Any cards as they are taught, and as they lie about."""

from __future__ import annotations

import math
from random import Random

from kibitz.rules.message import Json
from kibitz.simulator.cards.art import lying_card
from kibitz.simulator.cards.design import Design, Face
from kibitz.simulator.paint import rectangle
from kibitz.simulator.rig import Rig
from kibitz.simulator.simulation import Owner, Setup, Verdict
from kibitz.simulator.spread import in_view, nudged, spreads
from kibitz.simulator.things import Pose

MAX_CARDS = 7  # in one scene
TRIES = 40  # to find free places
TWINS, STRANGERS = 0.15, 0.1  # of the cards in a scene


def deck(design: Design, owner: Owner) -> list[Json]:
    cards: list[Json] = []
    for spread in spreads(design.taught, design.size, owner.rig, owner.rng):
        laid = [(face, nudged(place, owner.rng)) for face, place in spread]
        photo = owner.photo([lying_card(design, face, pose) for face, pose in laid])
        for face, pose in laid:
            cards.append({"name": face.name, "photo": photo, "corners": owner.taps(pose.of(rectangle(*design.size)))})
    return cards


def lessons(design: Design, owner: Owner) -> list[Json]:
    return [{"cards": deck(design, owner)}]


def laid_out(design: Design, rig: Rig, cards: list[tuple[Face, Pose]]) -> Setup:
    """In the truth, a card that was not taught has no name."""
    truths = [
        {
            "name": face.name if face in design.taught else None,
            "centre": [round(float(value)) for value in rig.optics.pixels(pose.at)],
            "within": round(min(design.size) / 2 * rig.optics.px_per_mm),
        }
        for face, pose in cards
    ]
    things = [lying_card(design, face, pose) for face, pose in cards]
    return Setup(things, [pose.of(rectangle(*design.size)) for _, pose in cards], {"status": "ok", "cards": truths})


def random_setup(design: Design, rig: Rig, rng: Random, present: bool) -> Setup:
    if not present:
        return Setup([], [rectangle(*design.size)], {"status": "empty"})
    poses: list[Pose] = []
    for _ in range(TRIES):
        pose = Pose((design.span * rng.uniform(-0.6, 0.6), design.span * rng.uniform(-0.45, 0.45)), rng.uniform(0, 360))
        is_free = all(math.dist(pose.at, other.at) > math.hypot(*design.size) for other in poses)
        if is_free and in_view(pose.of(rectangle(*design.size) * 1.1), rig):
            poses.append(pose)
    faces = rng.sample(design.taught, min(rng.randint(2, MAX_CARDS), design.faces))
    cards = [(_or_untaught(design, face, rng), pose) for face, pose in zip(faces, poses, strict=False)]
    return laid_out(design, rig, cards)


def _or_untaught(design: Design, face: Face, rng: Random) -> Face:
    options = design.twin(face, rng), rng.choice(design.all_faces[design.faces :]), face
    return rng.choices(options, (TWINS, STRANGERS, 1 - TWINS - STRANGERS))[0]


def judge(truth: Json, found: Json) -> Verdict:
    """A wrong name is wrong, and a taught card that is not named is a question."""
    unnamed = [real for real in truth.get("cards", []) if real["name"]]
    for seen in (card for card in found.get("cards", []) if card["name"]):
        real = next((one for one in unnamed if math.dist(one["centre"], seen["centre"]) < one["within"]), None)
        if real is None or real["name"] != seen["name"]:
            return "wrong", f"{seen['name']} at {seen['centre']}, should be {real and real['name']}"
        unnamed.remove(real)
    return ("asked", f"not named: {[real['name'] for real in unnamed]}") if unnamed else ("right", "")
