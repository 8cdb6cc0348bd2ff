"""Keeps the examples in a folder, from which they are dealt in batches."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.mirror.planes import BLUE, GOLD, LEANS, PLANES, TOWARDS_GOLD
from training import SIDE, VIEW_PX
from training.examples import OWNER_STEP_PX, VIEWS_PER_EDITION, examples_of
from training.figures import Owner

EDITIONS_PER_FILE = 100
ROOT_STEPS = 48  # a plane is kept in a byte, as its square root in such steps, so that faint values lose least

_RECORD = np.dtype(
    [
        ("planes", np.int8, (VIEW_PX // 2, VIEW_PX // 2, PLANES)),
        ("contents", np.uint8, (SIDE, SIDE)),
        ("hand", np.float32, (SIDE, SIDE)),
        ("owners", np.uint8, (VIEW_PX // OWNER_STEP_PX,) * 2),
    ]
)


class Batch(NamedTuple):
    """Each is [example, y, x], and the planes, as they are kept, have one more axis."""

    planes: Array
    contents: Array
    hand: Array
    owners: Array


def batches(files: list[Path], size: int, rng: np.random.Generator) -> Iterator[Batch]:
    """Without end. Each is mirrored at random, and may have its sides swapped."""
    records = [record for file in files for record in np.load(file, mmap_mode="r")]
    while True:
        for chosen in rng.permutation(len(records))[: len(records) // size * size].reshape(-1, size):
            batch = Batch(*(np.stack([records[index][name] for index in chosen]) for name in Batch._fields))
            yield varied(batch, *rng.integers(0, 2, 4))


def drawn(folder: Path, first_seed: int) -> Path:
    """A file that is already in the folder is used as it is."""
    if not (path := folder / f"{first_seed:06}.npy").exists():
        cv2.setNumThreads(1)
        records = np.zeros(EDITIONS_PER_FILE * VIEWS_PER_EDITION, _RECORD)
        examples = (one for seed in range(first_seed, first_seed + EDITIONS_PER_FILE) for one in examples_of(seed))
        for index, one in enumerate(examples):
            roots = np.copysign(np.sqrt(np.abs(one.planes)) * ROOT_STEPS, one.planes).round().clip(-127, 127)
            records[index] = roots.transpose(1, 2, 0), one.contents, one.hand, one.owners
        np.save(part := path.with_suffix(".part.npy"), records)
        part.replace(path)
    return path


def _mirrored(pictures: Array, across: bool, down: bool, diagonally: bool) -> Array:
    """[example, y, x], and any further axis. A pixel's values move as one, which is many times as fast."""
    pixels = pictures.reshape(*pictures.shape[:3], -1)
    whole = pixels.view(f"V{pixels[0, 0, 0].nbytes}")[:, :: -1 if down else 1, :: -1 if across else 1]
    return (
        np.array(whole.swapaxes(1, 2) if diagonally else whole, order="C").view(pictures.dtype).reshape(pictures.shape)
    )


def varied(batch: Batch, across: bool, down: bool, diagonally: bool, swapped: bool) -> Batch:
    planes, contents, hand, owners = (_mirrored(one, across, down, diagonally) for one in batch)
    x, y = planes[..., LEANS.start] * (-1 if across else 1), planes[..., LEANS.start + 1] * (-1 if down else 1)
    planes[..., LEANS.start], planes[..., LEANS.start + 1] = (y, x) if diagonally else (x, y)
    if swapped:
        gold, blue = (planes[..., side].view(np.int16) for side in (GOLD, BLUE))
        gold[:], blue[:] = blue.copy(), gold.copy()
        planes[..., TOWARDS_GOLD] *= -1
        contents = np.where(contents < 2, 1 - contents, contents)
        owners = np.choose(owners, [Owner.BOARD, Owner.BLUE, Owner.GOLD, Owner.HAND, Owner.NOBODY])
    return Batch(planes, contents, hand, owners)
