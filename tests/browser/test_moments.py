"""A verdict is an event: it takes the screen, sounds and buzzes, and is in nobody's way."""

import pytest
from playwright.sync_api import expect

from tests.browser.on_screen import faults_on_screen
from tests.browser.situations import NAMES
from tests.browser.test_taps import PLACED, RIGHT, STOPS, WRONG, start
from tests.handheld import claim_photo

SMALL = {"viewport": {"width": 360, "height": 640}}
FOUR = [{"name": name} for name in NAMES]
RECORDER = """() => {
  window.played = []; window.buzzed = [];
  const begin = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (when) { played.push(this.frequency.value); begin.call(this, when); };
  navigator.vibrate = (pattern) => buzzed.push(...pattern);
}"""
# A moment ends by its timer, which would race a test that looks at it.
HOLD_MOMENTS = """() => {
  const later = window.setTimeout;
  window.setTimeout = (work, wait) => (wait > 2500 ? ((window.endMoment = work), 0) : later(work, wait));
}"""
LOOKS = """(node) => [getComputedStyle(node).backgroundColor, node.querySelector(".shape").getAttribute("d"),
  played.splice(0).join(), buzzed.splice(0).join()]"""


@pytest.fixture
def playing(table, phone):
    def opened(*commands, **options):
        one = phone(table, moments=True, **SMALL | options)
        one.command(*commands)
        one.page.locator(".stage").wait_for()
        one.page.evaluate(RECORDER)
        one.page.evaluate(HOLD_MOMENTS)
        one.heading.tap()
        return one

    return opened


def moment(one, kind):
    shown = one.page.locator(f".moment-{kind}")
    expect(shown).to_be_visible()
    shown.evaluate("(node) => node.getAnimations({ subtree: true }).forEach((one) => one.cancel())")
    return shown


def test_right_wrong_and_a_win_differ_in_colour_shape_sound_and_buzz(playing):
    one, looks = playing(start("leaves", players=FOUR, options={"target": 1})), []
    for kind, commands in (("wrong", [STOPS[0], WRONG]), ("right", [STOPS[1], RIGHT]), ("win", [])):
        one.command(*commands)
        shown = moment(one, kind)
        assert shown.bounding_box() == {"x": 0, "y": 0, **SMALL["viewport"]}
        assert faults_on_screen(one.page, ".moment") == []
        looks.append(shown.evaluate(LOOKS))
        one.photograph(f"moment-{kind}")
        one.page.evaluate("endMoment()")
    expect(one.page.locator(".moment")).to_have_count(0)
    assert [len(set(aspect) - {""}) for aspect in zip(*looks, strict=True)] == [3, 3, 3, 3]

    one.page.reload()
    one.says("wins!")
    assert one.page.locator(".moment").count() == 0


def test_a_moment_takes_no_tap_from_stop_and_hides_no_question(playing):
    one = playing(start("leaves", players=FOUR))
    stop = one.page.locator(".stop.seat-3")
    before = stop.bounding_box()
    one.command(STOPS[0], WRONG)
    shown = moment(one, "wrong")
    assert stop.bounding_box() == before
    one.page.touchscreen.tap(before["x"] + 40, before["y"] + 20)
    one.says(NAMES[3])
    expect(one.button("Yes")).to_be_visible()
    expect(shown).to_be_visible()
    assert faults_on_screen(one.page, ".waiting") == faults_on_screen(one.page, ".stops") == []
    one.photograph("moment-with-question")

    undo = one.button("Undo").bounding_box()
    one.page.touchscreen.tap(undo["x"] + 20, undo["y"] + 20)
    expect(shown).to_have_count(0)
    assert one.view()["match"]["sheet"]["queue"] == [3]


def test_a_muted_phone_stays_silent_and_reduced_motion_moves_nothing(playing):
    one = playing(start("leaves", options={"target": 1}), reduced_motion="reduce")
    one.tap("Sounds")
    one.command(STOPS[0], RIGHT)
    for kind in ("right", "win"):
        expect(one.page.locator(f".moment-{kind}")).to_be_visible()
        assert one.page.evaluate("[played, document.getAnimations().length]") == [[], 0]
        one.page.keyboard.press("Shift")
    one.page.reload()
    expect(one.button("Sounds")).to_have_attribute("aria-pressed", "false")


def test_nothing_is_celebrated_that_was_taken_back_abandoned_or_missed(playing):
    one = playing(start("leaves"))
    one.command(STOPS[0], RIGHT)
    moment(one, "right")
    one.command({"do": "overrule"})
    expect(moment(one, "wrong")).to_contain_text("middle")
    one.command({"do": "undo"})
    expect(one.page.locator(".moment")).to_have_count(0)

    hide = """(hidden) => { Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange")); }"""
    one.page.evaluate(hide, True)
    one.command({"do": "skip"}, STOPS[1], RIGHT)
    one.page.evaluate(hide, False)
    one.has_totals(1, 1, 0)
    assert one.page.locator(".moment").count() == 0
    one.command({"do": "abandon"})
    one.says("abandoned")
    assert one.page.locator(".moment").count() == 0


@pytest.mark.parametrize(("red", "blue", "left"), [(2, 3, "blue"), (4, 1, "red")])
def test_red_and_blue_cancel_in_pairs_and_what_is_left_is_counted(playing, red, blue, left):
    one = playing(start("reflection", players=FOUR))
    one.command({"do": "count", "player": 1, "front": {"red": red, "blue": blue, "green": 2, "yellow": 4}})
    shown = moment(one, "score")
    assert shown.locator(".pair:has(.red):has(.blue)").count() == 2 * min(red, blue)
    assert shown.locator(f".left-over .{left}").count() == 2 * abs(red - blue)
    assert [shown.locator(f".{colour}").count() for colour in ("green", "yellow")] == [4, 8]
    worths = [int(text.replace("−", "-")) for text in shown.locator(".worth").all_inner_texts()]
    assert sum(worths) == one.view()["match"]["totals"][1]
    expect(shown.locator(".result")).to_have_text(f"= {sum(worths)}".replace("-", "−"))
    assert faults_on_screen(one.page, ".moment") == []
    one.photograph(f"moment-score-{left}")


def test_a_score_is_counted_to_its_end_before_the_next_one(playing):
    one, front = playing(start("reflection", players=FOUR)), {"red": 1, "blue": 0, "green": 0, "yellow": 0}
    for seat in range(2):
        one.command({"do": "count", "player": seat, "front": front})
        expect(one.page.locator(".scoreboard .total").nth(seat)).to_have_text("2")
    for name in NAMES[:2]:
        expect(moment(one, "score").locator(".name")).to_have_text(name)
        one.page.evaluate("endMoment()")
    expect(one.page.locator(".moment")).to_have_count(0)


def test_a_score_comes_with_the_card_in_the_mirror(playing):
    one = playing(start("reflection"), *PLACED)
    one.page.locator(".side").first.tap()
    expect(moment(one, "score").locator(".reflection")).to_be_in_viewport(ratio=1)
    expect(one.page.locator(".moment .then")).to_have_text(one.heading.inner_text())


def test_the_next_card_ends_the_scores(playing):
    one = playing(start("reflection"), *PLACED)
    one.command(*({"do": "side", "player": seat, "side": "left"} for seat in range(2)))
    moment(one, "score")
    expect(one.page.locator(".side")).to_have_count(0)  # both scores have arrived
    one.command(PLACED[0])
    expect(one.page.locator(".moment")).to_have_count(0)


def test_the_quick_check_has_its_moment_too(table, phone):
    one = phone(table, moments=True)
    one.tap("Quick check")
    one.page.evaluate(HOLD_MOMENTS)
    one.upload("Photograph the claim", claim_photo(1, 2))
    expect(moment(one, "wrong")).to_contain_text("differ")


def test_a_muted_video_keeps_the_phone_awake_until_the_match_ends(playing):
    one = playing(start("leaves"))
    video = one.page.locator("video")
    expect(video).to_have_js_property("paused", False)
    expect(video).not_to_have_js_property("currentTime", 0)
    expect(video).to_have_js_property("muted", True)
    expect(video).to_be_in_viewport(ratio=1)
    video.evaluate("(node) => new Promise((done) => { node.onended = done; node.currentTime = 9.9; })")
    expect(video).to_have_js_property("paused", False)
    one.command({"do": "abandon"})
    expect(video).to_have_count(0)


def test_wake_lock_is_used_where_there_is_one(table, phone):
    one = phone(table)
    one.page.evaluate("""() => { navigator.wakeLock = { request: async (type) => {
      document.body.dataset.lock = type;
      return { release: () => (document.body.dataset.lock = "released") };
    } }; }""")
    one.command(start("leaves"))
    expect(one.page.locator("body")).to_have_attribute("data-lock", "screen")
    assert one.page.locator("video").count() == 0
    one.command({"do": "abandon"})
    expect(one.page.locator("body")).to_have_attribute("data-lock", "released")
