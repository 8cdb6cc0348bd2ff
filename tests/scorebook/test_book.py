from contextlib import closing

import pytest

from kibitz.rules.message import Refusal
from kibitz.scorebook import book as module
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.records import Player, Record, Setup, Standing, new_id


def test_commits_are_synced_to_a_write_ahead_log(tmp_path):
    with closing(Scorebook(tmp_path)) as book:
        pragmas = book._database.run(
            lambda db: db.execute("SELECT * FROM pragma_journal_mode, pragma_synchronous").fetchone()
        )
    assert pragmas == ("wal", 2)


def test_resuming_and_the_first_page_take_no_more_work_with_a_long_history():
    def steps(matches):
        book, counted = Scorebook(), []
        for _ in range(matches):
            book.save(
                Record(id=new_id(), started_at=0, setup=Setup(game="pad", players=(Player(),)), standing=Standing())
            )
        book._database.run(lambda db: db.set_progress_handler(lambda: counted.append(1), 1))
        assert book.latest() == book.history()[0][1]
        return len(counted)

    assert steps(400) == steps(40)


def test_people_have_a_limit(monkeypatch):
    monkeypatch.setattr(module, "MAX_PEOPLE", 1)
    book = Scorebook()
    assert book.person_named("Zoë") == book.person_named("ZOË")
    with pytest.raises(Refusal, match="too_many_people"):
        book.person_named("Bo")
