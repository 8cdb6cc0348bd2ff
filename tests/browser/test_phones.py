"""Who may, what a phone remembers, and how it recovers."""

from playwright.sync_api import expect

SPEECH_RECORDER = "() => { window.spoken = []; speechSynthesis.speak = (what) => spoken.push(what.text); }"


def give(phone, label, text):
    phone.fill(label, text)
    phone.tap("OK")


def test_a_guest_watches_until_invited_and_until_the_evening_ends(table_with_panel, phone):
    host, guest = phone(table_with_panel), phone(table_with_panel, admitted=False)
    host.tap("Bunte Blätter", "Start")
    guest.says("turns up a pattern")
    assert guest.button("Stop! Player 1").count() == 0
    guest.tap("Let me in")
    guest.shows("Hold the panel's middle")
    guest.inspect("guest")

    host.tap("Settings", "Let another phone in")
    guest.page.goto(host.page.locator(".link").inner_text())
    host.inspect("invite")
    guest.tap("Stop! Player 1")
    guest.says("Is the layout of Player 1 right?")
    assert "invite" not in guest.page.url

    host.tap("Close", "End the evening")
    host.shows("Shut out all other phones?")
    host.tap("End the evening")
    guest.shows("You are watching")


def test_a_backup_brings_back_what_was_deleted_behind_the_pin(table, phone):
    owner = phone(table)
    owner.tap("Score pad", "Start", "Finish the match", "Everyone", "Finish anyway")
    owner.says("A shared win")
    owner.closed_dialog()
    owner.tap("Settings")
    owner.inspect("settings")
    backup = owner.download("Back up").read_bytes()
    owner.tap("Set a PIN")
    give(owner, "New PIN: 4 to 12 digits", "2468")
    give(owner, "The new PIN again", "2468")
    expect(owner.button("Remove the PIN")).to_be_visible()

    for pin in ("1111", "2468"):
        owner.tap("Scores")
        owner.page.get_by_role("link", name="A shared win").tap()
        owner.tap("Delete")
        owner.shows("for good?")
        owner.tap("Delete")
        give(owner, "The owner's PIN", pin)
        if pin == "1111":
            owner.page.locator(".notice.bad").tap()  # the refusal stays until it has been seen
    owner.shows("No match has been played yet.")
    assert ["status of 403" in error for error in owner.errors] == [True]
    owner.errors.clear()

    owner.tap("Settings")
    owner.upload("Restore", backup, "backup.zip")
    give(owner, "The owner's PIN", "2468")
    owner.shows("Added one match")


def test_a_page_recovers_from_a_restart_and_from_sleep(table, phone):
    awake, asleep = phone(table), phone(table)
    awake.tap("Bunte Blätter", "Start", "Stop! Player 2")
    asleep.says("Is the layout of Player 2 right?")
    asleep.page.context.set_offline(True)
    table.kill()
    awake.shows("No connection to the table.")
    table.start()
    expect(awake.page.get_by_text("No connection")).to_have_count(0)
    awake.tap("Yes")
    awake.has_totals(0, 1)
    asleep.page.context.set_offline(False)
    asleep.has_totals(0, 1)
    for one in (awake, asleep):
        one.errors[:] = [error for error in one.errors if "net::ERR_" not in error]


def test_german_speech_and_the_keyboard(table, phone):
    one = phone(table, locale="de-DE")
    one.says("Wählt ein Spiel.")
    one.page.evaluate(SPEECH_RECORDER)
    for name in ("Entscheidungen ansagen", "Bunte Blätter", "Regeln"):
        one.button(name).press("Enter")
    one.shows("Das Tippen entscheidet")
    one.inspect("rules-german")
    one.page.keyboard.press("Escape")
    expect(one.button("Regeln")).to_be_focused()
    one.button("Los geht's").press("Enter")
    one.button("Stopp! Spieler 1").press("Space")
    expect(one.button("Ja")).to_be_visible()
    one.inspect("leaves-german")
    assert one.page.evaluate("spoken")[-1] == one.heading.inner_text()

    one.tap("Einstellungen")
    one.page.get_by_label("Sprache").select_option(label="English")
    one.says("Settings")
    one.page.reload()
    one.says("Settings")
