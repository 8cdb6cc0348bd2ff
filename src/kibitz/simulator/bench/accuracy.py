"""Teaches random editions from sloppy taps, reads random photos of them, and counts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kibitz.referee.texts.report import reading_report
from kibitz.referee.texts.words import words
from kibitz.rules.message import Json, Refusal
from kibitz.simulator.bench.sets import PHOTOS_PER_EDITION, PhotoSet, photo_set, save, save_lessons
from kibitz.simulator.bench.sorts import Sort
from kibitz.simulator.simulation import CARDS
from kibitz.simulator.table import taught
from kibitz.vision.photo import decode_photo, encode_jpeg

# Shares of the photos in clear view that may be asked about.
MOST_ASKED = 0.03
MOST_ASKED_UNLEARNT_ARTWORK = 0.2  # the table is asked once about such a card, and then it is learnt
MOST_ASKED_ANY_CARDS = 0.15  # one card of up to seven makes the photo count
MOST_ASKED_WOODEN = 0.1  # as for real photographs, whose troubles these have


@dataclass
class Tally:
    game: str
    set: str = "plain"
    editions: int = 0
    refused: int = 0
    right: int = 0
    asked: int = 0
    wrong: int = 0
    in_clear_view: int = 0
    asked_in_clear_view: int = 0
    misses: list[str] = field(default_factory=list)

    @property
    def asked_share(self) -> float:
        return self.asked_in_clear_view / max(self.in_clear_view, 1)

    @property
    def most_asked(self) -> float:
        sort = Sort(self.game, self.set)
        if sort.game == CARDS:
            return MOST_ASKED_ANY_CARDS
        if sort.wooden:
            return MOST_ASKED_WOODEN
        return MOST_ASKED_UNLEARNT_ARTWORK if sort.illustrated and sort.has_cards and not sort.learnt else MOST_ASKED

    @property
    def passed(self) -> bool:
        return self.right > 0 and self.wrong == self.refused == 0 and self.asked_share <= self.most_asked

    def as_json(self) -> Json:
        return {**vars(self), "passed": self.passed}

    def summary(self) -> str:
        return (
            f"{self.game:<11}{self.set:<19}{self.right:5} right {self.asked:4} asked "
            f"({self.asked_in_clear_view} of {self.in_clear_view} in clear view, {self.asked_share:.1%}) "
            f"{self.wrong:3} wrong; {self.refused} of {self.editions} editions refused: "
            f"{'pass' if self.passed else 'MISS'}"
        )

    def count(self, photos: PhotoSet, keep: Path | None = None) -> None:
        """`keep` gets each miss, as it was and with what was found drawn on it, beside its edition's teach files."""
        self.editions += 1
        misses_before = len(self.misses)
        try:
            reader = taught(photos.lessons).reader
        except Refusal as refusal:
            self.refused += 1
            self.misses.append(f"refused {photos.name}: {words(refusal.message)}")
        else:
            for number, scene in enumerate(photos.scenes):
                photo = decode_photo(scene.jpeg)
                reading = reader.read(photo)
                outcome, why = scene.verdict(self.game, reading_report(reading))
                must_read = scene.clear and scene.in_deck
                needless = outcome == "asked" and must_read
                vars(self)[outcome] += 1
                self.in_clear_view += must_read
                self.asked_in_clear_view += needless
                if needless or outcome == "wrong":
                    self.misses.append(f"{outcome} {photos.name}/{number:02} ({scene.case}): {why}")
                    if keep:
                        save(keep / photos.name / f"{number:02}.jpg", scene.jpeg)
                        save(
                            keep / photos.name / f"{number:02}-{outcome}.jpg", encode_jpeg(reader.draw(photo, reading))
                        )
        if keep and len(self.misses) > misses_before:
            save_lessons(photos.lessons, keep / photos.name)


def photo_sets(sort: Sort, photos: int, seed: int, cache: Path | None = None) -> Iterator[PhotoSet]:
    """One edition for each seed from `seed` on, until there are so many photos."""
    for index, done in enumerate(range(0, photos, PHOTOS_PER_EDITION)):
        yield photo_set(sort.game, seed + index, min(PHOTOS_PER_EDITION, photos - done), cache, sort.set)
