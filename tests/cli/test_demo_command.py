import json
from contextlib import closing

from click.testing import CliRunner

from kibitz.cli import main
from kibitz.referee.replay import replay
from kibitz.referee.view import recording_view
from kibitz.referee.virtual import VirtualTable
from kibitz.scorebook.store import Store
from kibitz.simulator.demo import start_command


def demo(folder):
    return CliRunner().invoke(main, ["demo", "--game", "leaves", "--json", "--seed", "1", "--data", str(folder)])


def leave_unfinished(folder, *names):
    with closing(Store(folder)) as store:
        players = [{"name": name} for name in names]
        assert VirtualTable(book=store.book).command({"do": "start", "game": "leaves", "players": players}) is None


def kept(folder):
    with closing(Store(folder)) as store:
        return [store.book.match(heading.id) for heading in store.book.headings()]


def test_the_result_is_that_of_replaying_the_kept_match(tmp_path):
    leave_unfinished(tmp_path, "Fox", "Owl")
    result = json.loads(demo(tmp_path).stdout)
    played, cut_off = kept(tmp_path)
    assert [result["totals"][winner] for winner in result["winners"]] == [3]
    assert result == replay(json.loads(json.dumps(recording_view(played))), tmp_path)
    assert cut_off.standing.abandoned


def test_a_match_of_real_players_is_left_alone(tmp_path):
    leave_unfinished(tmp_path, "North", "South")
    run = demo(tmp_path)
    assert (run.exit_code, "unfinished match" in run.stderr) == (1, True)
    assert [match.standing.over for match in kept(tmp_path)] == [False]


def test_a_kept_match_of_another_game_is_not_watched_with_this_edition(tmp_path, practice_edition):
    for game in ("leaves", "mirror", "reflection", "leaves"):
        with closing(Store(tmp_path)) as store:
            table = VirtualTable(practice_edition(game), store.book)
            assert table.snapshot.live is None
            table.command({"do": "abandon"})
            assert table.command(start_command(game)) is None
            assert table.snapshot.live is not None
