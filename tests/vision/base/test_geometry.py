import numpy as np
import pytest

from kibitz.vision.base.geometry import area_of, grid, outline_of, pose_between, projected, scale_at, zoom
from kibitz.vision.base.sampling import Pyramid, sampled

RAMP = np.dstack([grid(np.arange(640), np.arange(480)), np.zeros((480, 640))]).astype(np.float32)  # each pixel's place
SLANTED = np.array([(120, 60), (520, 90), (480, 420), (90, 380)])


def test_a_zoom_keeps_the_outer_corners():
    assert projected(zoom(0.5, 2), outline_of((40, 10))) == pytest.approx(outline_of((20, 20)))


def test_the_scale_is_that_of_a_small_square_there():
    pose = pose_between(outline_of((100, 100)), SLANTED)
    assert scale_at(pose, (80, 20)) ** 2 == pytest.approx(
        area_of(projected(pose, outline_of((1, 1)) + np.array([80, 20]))), 1e-3
    )


@pytest.mark.parametrize("side", [400, 150, 40])
@pytest.mark.parametrize("has_levels", [False, True])
@pytest.mark.parametrize("way", ["straightened", "averaged"])
def test_a_straightened_picture_shows_what_its_pose_says_at_every_size(side, has_levels, way):
    pyramid, pose = Pyramid(RAMP), pose_between(outline_of((side, side)), SLANTED)
    if has_levels:
        pyramid.at_least(1 / 16)
    places = getattr(pyramid, way)(pose, (side, side))[..., :2]
    assert np.abs(places - projected(pose, grid(range(side), range(side)))).max() < 0.2


@pytest.mark.parametrize("factor", [1, 0.7, 0.3, 0.1])
def test_zoomed_parts_and_samples_agree_on_where_a_point_is(factor):
    part, pose = Pyramid(RAMP).zoomed(factor, np.array([300.0, 200.0]), 120)
    assert part[5, 7, :2] == pytest.approx(projected(pose, (7, 5)), abs=0.2)
    assert Pyramid(RAMP).sampled(SLANTED, factor)[:, :2] == pytest.approx(SLANTED, abs=0.2)


@pytest.mark.parametrize("shape", [(), (0,), (3,), (2, 3, 4), (40_000, 1)])
def test_points_of_any_shape_are_sampled(shape):
    points = np.full((*shape, 2), (12.5, 7.0))
    assert np.array_equal(sampled(RAMP, points)[..., :2], points)
