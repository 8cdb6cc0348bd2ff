"""Each game is taught by taps in an uploaded photo, and the edition must then read another photo rightly."""

import pytest
from playwright.sync_api import expect

from kibitz.referee.texts.report import reading_report
from kibitz.simulator.scenes import random_scene
from kibitz.simulator.table import practice_table
from kibitz.vision.edition import load_edition
from kibitz.vision.photo import decode_photo

KINDS = {"L": "lady", "N": "knight", "M": "master"}
SCREEN_POINT = """(image, [x, y]) => {
    const scroller = image.closest(".tapper"), scale = image.clientWidth / image.naturalWidth;
    scroller.scrollIntoView({block: "center"});
    scroller.scrollTo(x * scale - scroller.clientWidth / 2, y * scale - scroller.clientHeight / 2);
    const box = image.getBoundingClientRect();
    return [box.left + x * scale, box.top + y * scale];
}"""


def screen_point(phone, point):
    return phone.page.locator(".canvas img").evaluate(SCREEN_POINT, list(point))


def onward(phone):
    step = phone.page.get_by_role("progressbar")
    number = int(step.get_attribute("value"))
    phone.tap("Next")
    expect(step).to_have_attribute("value", str(number + 1))


def give_photo(phone, photo):
    phone.upload("Upload a photo", photo.data)
    onward(phone)


def mark(phone, points):
    """Throws the proposal away, and taps."""
    if phone.button("Start over").is_enabled():
        phone.tap("Start over")
    while phone.page.locator(".canvas").bounding_box()["width"] < 800:
        phone.tap("Zoom in")
    for count, point in enumerate(points, 1):
        phone.page.touchscreen.tap(*screen_point(phone, point))
        expect(phone.page.locator(".pin")).to_have_count(count)


def mark_and_go_on(phone, points):
    mark(phone, points)
    onward(phone)


def name_marks(phone, names):
    for index, name in enumerate(names):
        phone.page.locator(".pin").nth(index).focus()
        phone.fill("Name", name)


def learn_and_try(phone, table):
    """Returns the edition as exported."""
    phone.fill("Name", "Ours")
    phone.tap("Learn it")
    phone.says("Try Ours")
    scenes = (random_scene(table, number) for number in range(50))
    scene = next(one for one in scenes if one.case.startswith("plain"))
    phone.upload("Upload a photo", scene.jpeg)
    phone.shows("I can read this.")
    phone.inspect(f"trial-{table.game}")
    phone.tap("Boxes")
    phone.page.get_by_text("Ours", exact=True).tap()
    file = phone.download("Export")
    reading = load_edition(file).reader.read(decode_photo(scene.jpeg))
    assert scene.verdict(table.game, reading_report(reading)) == ("right", "")
    return file


def test_reflection(table, phone):
    owner, practice = phone(table), practice_table("reflection")
    [lesson] = practice.lessons()
    owner.tap("Boxes", "Teach Reflection")
    owner.inspect("teach-photo")
    give_photo(owner, lesson["photo"])
    owner.shows("I have found this.")

    first, *others = lesson["corners"]
    astray = (first[0] + 60, first[1] + 50)
    mark(owner, [astray, *reversed(others)])  # anticlockwise, which the wizard puts right
    x, y = screen_point(owner, astray)
    scale = owner.page.locator(".canvas").bounding_box()["width"] / lesson["photo"].width
    owner.page.mouse.move(x, y)
    owner.page.mouse.down()
    owner.page.mouse.move(x - 60 * scale, y - 50 * scale, steps=4)
    owner.page.mouse.up()
    owner.inspect("teach-corners")
    onward(owner)

    owner.page.go_back()
    owner.shows("Mark the card's four corners.")
    onward(owner)
    expect(owner.button("Next")).to_be_in_viewport(ratio=1)
    owner.inspect("teach-axes")
    axes = sorted(lesson["axes"], key=lambda axis: axis["number"])
    mark_and_go_on(owner, [axis[end] for axis in axes for end in ("from", "to")])
    mark_and_go_on(owner, [lesson["spheres"][colour] for colour in ("red", "blue", "green", "yellow")])
    mark(owner, lesson["tokens"].values())
    name_marks(owner, lesson["tokens"])
    owner.inspect("teach-tokens")
    onward(owner)
    file = learn_and_try(owner, practice)
    assert load_edition(file).lessons[0].corners[0] == pytest.approx(first, abs=4)

    owner.tap("Rename")
    owner.fill("Name", "Old box")
    owner.tap("OK")
    owner.shows("Old box")
    owner.inspect("editions")
    owner.tap("Delete")
    owner.shows("Delete Old box?")
    owner.tap("Delete")
    expect(owner.page.get_by_text("Old box")).to_have_count(0)
    owner.upload("Import an edition", file.read_bytes(), "edition.json")
    owner.shows("Ours is ready.")


def test_leaves(table, phone):
    owner, practice = phone(table), practice_table("leaves")
    lesson = practice.lessons()[0]
    owner.tap("Boxes", "Teach Bunte Blätter")
    owner.upload("Upload a photo", b"no photo")
    owner.was_refused("This is not a JPEG")
    give_photo(owner, lesson["photo"])
    mark_and_go_on(owner, lesson["corners"])
    mark_and_go_on(owner, lesson["puzzle_corners"])
    owner.inspect("teach-leaves")
    mark(owner, lesson["leaves"].values())
    name_marks(owner, lesson["leaves"])
    onward(owner)
    learn_and_try(owner, practice)


def test_the_wizard_loses_no_taps(table, phone):
    owner, [lesson, _] = phone(table), practice_table("leaves").lessons()
    pins = owner.page.locator(".pin")
    owner.tap("Boxes", "Teach Bunte Blätter")
    give_photo(owner, lesson["photo"])
    mark(owner, lesson["corners"])
    places = [pin.get_attribute("style") for pin in pins.all()]

    def has_the_corners():
        expect(pins).to_have_count(4)
        assert [pin.get_attribute("style") for pin in pins.all()] == places

    owner.tap("Undo the last tap")
    expect(pins).to_have_count(3)
    owner.page.touchscreen.tap(*screen_point(owner, lesson["corners"][3]))
    places[3] = pins.nth(3).get_attribute("style")
    owner.page.evaluate("void (IDBObjectStore.prototype.put = () => ({}))")  # the reload overtakes these writes
    owner.tap("Move the point left", "Move the point up", "Start over")
    expect(pins).to_have_count(0)
    owner.page.reload()
    owner.tap("Undo the last tap", "Undo the last tap")
    has_the_corners()

    owner.tap("Back", "Another photo")
    owner.upload("Upload a photo", b"no photo")
    owner.was_refused("This is not a JPEG")
    owner.tap("Keep the photo I have")
    onward(owner)
    has_the_corners()
    owner.tap("Back", "Another photo")
    owner.upload("Upload a photo", lesson["photo"].data)
    expect(owner.button("Another photo")).to_be_visible()
    onward(owner)
    owner.shows("These are your points from the photo before.")
    has_the_corners()
    owner.inspect("teach-carried")
    onward(owner)

    mark_and_go_on(owner, [(20, 20), (220, 20), (220, 220), (20, 220)])  # bare table, for a puzzle card
    mark_and_go_on(owner, lesson["leaves"].values())
    owner.tap("Learn it")
    owner.was_refused("puzzle card's corners")
    owner.page.reload()
    owner.shows("Mark the four corners of a puzzle card")
    expect(owner.page.locator(".refusal")).to_be_in_viewport()
    owner.inspect("teach-refused")
    mark_and_go_on(owner, lesson["puzzle_corners"])
    expect(pins).to_have_count(len(lesson["leaves"]))
    onward(owner)
    owner.tap("Learn it")
    owner.says("Try Our Bunte Blätter")
    owner.tap("Boxes", "Teach Bunte Blätter")
    owner.shows("Lay a pattern card")


def test_mirror(table, phone):
    owner, practice = phone(table), practice_table("mirror")
    [lesson] = practice.lessons()
    owner.tap("Boxes", "Teach Mirror, Mirror")
    give_photo(owner, lesson["photo"])
    mark_and_go_on(owner, lesson["corners"])
    expect(owner.button("Next")).to_be_disabled()  # the kinds are the owner's to say
    owner.inspect("teach-start")
    ranks = len(lesson["start"])
    squares = {f"{chr(97 + x)}{ranks - y}": one for y, row in enumerate(lesson["start"]) for x, one in enumerate(row)}
    for letter, kind in KINDS.items():  # the wizard goes on to the next kind by itself
        of_kind = [square for square, one in squares.items() if one == letter]
        for left, square in zip(range(len(of_kind), 0, -1), of_kind, strict=True):
            owner.shows(f"gold {kind}: {left} more to tap.")
            owner.square(square).tap()
    expect(owner.button("Next")).to_be_disabled()
    owner.inspect("teach-start-copy")
    copy = owner.page.get_by_role("button", name="Copy gold to blue")
    expect(copy).to_be_in_viewport(ratio=1)
    copy.tap()  # the only way that fits where blue's pieces were found
    onward(owner)
    owner.shows("Only a checkered board can do without this photo.")
    expect(owner.button("Skip")).to_be_enabled()
    give_photo(owner, lesson["empty_photo"])
    mark_and_go_on(owner, [lesson["seals"][seal] for seal in ("yellow", "blue", "red")])
    mark_and_go_on(owner, [lesson["spot"]])
    assert list(load_edition(learn_and_try(owner, practice)).lessons[0].start) == lesson["start"]
