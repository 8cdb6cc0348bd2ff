"""The network's examples, and that the stored network was trained on what the code shows it today."""

from functools import cache

import numpy as np
import pytest

from kibitz.vision.mirror.network import answer_to, chances
from kibitz.vision.mirror.planes import BLUE, GOLD, LEANS, TOWARDS_GOLD
from kibitz.vision.mirror.squares import POSSIBLE
from training.examples import UNKNOWN, examples_of
from training.stock import Batch, varied

UNSEEN = range(10**6, 10**6 + 8)


@cache
def unseen_examples():
    return [example for seed in UNSEEN for example in examples_of(seed)]


def test_a_seed_gives_the_same_examples_again():
    assert np.array_equal(examples_of(UNSEEN[0])[0].view, unseen_examples()[0].view)


def test_the_stored_network_reads_examples_that_it_was_not_trained_on():
    of_truth = np.concatenate(
        [
            np.take_along_axis(chances(answer_to(one.planes))[0], one.contents[None], 0).ravel()
            for one in unseen_examples()
            if not one.hand.any() and UNKNOWN not in one.contents and one.planes[TOWARDS_GOLD].any()
        ]
    )
    assert (of_truth > 0.9).mean() > 0.97
    assert (of_truth < POSSIBLE).mean() < 0.01


@pytest.fixture
def batch():
    one = unseen_examples()[1]
    planes = (one.planes * 20).clip(-127, 127).astype(np.int8).transpose(1, 2, 0)
    return Batch(*(np.array([part], order="C") for part in (planes, one.contents, one.hand, one.owners)))


def test_a_mirrored_example_leans_the_other_way(batch):
    turned = varied(batch, across=True, down=False, diagonally=True, swapped=False)
    assert np.array_equal(turned.contents[0], np.rot90(batch.contents[0]))
    assert np.array_equal(turned.planes[0][..., LEANS], np.rot90(batch.planes[0][..., LEANS])[..., ::-1] * (1, -1))


def test_swapped_sides_swap_their_planes_and_their_pieces(batch):
    swapped = varied(batch, across=False, down=False, diagonally=False, swapped=True)
    assert np.array_equal(swapped.planes[..., GOLD], batch.planes[..., BLUE])
    assert np.array_equal(swapped.planes[..., BLUE], batch.planes[..., GOLD])
    assert np.array_equal(swapped.planes[..., TOWARDS_GOLD], -batch.planes[..., TOWARDS_GOLD])
    assert np.array_equal(swapped.contents == 0, batch.contents == 1)
