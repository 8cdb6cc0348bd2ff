"""Score pads beside the table, as the guests of a café use them."""

from playwright.sync_api import expect

from tests.browser.checking import check_photo
from tests.browser.conftest import PATIENCE_MS
from tests.browser.phone import FETCH
from tests.browser.test_play_by_camera import abandon
from tests.browser.test_teaching import mark
from tests.hands import STRANGER, photo_of_hand, taught_cards
from tests.station import until

SMALL_GERMAN = {"viewport": {"width": 360, "height": 640}, "locale": "de-DE"}
CUT_OFF = """() => [...document.querySelectorAll(".sum, .slot")]
  .filter((one) => one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().right > innerWidth)
  .map((one) => one.textContent)"""
TYPED = """async (texts) => {
  const { typedNumber } = await import("/static/js/pad/typed-score.js");
  return texts.map((text) => String(typedNumber(text)));
}"""


def set_up_pad(phone, title, names=("Cy", "Di")):
    phone.tap("Pads", "New score pad")
    phone.fill("Game", title)
    for number, name in enumerate(names, 1):
        if number > 2:
            phone.tap("Add a player")
        phone.fill(f"Player {number}", name)


def open_pad(phone, players=2, **options):
    """Straight through the API."""
    phone.command()
    start = {"do": "start", "game": "pad", "parallel": True, "players": [{}] * players, "options": options}
    pad = phone.page.evaluate(FETCH, ["commands", start])["pad"]["id"]
    phone.page.evaluate("(pad) => location.hash = `#/pad/${pad}`", pad)
    return pad


def open_cell(phone, name):
    phone.page.locator(f'.slot[aria-label^="{name}"]').tap()
    expect(phone.page.locator(".keypad")).to_be_visible()


def write(phone, first_cell, *scores, save="Save"):
    """On the keys, from that cell on."""
    open_cell(phone, first_cell)
    for score in scores:
        phone.tap(*score, save)


def log_of(phone, match):
    phone.page.wait_for_timeout(200)  # so that asking again and again leaves the server time to play
    return phone.page.evaluate(FETCH, [f"matches/{match}", None])["log"]


def is_verdict(entry):
    return (entry["do"], entry["by"]) == ("judge", "camera")


def has_sums(phone, *sums):
    expect(phone.page.locator(".pad-entry .sum")).to_contain_text(list(sums))


def test_two_pads_are_kept_beside_a_camera_match(serve, phone):
    demo = serve("demo", "--game", "leaves")
    player, host, neighbour = phone(demo), phone(demo), phone(demo)
    abandon(player)
    # The demo's own players go on under the camera, towards a target that they cannot reach in this test.
    player.command({"do": "start", "game": "leaves", "players": [{}, {}], "options": {"target": 32}})
    match = player.view()["match"]["id"]

    set_up_pad(host, "Skat")
    host.tap("Start", "Share this pad")
    guest = phone(demo, admitted=False)
    guest.page.goto(host.page.locator("dialog .link").inner_text())
    guest.says("Skat")
    host.tap("Close")
    set_up_pad(neighbour, "Golf", ("Ed", "Flo"))
    neighbour.tap("Lowest wins", "Start")

    write(host, "Round 1: Cy", "12+7−3")
    host.tap("Close")
    write(neighbour, "Round 1: Ed", "7.5", "−2")
    write(guest, "Round 1: Di", "20")
    host.has_totals(16, 20)
    logged = len(log_of(player, match))
    until(lambda: any(map(is_verdict, log_of(player, match)[logged:])), PATIENCE_MS / 1000)

    neighbour.has_totals(7.5, -2)
    neighbour.tap("Finish the match", "Finish the match")
    neighbour.says("Flo wins!")
    guest.has_totals(16, 20)
    view = player.view()
    assert (view["match"]["id"], view["match"]["over"], view["match"]["live"] is None) == (match, False, False)
    assert not any(one["message"]["code"].startswith(("pad_", "win")) for one in view["news"])
    player.tap("Pads")
    expect(player.page.locator(".pads strong")).to_have_text(["Skat"])


def test_a_blank_is_asked_about_a_tie_is_broken_and_the_title_is_remembered(table, phone):
    one, other = phone(table), phone(table)
    set_up_pad(one, "Wingspan", ("Cy", "Di", "Ed"))
    one.tap("Lowest wins", "Named rows")
    one.fill("The rows, with commas or a line each", "Birds, Eggs")
    one.fill("Target, if there is one", "30")
    one.inspect("pad-start")
    one.tap("Start")
    write(one, "Birds: Cy", "10", "10", "20")
    write(one, "Eggs: Cy", "1")
    one.tap("1", "Close", "Scores")  # typed for Di, and not saved
    one.page.reload()
    one.tap("Table")
    one.page.get_by_role("link", name="Wingspan").tap()
    expect(one.button("Eggs: Di, 1, not saved")).to_be_visible()
    one.inspect("pad-unsaved")
    one.tap("Finish the match")
    one.shows("One score is missing (Eggs: Ed)")
    one.inspect("pad-blank")
    one.tap("Fill in")
    one.tap(*"2×5", "Save")
    one.closed_dialog()
    one.shows("The target of 30 is reached: Ed.")
    one.tap("Finish the match")
    one.shows("It is a tie.")
    one.tap("Cy 11", "Finish the match")
    one.says("Di wins!")
    one.closed_dialog()
    one.tap("Change who won", "No one", "Save")
    one.says("Nobody wins.")
    one.closed_dialog()
    one.tap("Date and note")
    one.fill("Played on", "2020-02-29T19:30")
    one.fill("Note", "<b>Close\nagain")
    one.tap("Save")
    expect(one.page.locator(".pad-note")).to_have_text("<b>Close\nagain")
    one.closed_dialog()
    one.shows("Feb 29, 2020")
    one.inspect("pad-ended")

    set_up_pad(other, "WINGSPAN ")
    other.shows("As last time: Lowest wins · 2 rows · Target 30")
    other.tap("Start")
    other.says("Wingspan")
    expect(other.button("Birds: Cy")).to_be_visible()


def test_the_page_crowns_no_blank_at_the_table_either(table, phone):
    one, players = phone(table), [{"name": "Cy"}, {"name": "Di"}]
    one.command({"do": "start", "game": "pad", "players": players, "options": {"highest_wins": False}})
    one.command({"do": "score", "player": 0, "round": 1, "score": 12})
    one.has_totals(12, "–")
    one.tap("Finish the match", "Finish anyway")
    one.says("Cy wins!")


def test_a_team_or_everyone_wins_a_game_without_points(table, phone):
    one = phone(table)
    set_up_pad(one, "Codenames", ("Cy", "Di", "Ed", "Flo"))
    one.page.get_by_label("In teams").check()
    one.tap("No points")
    one.inspect("pad-teams")
    one.tap("Start", "Finish the match")
    expect(one.page.get_by_role("dialog").get_by_role("button", name="Finish the match")).to_be_disabled()
    one.tap("Team 2", "Finish the match")
    one.says("Team 2 wins!")
    one.closed_dialog()
    one.tap("Rematch")
    one.says("Codenames")

    set_up_pad(one, "Pandemic")
    one.page.get_by_label("We all play together").check()
    one.tap("No points", "Start", "Finish the match", "Everyone", "Finish the match")
    one.says("You have won together!")


def test_a_pad_that_its_last_round_ends_in_a_tie_offers_to_break_it(table, phone):
    one = phone(table)
    open_pad(one, rounds=1)
    write(one, "Round 1: Player 1", "5", "5")
    one.says("A shared win")
    one.tap("Break the tie", "Player 1 5", "Save")
    one.says("Player 2 wins!")


def test_a_score_that_did_not_get_through_stays_in_its_cell(table, phone):
    one = phone(table)
    open_pad(one, players=1)
    one.page.route("**/commands", lambda route: route.fulfill(body="A hotspot's page"))
    write(one, "Round 1: Player 1", "42")
    expect(one.page.locator(".notice")).to_be_visible()
    expect(one.button("Round 1: Player 1, 42, not saved")).to_be_visible()
    one.page.unroute("**/commands")
    one.tap("Finish the match")
    one.has_totals(42)


def test_twenty_players_fit_a_small_phone_and_a_cell_is_corrected_and_blanked(table, phone):
    one = phone(table, **SMALL_GERMAN)
    open_pad(one, players=20, title="Die Legenden von Andor " * 4)
    write(one, "Runde 1: Spieler 18", "−999999,5", "1000000", save="Speichern")
    one.tap(*"7,25")
    expect(one.button("Speichern")).to_be_disabled()
    one.inspect("pad-keypad")
    one.tap("Zeichen löschen", "Zeichen löschen", "5", "Speichern")
    has_sums(one, "−999999,5", "1000000", "7,5")
    one.inspect("pad-twenty")
    assert one.page.evaluate(CUT_OFF) == []
    write(one, "Runde 1: Spieler 20", "+1", save="Speichern")
    has_sums(one, "8,5")
    open_cell(one, "Runde 1: Spieler 19")
    one.tap("Feld leeren")
    one.closed_dialog()
    expect(one.button("Runde 1: Spieler 19")).to_be_visible()


def test_typed_sums_are_read_as_meant_or_not_at_all(table, phone):
    read = {"7,5": "7.5", " 12 + 7 − 3 ": "16", "5+3+": "8", "-3×-2+1": "7", "5--3": "8", "5+-3": "2", "7½": "7.5"}
    read |= {"0.1+0.2": "0.3", "-0": "0", "007": "7", "１２": "12", "": "null", "−": "null", "4−": "-4", "5+4−": "9"}
    read |= dict.fromkeys(["1,500", "1.000", "1 000", "1e3", "7..5", "1,5,5", "×2", "ten"], "NaN")
    assert dict(zip(read, phone(table).page.evaluate(TYPED, list(read)), strict=True)) == read


def test_a_deck_is_taught_with_its_points_and_hands_are_counted(table, phone):
    one = phone(table)
    one.tap("Boxes", "Teach other cards")
    one.fill("Name", "Rummy")
    one.tap("OK")
    check_photo(one, taught_cards(), lambda owner, card: owner.fill("Score", str(card["points"])), mark)
    one.page.get_by_role("button", name="Learn").tap()
    one.tap("Done")
    one.shows("2.5")

    set_up_pad(one, "Rummy")
    one.tap("Start")
    open_cell(one, "Round 1: Cy")
    one.tap("Count cards")
    one.upload("Photograph the cards", photo_of_hand(0, 0, 1, 2))
    expect(one.page.locator(".ringed polygon.sure")).to_have_count(4)
    assert sorted(one.page.locator(".ringed .tag").all_inner_texts()) == ["10", "10", "2.5", "−4"]
    one.inspect("pad-counted")
    one.tap("Enter 18.5", "Count cards")

    one.upload("Photograph the cards", photo_of_hand(0, STRANGER))
    one.shows("One card has no points yet")
    expect(one.page.locator(".ringed polygon.open")).to_have_count(1)
    expect(one.page.get_by_role("button", name="Enter ")).to_have_count(0)
    one.inspect("pad-unknown-card")
    one.page.get_by_role("combobox", name="Card A").select_option(label="2.5")
    expect(one.button("Enter 12.5")).to_be_visible()
    one.tap("Add a card")
    one.fill("Score", "5")
    one.tap("Enter −17.5")
    one.has_totals(18.5, -17.5)
