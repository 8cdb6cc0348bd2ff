"""A drawn picture, laid onto a table under changing light."""

import cv2
import numpy as np
import pytest

from kibitz.vision.base.geometry import distances, lengths, outline_of, pose_between
from kibitz.vision.base.outlines import find_outlines
from kibitz.vision.base.reference import Reference
from kibitz.vision.base.sampling import Pyramid

SIZE = (160, 200)
CORNERS = np.array([(330.0, 110), (560, 290), (340, 570), (110, 390)])
SPOT, ELSEWHERE = np.array([50, 60]), np.array([110, 150])


def printed(seed=1, stock=(190, 205, 210)):
    rng, picture = np.random.default_rng(seed), np.full((*SIZE[::-1], 3), stock, np.uint8)
    for _ in range(25):
        start, end, centre = rng.integers((10, 10), (150, 190), (3, 2)).tolist()
        cv2.line(picture, start, end, (70, 70, 70), 1, cv2.LINE_AA)
        cv2.circle(picture, centre, 5, rng.integers(40, 200, 3).tolist(), cv2.FILLED, cv2.LINE_AA)
    return picture


def on_table(picture, corners=CORNERS, light=lambda frame: frame):
    frame = np.full((700, 800, 3), (50, 80, 120), np.uint8)
    pose = pose_between(outline_of(SIZE), corners)
    cv2.warpPerspective(picture, pose, (800, 700), frame, borderMode=cv2.BORDER_TRANSPARENT)
    noise = np.random.default_rng(0).normal(0, 2, frame.shape)
    return Pyramid(np.clip(light(frame.astype(np.float32)) + noise, 0, 255).astype(np.uint8))


def with_token(colour):
    return cv2.circle(printed(), SPOT.tolist(), 12, colour, cv2.FILLED)


LIGHTS = {
    "even": lambda frame: frame,
    "warm and dim": lambda frame: frame * (0.3, 0.42, 0.55),
    "half in shadow": lambda frame: frame * np.interp(np.arange(800), (300, 380), (0.55, 1))[:, None],
    "sheen": lambda frame: frame * 0.7 + 60,
    "overexposed": lambda frame: frame * 1.45,
    "soft": lambda frame: cv2.GaussianBlur(frame, (0, 0), 2),
}


@pytest.mark.parametrize("light", LIGHTS)
def test_it_is_found_in_any_light_and_only_the_token_covers_it(light):
    reference, frame = Reference(printed()), on_table(with_token((200, 60, 150)), light=LIGHTS[light])
    pose = reference.find(frame, 1.8)
    assert lengths(reference.corners_at(pose) - CORNERS).max() < 2.5
    comparison = reference.compare(frame, pose)
    assert (comparison.state_around(SPOT, 10), comparison.state_around(ELSEWHERE, 35)) == ("covered", "same")


def test_another_picture_is_neither_found_nor_followed():
    reference, frame = Reference(printed()), on_table(printed(seed=2))
    assert reference.find(frame, 1.8) is None
    assert reference.follow(frame, reference.pose_at(CORNERS)) is None


def test_it_is_followed_after_a_knock_with_a_third_of_it_under_a_hand():
    picture, reference = printed(), Reference(printed())
    picture[:70] = (110, 140, 200)
    pose = reference.follow(on_table(picture, CORNERS + np.array([9, -7])), reference.pose_at(CORNERS))
    assert lengths(reference.corners_at(pose) - CORNERS - (9, -7)).max() < 3


def test_what_glare_burns_out_and_what_lies_outside_the_frame_is_never_the_same():
    reference = Reference(printed())
    glare = on_table(cv2.circle(printed(), SPOT.tolist(), 25, (255, 255, 255), cv2.FILLED))
    assert reference.compare(glare, reference.pose_at(CORNERS)).state_around(SPOT, 15) == "unclear"
    cut = reference.compare(on_table(printed(), corners := CORNERS - (0, 260)), reference.pose_at(corners))
    assert (cut.state_around(np.array([20, 20]), 10), cut.state_around(ELSEWHERE, 15)) == ("unclear", "same")


@pytest.mark.parametrize("stock", [(235, 235, 235), (25, 25, 25), (120, 80, 50)], ids=["light", "dark", "as bright"])
def test_the_outline_is_found_whatever_the_stock_and_a_token_on_its_edge_does_not_bend_it(stock):
    frame = on_table(printed(stock=stock)).frame
    cv2.circle(frame, CORNERS[:2].mean(axis=0).astype(int).tolist(), 20, stock, cv2.FILLED)
    errors = [distances(CORNERS, corners).min(axis=1).max() for corners in find_outlines(Pyramid(frame))]
    assert min(errors) < 4
