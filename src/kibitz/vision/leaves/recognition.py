"""What the learnt faces add to leaves that were read one by one: which pattern card it is, and what doubt left open."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from kibitz.rules.leaves.pattern import SIZE, Cell
from kibitz.rules.leaves.solver import BASE, ON_TOP
from kibitz.vision.base.geometry import Array, as_point, outline_of, pose_between, projected
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.card import PUZZLE_SIZE
from kibitz.vision.leaves.design import IN_CELL
from kibitz.vision.leaves.faces import Faces, SeenFace
from kibitz.vision.leaves.lattice import CELLS, MISSING, nearest
from kibitz.vision.leaves.naming import as_grid
from kibitz.vision.leaves.reading import Leaf, Leaves
from kibitz.vision.leaves.search import Print
from kibitz.vision.leaves.table import TableView

MOST_SETTLED = 4  # doubtful leaves of one layout; with more, an arm lies on it, and trying faces only costs time
MIN_LIKENESS = 0.5  # of thumbnails; a card of the base that the fifth half covers has about as much


def best_face(frame: Pyramid, corners: Array, faces: Faces) -> SeenFace | None:
    """The one that most leaves agree with, if more than half do."""
    best = None
    for face in faces.seen_in(frame, corners):
        if face.same.all():
            return face
        if face.same.mean() > (best.same.mean() if best else 0.5):
            best = face
    return best


def with_face(face: SeenFace, leaves: Iterable[Leaf]) -> list[Leaf | None]:
    """For each leaf of the face: the confirmed kind where that was seen, or else what was read at its place."""
    read = list(leaves)
    reach = IN_CELL * float(np.linalg.norm(face.at[1] - face.at[0]))
    places = nearest(face.at, np.array([leaf.at for leaf in read]), reach)
    return [
        _settled(None if place == MISSING else read[place], face, index) for index, place in enumerate(places.tolist())
    ]


def _settled(read: Leaf | None, face: SeenFace, index: int) -> Leaf | None:
    kind, whole = face.kinds[index], bool(face.whole[index])
    if not face.same[index]:
        return read
    # The owner has confirmed the picture, so where all of it agrees it outweighs a reading.
    kinds = (kind, *read.kinds) if read and kind not in read.kinds and not whole else (kind,)
    return Leaf(as_point(face.at[index]), kinds, sure=whole or bool(read and read.sure))


def pattern_with_face(face: SeenFace, read: Leaves | None, style: Print) -> Leaves:
    """In the face's own rows and columns."""
    leaves = with_face(face, read.seen.values() if read else ())
    return as_grid({divmod(cell, SIZE): leaf for cell, leaf in enumerate(leaves) if leaf}, face.corners, style)


def settled_layout(frame: Pyramid, layout: Leaves, faces: Faces, style: Print, table: TableView) -> Leaves:
    """Its doubtful leaves, as far as the faces of the cards that they lie on show them. No other leaf changes."""
    doubtful = {cell for cell in np.ndindex(SIZE, SIZE) if len(layout.kinds[cell[0]][cell[1]]) > 1}
    if not 0 < len(doubtful) <= MOST_SETTLED or not len(faces) or not layout.anchored:
        return layout
    seen, places = dict(layout.seen), projected(_pose(layout), CELLS)
    if layout.unseen and table.hides(places).any():
        return layout  # it stays in doubt until the arm has gone
    for first in (*BASE, *ON_TOP):
        cells = doubtful & _cells_of(first)
        for face in faces.seen_in(frame, _card_at(layout, first), MIN_LIKENESS) if cells else ():
            if face.same.sum() < PUZZLE_SIZE:
                continue
            for index, place in enumerate(nearest(face.at, places, IN_CELL * style.pitch[0]).tolist()):
                row, column = cell = divmod(place, SIZE)
                # Less than a whole leaf may be one that a crooked fifth card has bared.
                if cell in cells and face.whole[index] and face.kinds[index] in layout.kinds[row][column]:
                    seen[cell] = Leaf(as_point(face.at[index]), (face.kinds[index],))
                    doubtful.discard(cell)
            if not cells & doubtful:
                break
    return replace(as_grid(seen, np.array(layout.corners), style), centre=layout.centre)


def shows_fifth_card(frame: Pyramid, layout: Leaves, faces: Faces) -> bool:
    """Whether one learnt face lies whole across the cards of the base."""
    on_top = (face for first in ON_TOP for face in faces.seen_in(frame, _card_at(layout, first), MIN_LIKENESS))
    return any(face.whole.all() and face.middle_same for face in on_top)


def _cells_of(first: Cell) -> set[Cell]:
    return {(first[0] + row, first[1] + column) for row, column in np.ndindex(PUZZLE_SIZE, PUZZLE_SIZE)}


def _pose(layout: Leaves) -> Array:
    return pose_between(outline_of((SIZE, SIZE)), layout.corners)


def _card_at(layout: Leaves, first: Cell) -> Array:
    return projected(_pose(layout), outline_of((PUZZLE_SIZE, PUZZLE_SIZE)) + first[::-1])
