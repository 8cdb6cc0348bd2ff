from contextlib import closing

from tests.station import Station


def test_a_restored_unfinished_match_is_continued_ended_or_deleted_on_its_page(table, phone, tmp_path):
    backups = {}
    for action in ("delete", "end", "continue"):
        with closing(Station(tmp_path / action)) as station:
            other = station.phone()
            backups[action] = other.start("pad")["id"], other.ok("GET", "/backup.zip")
    owner = phone(table)

    def restore_and_open(action):
        match, backup = backups[action]
        owner.tap("Settings")
        with owner.page.expect_response("**/restore"):
            owner.upload("Restore", backup, "backup.zip")
        owner.page.goto(f"{table.address}#/match/{match}")

    restore_and_open("delete")
    owner.button("Continue this match").wait_for()
    owner.inspect("restored-match")
    with owner.page.expect_response(lambda response: response.request.method == "DELETE" and response.ok):
        owner.tap("Delete")
        owner.page.get_by_role("dialog").get_by_role("button", name="Delete").tap()
    restore_and_open("end")
    owner.tap("Abandon the match", "Abandon the match")
    owner.says("abandoned")
    restore_and_open("continue")
    owner.tap("Continue this match")
    owner.button("Finish the match").wait_for()
