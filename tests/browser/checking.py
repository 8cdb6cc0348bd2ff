"""Does what an owner does with a proposal: compares it with the real card, and taps until both agree."""

import math

import numpy as np
from playwright.sync_api import expect

from kibitz.vision.base.geometry import outline_of, pose_between, projected

ON_SCREEN = """(image, points) => points.map(([x, y]) => new DOMPoint(x, y).matrixTransform(image.getScreenCTM()))
    .map(({x, y}) => [x, y])"""
SPOTS = """(spots) => spots.map((spot) => [spot.ariaLabel, spot.getBoundingClientRect()])
    .map(([label, box]) => [label, [box.x + box.width / 2, box.y + box.height / 2]])"""
SAME_SPOT_PX = 10  # of the screen


def on_screen(phone, points):
    return phone.page.locator(".card-picture image").evaluate(ON_SCREEN, np.asarray(points, float).tolist())


def card_shown(phone, cards):
    """Which of the real cards is in the editor."""
    box = phone.page.locator(".card-picture").bounding_box()
    middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    centres = on_screen(phone, [np.mean(card["corners"], axis=0) for card in cards])
    return cards[np.argmin([math.dist(middle, centre) for centre in centres])]


def say_sphere(phone, point, colour):
    phone.page.touchscreen.tap(*point)
    phone.tap(colour or "None")


def fix_spheres(phone, card):
    real = [(colour, at) for colour, centres in card["spheres"].items() for at in on_screen(phone, centres)]
    read = phone.page.locator(".spot").evaluate_all(SPOTS)
    for label, at in read:
        colour = next((colour for colour, centre in real if math.dist(at, centre) < SAME_SPOT_PX), None)
        if label != f"Sphere: {colour}":
            say_sphere(phone, at, colour)
    for colour, centre in real:
        if all(math.dist(at, centre) >= SAME_SPOT_PX for _, at in read):
            say_sphere(phone, centre, colour)


def fix_leaves(phone, card):
    size, cells = len(card["rows"]), phone.page.locator(".read-leaves button")
    if cells.count() != size * size:
        phone.tap(f"It has {size * size} leaves")
    onto_photo = pose_between(outline_of((size, size)), card["corners"])
    centres = on_screen(phone, projected(onto_photo, [(x, y) for y in range(size) for x in range(size)]))
    box, read = phone.page.locator(".card-picture").bounding_box(), cells.evaluate_all(SPOTS)
    for kind, (x, y) in zip(" ".join(card["rows"]).split(), centres, strict=True):
        cell = int((y - box["y"]) / box["height"] * size) * size + int((x - box["x"]) / box["width"] * size)
        if read[cell][0] != f"Leaf {cell + 1}: {kind}":
            cells.nth(cell).tap()
            phone.tap(kind)


def confirm(phone):
    """With the mouse, since quick taps on one spot count as a double tap."""
    editor = phone.page.locator(".card-editor").element_handle()
    phone.button("That is right").click()
    editor.wait_for_element_state("hidden")


def check_photo(phone, cards, fix, mark):
    """Uploads the cards' photo, and checks every proposal. A card that was missed is added by its corners."""
    phone.upload("Upload a photo", cards[0]["photo"].data)
    editor, overview = phone.page.locator(".card-editor"), phone.page.locator(".laid-out")
    expect(editor.or_(overview)).to_be_visible()
    missed = list(cards)
    while editor.count():
        card = card_shown(phone, cards)
        missed.remove(card)
        fix(phone, card)
        confirm(phone)
    if phone.page.locator(".spot.known").count():
        return
    for card in missed:
        phone.tap("Add a missed card")
        mark(phone, card["corners"])
        phone.tap("Next")
        expect(editor).to_be_visible()
        fix(phone, card)
        confirm(phone)
