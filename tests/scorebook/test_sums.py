"""Whatever happens to the scorebook, its sums are what a plain count of its matches gives."""

import shutil
from collections import Counter, defaultdict
from contextlib import closing, suppress
from datetime import datetime
from itertools import permutations
from random import Random
from statistics import fmean

import pytest

from kibitz.cli.bench.made_up_history import PEOPLE, made_up_plays
from kibitz.referee.games.registry import measures_of
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import Refusal
from kibitz.scorebook import statistics
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.plays import title_id
from kibitz.scorebook.search import Search, find
from kibitz.web.statistics import declared_figures
from tests.station import OPTIONS, SCRIPTS

NAMES = ["Ann", "Anne", "Bo", "Bob", "Cy", "Di", "Ed", "Flo", None]
PADS = [
    {"title": "Azul"},
    {"title": "AZUL"},
    {"title": "Hearts", "highest_wins": False},
    {"title": "Pandemic", "cooperative": True},
    {"title": "Tichu", "teams": ["x", "y", "X"]},
    {"title": "Werewolf", "no_points": True},
]
DATES = [1_700_000_000 + day * 86_400 for day in range(0, 120, 9)]


class Evenings:
    """Does at random what people do. Much of it is refused, which must change nothing."""

    def __init__(self, book, seed):
        self.book, self.rng, self.table, self.backups = book, Random(seed), VirtualTable(book=book), []
        self.done = Counter()

    def go_on(self):
        often = [self.pad] * 5 + [self.correct] * 3 + [self.merge, self.delete, self.back_up, self.restore] * 2
        deed = self.rng.choice([*often, self.refereed, self.name, self.rename, self.forget])
        with suppress(Refusal, IndexError):  # there is nothing yet to choose from
            if deed() is None:
                self.done[deed.__name__] += 1

    def start(self, game, seats, options):
        self.table = VirtualTable(book=self.book)
        self.table.command({"do": "abandon"})
        players = [{"name": name} for name in self.rng.sample(NAMES, seats)]
        if refused := self.table.command({"do": "start", "game": game, "players": players, "options": options}):
            raise Refusal(refused.code)

    def pad(self):
        self.start("pad", 3, self.rng.choice(PADS))
        commands = [self.score() for _ in range(3)] + [{"do": "describe", "played_at": self.rng.choice(DATES)}]
        endings = [[{"do": "finish"}], [self.winners()], [{"do": "resign", "player": 1}, {"do": "finish"}], []]
        for command in commands + self.rng.choices(endings, [4, 4, 1, 1])[0]:
            self.table.command(command)

    def refereed(self):
        self.start(game := self.rng.choice(list(SCRIPTS)), 2, OPTIONS[game])
        for number, command in enumerate(SCRIPTS[game], 1):
            self.table.advance(number * 7.3)
            self.table.command(command)

    def score(self):
        return {"do": "score", "player": self.rng.randrange(3), "round": 1, "score": self.rng.randint(-30, 90) / 10}

    def winners(self):
        return {"do": "finish", "winners": self.rng.sample(range(3), self.rng.randrange(3))}

    def on_any_match(self, command):
        return VirtualTable(book=self.book).command(command | {"match": self.any_match()})

    def correct(self):
        dated = {"do": "describe", "played_at": self.rng.choice(DATES)}
        return self.on_any_match(self.rng.choice([self.score(), self.score() | {"score": None}, self.winners(), dated]))

    def name(self):
        return self.on_any_match({"do": "name", "player": 0, "name": self.rng.choice(NAMES)})

    def merge(self):
        if (person := self.any_person()) == (other := self.any_person()):
            return "the same"
        return self.book.merge(person, other)

    def rename(self):
        self.book.rename(self.any_person(), self.rng.choice(NAMES[:-1]))

    def forget(self):
        self.book.forget(self.any_person())

    def delete(self):
        self.book.delete(self.any_match())

    def back_up(self):
        records = [self.book.match(record.id) for record in self.book.headings()]
        self.backups.append((self.book.people(), records, self.book.spellings()))

    def restore(self):
        return None if self.book.restore(*self.rng.choice(self.backups)) else "nothing new"

    def any_match(self):
        return self.rng.choice(list(self.book.headings())).id

    def any_person(self):
        return self.rng.choice(self.book.people()).id


def scores(record):
    """Written apart from the product's own, as is the rest of the recount."""
    standing, teams = record.standing, record.setup.options.get("teams")
    cooperative = record.setup.options.get("cooperative")
    if standing.totals is None or (standing.resigned and (teams or cooperative)):
        return {}  # only one side has played on
    blank = [all(row[seat] is None for row in standing.points) for seat in range(len(standing.totals))]
    return {seat: total for seat, total in enumerate(standing.totals) if not (blank[seat] or seat in standing.resigned)}


def duels(record):
    standing, options, points = record.standing, record.setup.options, scores(record)
    teams = [team.lower() for team in options.get("teams") or "abc"]
    for (a, one), (b, other) in permutations(enumerate(record.setup.players), 2):
        if teams[a] != teams[b] and not options.get("cooperative"):
            lead = (a in standing.winners) - (b in standing.winners)
            if not lead and a not in standing.winners:
                lead = (b in standing.resigned) - (a in standing.resigned)
                if not lead and a in points and b in points and not options.get("teams"):
                    lead = (points[a] - points[b]) * (1 if standing.highest_wins else -1)
            yield one.person, other.person, lead


def recounted(book):
    here = {person.id for person in book.people()}
    wins, points, leads, figures = (defaultdict(list) for _ in range(4))
    lowest = title_id("pad", {"title": "Hearts"})
    for record in (book.match(one.id) for one in book.headings() if one.standing.over and not one.standing.abandoned):
        title = title_id(record.setup.game, record.setup.options)
        month = datetime.fromtimestamp(record.played_at).strftime("%Y-%m")
        people = [player.person if player.person in here else None for player in record.setup.players]
        for key in (("title", title), ("title's month", title, month)):
            wins[key].append(bool(record.standing.winners))
        for seat, person in enumerate(people):
            for key in (("both", person, title), ("person", person), ("month", person, month)) if person else ():
                wins[key].append(seat in record.standing.winners)
        for seat, score in scores(record).items():
            for key in [("title", title)] + [("both", people[seat], title)] * bool(people[seat]):
                points[key].append(score)
        for measure in measures_of(record):
            for key in [("title", title)] + [("both", people[measure.seat], title)] * bool(people[measure.seat]):
                figures[key].append(measure)
        for one, other, lead in duels(record):
            for key in [("duel", one, other)] + [("pair", title, one, other)] * (str(one) < str(other)):
                if {one, other} <= here:
                    leads[key].append(lead)
    counts = {key: [len(won), sum(won)] for key, won in wins.items()}
    for key, given in points.items():
        counts[key] += [fmean(given), (min if key[-1] == lowest else max)(given)]
    for key, given in figures.items():
        share = sum(one.value for one in given) / sum(one.out_of for one in given)
        counts[key].append(min(one.value for one in given) if key[-1] == "leaves" else share)
    return counts | {key: [len(of), sum(n > 0 for n in of), sum(n < 0 for n in of)] for key, of in leads.items()}


def kept_up(db, people):
    """As the pages give them."""

    def numbers(row):
        own = [figure["value"] for figure in row.get("figures", ())]
        return [n for n in (row["plays"], row["wins"], row.get("average"), row.get("record"), *own) if n is not None]

    def duel(row):
        return [row["plays"], row["ahead"], row["behind"]]

    counts = {}
    for title in (one["id"] for one in statistics.titles(db) if one["plays"]):
        page = statistics.title_page(db, title, declared_figures())
        counts["title", title] = numbers(page)
        counts |= {("title's month", title, row["month"]): numbers(row) for row in page["months"]}
        counts |= {("both", row["id"], title): numbers(row) for row in page["people"]}
        counts |= {("pair", title, row["person"]["id"], row["opponent"]["id"]): duel(row) for row in page["duels"]}
    for person in people:
        page = statistics.person_page(db, person, declared_figures())
        own = {("both", person, row["id"]): numbers(row) for row in page["titles"]}
        assert own == {key: value for key, value in counts.items() if key[:2] == ("both", person)}
        counts |= {("person", person): numbers(page)} if page["plays"] else {}
        counts |= {("duel", person, row["opponent"]["id"]): duel(row) for row in page["duels"]}
        for row in page["months"]:
            [rung] = [one for one in statistics.ladder(db, row["month"]) if one["id"] == person]
            assert numbers(rung) == numbers(row)
            counts["month", person, row["month"]] = numbers(row)
    return counts


def assert_adds_up(book):
    people = [person.id for person in book.people()]
    expected = {key: pytest.approx(value, abs=1e-6) for key, value in recounted(book).items()}
    assert book.read(lambda db: kept_up(db, people)) == expected
    assert book.faults in ([], [book._database.repair])


def test_the_sums_equal_a_recount_after_corrections_deletions_merges_and_restores():
    done = Counter()
    for seed in range(8):
        with closing(Scorebook(measure=measures_of)) as book:
            evenings = Evenings(book, seed)
            for _ in range(15):
                for _ in range(4):
                    evenings.go_on()
                assert_adds_up(book)
            done += evenings.done
    assert len(done) == 10 and min(done.values()) >= 5, done


def test_a_database_that_is_rebuilt_from_its_spares_has_the_same_sums(tmp_path):
    (folder := tmp_path / "data").mkdir()
    with closing(Scorebook(folder, measure=measures_of)) as book:
        evenings = Evenings(book, seed=0)
        while evenings.done["merge"] < 2 or evenings.done["pad"] < 8:
            evenings.go_on()
        expected = recounted(book)
    shutil.copytree(folder / "spares", tmp_path / "spares")
    with closing(Scorebook(tmp_path, measure=measures_of)) as rebuilt:
        assert recounted(rebuilt) == expected
        assert_adds_up(rebuilt)


def test_the_pages_take_about_the_same_work_with_five_times_the_plays():
    def steps(count):
        book, counted = Scorebook(measure=measures_of), []
        book.restore(PEOPLE, made_up_plays(count))
        title, person = title_id("pad", {"title": "Game 2"}), PEOPLE[0].id
        book.read(lambda db: db.set_progress_handler(lambda: counted.append(1), 10))
        book.read(statistics.titles)
        book.read(lambda db: statistics.title_page(db, title, {}))
        book.read(lambda db: statistics.person_page(db, person, {}))
        for search in (Search(), Search(title=title), Search(person=person), Search(after="1740000000_0")):
            assert book.read(lambda db, search=search: find(db, search, 20, {})).next
        assert (book.latest(), book.open_pads()) == (None, [])
        return len(counted)

    assert steps(2000) < 1.15 * steps(400)
