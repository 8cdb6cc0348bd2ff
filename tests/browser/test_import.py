from tests.bg_stats import PLAYS, export, play


def test_a_history_is_brought_along(table, phone):
    owner = phone(table)
    owner.tap("Settings")
    owner.upload("Import plays", b"milk, eggs", "notes.txt")
    owner.was_refused("neither an export of BG Stats")
    owner.upload("Import plays", export([*PLAYS, play(30, 9, (1,))]), "BGStatsExport.json")
    owner.shows("7 plays imported, 0 already here, 1 left out.")
    owner.shows("Play 8 (2024-05-30 20:15:00, AB-30): Its game is missing")
    owner.inspect("import-report")
    owner.tap("See the scores")
    owner.shows("Müh & Not")
