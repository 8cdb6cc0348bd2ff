"""A small deck with points, and photos of hands of it."""

import json
from dataclasses import replace
from functools import cache

from kibitz.simulator.cards.setups import laid_out
from kibitz.simulator.optics import Optics
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import random_table
from kibitz.simulator.things import Pose
from kibitz.vision.lesson import Photo
from kibitz.vision.photo import encode_jpeg

POINTS = [10, 2.5, -4]  # of the taught cards, in their order
PLACES = [Pose((-100, -45), 20), Pose((-25, 50), 200), Pose((40, -45), 95), Pose((110, 45), 340)]
STRANGER = len(POINTS)  # a card that was not taught


@cache
def _table():
    table = random_table("cards", 1, illustrated=True).with_deck(len(POINTS))
    return replace(table, rig=Rig(Optics(table.design.span, tilt=12)))


@cache
def taught_cards():
    return [card | {"points": points} for card, points in zip(_table().lessons()[0]["cards"], POINTS, strict=True)]


def deck_document():
    return json.dumps({"game": "cards", "name": "Ours", "cards": taught_cards()}, default=Photo.as_url)


def photo_of_hand(*cards):
    design, rig = _table().design, _table().rig
    laid = [(design.all_faces[card], place) for card, place in zip(cards, PLACES, strict=False)]
    return encode_jpeg(rig.frame(laid_out(design, rig, laid).things))
