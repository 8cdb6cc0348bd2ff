import json
from dataclasses import replace
from random import Random

import pytest

from kibitz.referee.commands.order import Viewer, parse_order
from kibitz.referee.view import view
from kibitz.rules.mirror.actions import SEALS

GOLD, BLUE, GUEST, STRANGER = Viewer("gold", True), Viewer("blue", True), Viewer("guest", True), Viewer()


def send(play, viewer, do, **fields):
    return play.table.step(parse_order({"do": do, **fields}, play.table.now, viewer))


def seated(play):
    for seat, viewer in enumerate((GOLD, BLUE)):
        assert send(play, viewer, "sit", player=seat) is None
    return play


def seen_by(play, viewer):
    """The whole view, with its lights, news, prompt, steps and log, but for what names the match."""
    snapshot = play.table.snapshot
    record = snapshot.record.model_copy(update={"id": "0" * 16, "started_at": 0})
    shown = view(replace(snapshot, record=record), viewer)
    for player in shown["match"]["players"]:
        del player["person"]
    return json.dumps(shown)


def random_step(rng, play):
    """Something that anyone at the table may do, be it allowed or not."""
    state, seal, viewer = play.table.referee.table.match.state, rng.choice(SEALS), rng.choice((GOLD, BLUE, GUEST))
    moves = list(state.board.moves(state.turn))
    origin, target = rng.choice([move for move in moves if move[1] in state.board.pieces] * 9 + moves)
    squares, button = rng.sample(sorted(play.standing), 2), rng.choice((*SEALS, "seat1", "seat2"))
    on_table = f"{origin}-{target}" if origin in play.standing else ""
    commands = [
        {"do": "move", "from": origin, "to": target},
        {"do": "guess", "seal": seal},
        {"do": "settle", "captured": rng.random() < 0.5},
        {"do": "undo"},
        {"do": "answer", "choice": rng.choice(("yes", "no"))},
        {"do": "show", "seal": None, "of": "lost"},
        {"do": "seals", "player": 1, "seals": dict.fromkeys(state.board.of(1), seal)},
        {"do": "note", "player": 0, "piece": squares[0], "seals": [seal]},
    ]
    steps = [lambda one, command=command: send(one, viewer, **command) for command in commands]
    steps += [lambda one: one.see(on_table)] * 4
    return rng.choice([*steps, lambda one: one.press(button), lambda one: one.see(seconds=11)])


@pytest.mark.parametrize("seed", range(12))
def test_matches_that_differ_in_unshown_seals_look_the_same_to_all_but_their_owner(sit_down, seed):
    rng, plays = Random(seed), [seated(sit_down()), seated(sit_down())]
    plays[0].register(red="a8")
    plays[1].register(red="f8")
    for _ in range(40):
        step = random_step(rng, plays[0])
        refusals = [step(play) for play in plays]
        state = plays[0].table.referee.table.match.state
        met = {piece.id for move in state.moves if move.defender for piece in (move.piece, move.defender)}
        if state.over or met & {"a8", "f8"}:
            break
        assert refusals[0] == refusals[1]
        for viewer in (GOLD, GUEST, STRANGER):
            assert seen_by(plays[0], viewer) == seen_by(plays[1], viewer)
        assert seen_by(plays[0], BLUE) != seen_by(plays[1], BLUE)


@pytest.mark.parametrize("source", ["registered", "spot"])
def test_the_defenders_seal_is_not_given_away_before_the_guess(sit_down, source):
    views = set()
    for seal in SEALS:
        play = seated(sit_down())
        if source == "registered":
            play.register(red="c5" if seal == "red" else "a8", c5=seal)
        play.see("c4-c5", seal=seal if source == "spot" else None)
        views.add(seen_by(play, GOLD))
        play.press("yellow")
        assert play.table.snapshot.record.standing.sheet["moves"][0]["seal"] == seal
    assert len(views) == 1


def test_a_lost_attackers_seal_stays_secret(sit_down):
    views = set()
    for seal in ("yellow", "blue"):
        play = seated(sit_down())
        play.register(c5=seal)
        play.see("f2-f3")
        play.press("red")
        play.see("c5-c4", seal="blue")
        assert play.moves == "f2-f3 c5?c4"
        views.add(seen_by(play, GOLD))
    assert len(views) == 1


def test_notes_and_shown_seals_follow_a_piece_and_notes_stay_with_their_writer(play):
    seated(play)
    assert send(play, GOLD, "note", player=0, piece="c5", seals=["red"], text="too eager") is None
    play.press("blue")
    play.see("c4-c5", seal="yellow")
    play.see("bc5 c5-b6")
    golds = json.loads(seen_by(play, GOLD))
    piece = golds["match"]["sheet"]["pieces"]["b6"]
    assert (piece["seal"], golds["you"]["private"]["notes"][piece["id"]]) == (
        "yellow",
        {"seals": ["red"], "text": "too eager"},
    )
    assert not any("too eager" in seen_by(play, viewer) for viewer in (BLUE, GUEST, STRANGER))
