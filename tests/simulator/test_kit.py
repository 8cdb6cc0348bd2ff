"""The kit is rasterised from its PDF, cut out at true size, laid on another table and read."""

import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from kibitz.cli import main
from kibitz.referee.texts.report import reading_report
from kibitz.referee.texts.words import LANGUAGES, catalogue
from kibitz.rules import GAMES
from kibitz.rules.leaves.pattern import matches
from kibitz.simulator import leaves, mirror, reflection
from kibitz.simulator.conditions import random_light
from kibitz.simulator.editions import built_in
from kibitz.simulator.kit import kit_pdf
from kibitz.simulator.page import Page, font
from kibitz.simulator.paint import rgb
from kibitz.simulator.panel_pages import PIECE_HEIGHT, draw_card, draw_labels
from kibitz.simulator.sheet import MARGIN_MM, PAGE_MM
from kibitz.simulator.simulation import simulation_of
from kibitz.simulator.surfaces import Surface
from kibitz.simulator.table import practice_table
from kibitz.simulator.things import Pose, card
from kibitz.vision.photo import decode_photo

PX_PER_MM = 5
needs_poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler's pdftoppm")


class Printout:
    def __init__(self, game):
        table = practice_table(game)
        self.design, self.reader, self.pdf = table.design, built_in(game).reader, kit_pdf([game], "en")
        self.sheets = list(simulation_of(game).sheets(self.design))
        optics = replace(table.rig.optics, span=1.15 * table.rig.optics.span, tilt=12, bearing=200, barrel=0.03)
        felt = Surface("felt", rgb("2f6b48"), 0, 0)
        self.rig = replace(table.rig, optics=optics, surface=felt, light=random_light(Random(1), "warm"))
        self.page = cache(self._rasterised)

    def _rasterised(self, sheet):
        number = str(sheet + 2)  # after the cover
        command = ["pdftoppm", "-r", str(PX_PER_MM * 25.4), "-f", number, "-l", number, "-jpeg", "-"]
        return decode_photo(subprocess.run(command, input=self.pdf, capture_output=True, check=True).stdout)

    def cut(self, sheet, index):
        corner, size = self.sheets[sheet].places()[index], self.sheets[sheet].cutouts[index].size
        left, top, width, height = (round(length * PX_PER_MM) for length in (*corner, *size))
        return self.page(sheet)[top : top + height, left : left + width]

    def side(self, sheet, index, back=False):
        upper, lower = np.array_split(self.cut(sheet, index), 2)
        return np.rot90(upper, 2) if back else lower

    def read(self, things):
        return self.reader.read(self.rig.frame(things))


def lying(picture, pose, thickness=0.5):
    size = picture.shape[1] / PX_PER_MM, picture.shape[0] / PX_PER_MM
    return card(np.ascontiguousarray(picture), size, 0.1, thickness).placed(pose)


@needs_poppler
def test_printed_reflection_cards_are_read():
    kit = Printout("reflection")
    for sheet, back in ((0, False), (2, True), (5, True)):
        pose, printed = Pose((8, -5), 70 * sheet + 20), kit.design.card(2 * sheet + 1 + back)
        _, *tokens = reflection.stage.stage(kit.design, printed, {"purple": 4}, pose)
        reading = kit.read([lying(kit.side(sheet, 0, back), pose), *tokens])
        assert reading_report(reading) == reflection.setups.truth(printed, {"purple": 4})


@needs_poppler
def test_a_printed_pattern_can_be_built_from_printed_cards():
    kit = Printout("leaves")
    build, place = kit.design.solution(1), leaves.stage.place(kit.design, 1)
    things = [lying(kit.side(0, 5), Pose(turn=25))]
    for side, (row, column) in zip(build.sides, build.places, strict=True):
        pose = place.then((29.5 * (column - 1), 29.5 * (row - 1)), 90 * side.quarters)
        things.append(lying(kit.side(0, side.card, side.back), pose))
    reading = kit.read(things)
    assert matches(kit.design.pattern(1), reading.pattern.rows)
    assert [layout["matches"] for layout in reading_report(reading)["layouts"]] == [True]


@needs_poppler
def test_the_printed_board_is_read_with_a_printed_letter_at_the_spot():
    kit = Printout("mirror")
    rows, pose = ["n.mm.n", "..n...", ".l..l.", "...M..", "l.....", "..L.N.", "...NL.", "NL.M.."], Pose((5, 4), 96)
    board = np.vstack([np.rot90(kit.cut(half, 0), -1) for half in (0, 1)])
    _, *pieces, shown = mirror.stage.stage(kit.design, rows, pose, at_spot=("n", "blue"))
    red_letter = replace(shown.parts[-1], picture=np.ascontiguousarray(kit.cut(3, 9)))
    reading = kit.read([lying(board, pose, 2), *pieces, replace(shown, parts=(*shown.parts[:-1], red_letter))])
    assert reading_report(reading) == mirror.setups.truth(rows, "red")


@pytest.mark.parametrize("game", GAMES)
def test_everything_lies_within_a_home_printers_margins(game):
    simulation = simulation_of(game)
    for sheet in simulation.sheets(simulation.practice()):
        far_corners = np.add(sheet.places(), [cutout.size for cutout in sheet.cutouts])
        assert (far_corners <= np.subtract(PAGE_MM, MARGIN_MM)).all()


def test_the_typeface_has_every_letter_of_the_notes():
    printed = [texts for code, texts in catalogue().items() if code.startswith(("kit_", "guide_", "word_"))]
    letters = {letter for texts in printed for language in LANGUAGES for letter in texts[language]} - set("{}|_")
    assert set("äöüß„") <= letters
    for typeface in (font(4), font(4, bold=True)):
        missing = bytes(typeface.getmask("\N{SNOWMAN}"))
        assert [letter for letter in letters - {" "} if bytes(typeface.getmask(letter)) == missing] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_panels_cards_hold_their_lines(language):
    page = Page(language)
    assert max(draw_card(page, game, 0) for game in GAMES) <= PIECE_HEIGHT > draw_labels(page, 0)


@needs_poppler
def test_the_panels_pages_can_be_had_alone(tmp_path):
    run = CliRunner().invoke(main, ["kit", "--panel", "--language", "de", "--out", str(tmp_path / "panel.pdf")])
    assert run.exit_code == 0
    assert re.search(r"Pages: +2\n", subprocess.check_output(["pdfinfo", tmp_path / "panel.pdf"], text=True))


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    run = CliRunner().invoke(main, ["kit", "--game", "mirror", "--out", str(tmp_path / "missing" / "kit.pdf")])
    assert run.exit_code == 1
    assert "kit.pdf" in run.stderr
