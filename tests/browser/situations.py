"""Every prompt and question, as the real referee comes to it with the most players and long names."""

from dataclasses import asdict, dataclass, replace
from unittest.mock import Mock

from kibitz.referee.camera.sighting import Aim
from kibitz.referee.commands.order import Viewer, parse_order
from kibitz.referee.events import CameraNews, Photographed, Stirred
from kibitz.referee.panel.gestures import HOLD
from kibitz.referee.ports import Edge
from kibitz.referee.snapshot import Snapshot
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import Refusal, say
from kibitz.rules.mirror.board import Board
from kibitz.simulator.reflection.design import practice
from kibitz.vision.mirror.reading import MirrorReading
from kibitz.vision.reflection.reading import ReflectionReading
from kibitz.vision.taught_card import SeenCard
from tests.referee.leaves import made_up
from tests.referee.leaves.made_up import MIDDLE, NEAR_MISS, NEXT_PATTERN, PATTERN, PLACES, SOUTH, WEST
from tests.referee.mirror import conftest as mirror_play
from tests.referee.reflection import conftest as reflection_play

NAMES = ("Oma Hildegard", "Maximiliane", "Hans-Christian", "Wolfgang Müller")
PHONES = ("gold's phone", "blue's phone")
LONGEST_DOUBT = say("reflection_unknown_card")
CAMERA_FAULT = say("vision_failed", cause=say("reflection_too_dark").as_json())


@dataclass(frozen=True)
class Situation:
    name: str
    snapshot: Snapshot
    phone: str
    demo: dict | None


class Sitting:
    """A match at a virtual table. Without `camera` there is no panel either."""

    def __init__(self, edition, camera=True, seats=4, player=lambda seat: {}, **options):
        self.table, self.game, self.camera = VirtualTable(edition), edition.game, camera
        players = [{"name": name, **player(seat)} for seat, name in enumerate(NAMES[:seats])]
        self.do("start", game=self.game, players=players, options=options, camera=camera, edition="0" * 16)

    def do(self, do, /, phone=None, **fields):
        order = parse_order({"do": do, **fields}, self.table.now, phone and Viewer(phone, admitted=True))
        assert (refused := self.table.step(order)) is None, refused
        return self.wait(0.05)

    def wait(self, seconds):
        self.table.advance(self.table.now + seconds)
        return self

    def press(self, button, seconds=0.1):
        for down, lasting in ((True, seconds), (False, 1)):
            self.table.step(Edge(button, down, self.table.now))
            self.wait(lasting)
        return self

    def sight(self, frame, reading, seconds):
        self.table.sight(frame, reading)
        return self.wait(seconds)

    def photograph(self, frame, reading):
        snapshot = self.table.snapshot
        aim = Aim(snapshot.record.id, "0" * 16, "0" * 64)
        assert self.table.step(Photographed(aim, snapshot.photo_subject, frame, reading, b"")) is None
        return self

    def at(self, code, remark=None, phone="a phone", gestures=None):
        """With `gestures` it is the demo, whose visitor has the first seat."""
        snapshot = self.table.snapshot if self.camera else replace(self.table.snapshot, lacks=("panel", "spot"))
        assert snapshot.waiting.code == code, (snapshot.waiting, code)
        offered = [{"id": str(index), "label": label.as_json()} for index, label in enumerate(gestures or ())]
        demo = gestures and {"seat": 0, "gestures": offered, "box": []}
        name = "-".join(filter(None, (self.game, "camera" if self.camera else "hand", code, remark, demo and "demo")))
        return Situation(name, snapshot, phone, demo)


class Reflection(Sitting):
    def reading(self, card, tokens=(), strays=(), **unsure):
        """The first seats' tokens stand on `tokens`, and the next one's near the numbers `strays`."""
        whole, corners = practice().card(card), ((0, 0), (400, 0), (400, 400), (0, 400))
        names = [player.token for player in self.table.snapshot.record.setup.players]
        reading = ReflectionReading(
            status="ok",
            corners=corners,
            guess=whole,
            card=whole,
            spheres=whole.spheres,
            in_play=SeenCard(corners, reflection_play.Game.content(whole), covered=bool(tokens)),
            tokens={name: axis for name, axis in zip(names, tokens, strict=False) if axis},
            strays={names[len(tokens)]: strays} if strays else {},
        )
        return replace(reading, status="unsure", doubt=LONGEST_DOUBT, **unsure) if strays or unsure else reading

    def see(self, card, tokens=(), seconds=1, unreadable=False, **more):
        reading = self.reading(card, tokens, **more)
        if unreadable:
            reading = replace(reading, status="unsure", doubt=LONGEST_DOUBT, card=None)
        return self.sight(reflection_play.FRAME, reading, seconds)

    def photo(self, card, tokens=(), **more):
        return self.photograph(reflection_play.FRAME, self.reading(card, tokens, **more))

    def choose_sides(self, seats=range(4)):
        for seat in seats:
            self.do("side", player=seat, side="left")
        return self


def reflection_by_camera(edition):
    def start(**options):
        return Reflection(edition, **options)

    game = start()
    yield game.at("looking")
    game.sight(reflection_play.FRAME, ReflectionReading(status="empty"), 1)
    yield game.at("reflection_turn", "first")
    yield game.see(1).at("reflection_place")
    yield game.at("reflection_place", gestures=[say("demo_place", axis=axis) for axis in range(1, 14)])
    yield game.see(1, strays=(4, 5, 3), seconds=3).at("reflection_is_on_number")
    yield game.press("red").at("reflection_which_number")
    yield game.see(1, [4]).see(1, [None, 4], 3).at("reflection_number_taken")
    yield game.see(1, [4, 1]).see(1, [5, 1], 3).at("reflection_token_moved")
    yield game.press("red").see(1, [4, 1, 2, 3]).at("reflection_side")
    yield game.at("reflection_side", gestures=[say("demo_mirror_towards", axis=axis) for axis in (11, 12)])
    yield game.choose_sides([0, 1, 2]).at("reflection_side", "last")
    yield game.choose_sides([3]).at("reflection_turn")
    for card in range(2, 10):
        game.see(card).see(card, [9, 10, 11, 12]).choose_sides()
    yield game.see(10).see(10, [9, 10, 11, 12]).choose_sides([0, 1, 2]).at("reflection_side", "round-10")
    yield game.choose_sides([3]).at("wins")

    game = start().see(1, seconds=5, overlaid=True, unreadable=True)
    yield game.at("cannot_see")
    yield game.wait(8).at("card_in_doubt")
    yield game.press("red").at("card_needs_fixing")
    close = {"close_calls": ((2, 0),)}
    yield start().see(1, **close).see(1, [1, 2, 3, 4], **close).at("reflection_is_cut")
    game = start(rounds=1, best_side=True).see(1).see(1, [1, 2, 3])
    yield game.sight(reflection_play.FRAME, ReflectionReading(status="empty"), 1).at("reflection_never_placed")
    game = start()
    game.table.step(CameraNews(CAMERA_FAULT))
    yield game.at("reflection_turn_and_count", "fault")


def reflection_by_hand(edition):
    game = Reflection(edition, camera=False)
    yield game.at("reflection_turn_and_count")
    yield game.photo(1).at("reflection_token_not_in_photo")
    yield game.photo(1, [1, 2, 3, 4], close_calls=((2, 0),)).at("reflection_is_cut")
    yield game.do("answer", choice="no").at("reflection_side")
    yield game.choose_sides().photo(1, [1, 2, 3, 4]).at("reflection_same_card")
    game.do("answer", choice="no").do("count", player=0, front={"red": 4, "blue": 3, "green": 3, "yellow": 9})
    yield game.at("reflection_count")
    yield Reflection(edition, camera=False).do("card", card=asdict(practice().card(1))).at("reflection_count", "picked")
    game = Reflection(edition, camera=False, rounds=1)
    for seat in range(4):
        game.do("count", player=seat, front={"yellow": 11})
    yield game.at("win_shared")


class Leaves(Sitting):
    def __init__(self, camera=True, places=PLACES, **options):
        super().__init__(made_up.Game().edition, camera, player=lambda seat: {"place": places[seat]}, **options)

    def see(self, *seen, seconds=1, **more):
        return self.sight(made_up.FRAME, made_up.reading(*seen, **more), seconds)

    def stop(self, seat=0):
        return self.do("stop", player=seat)


def leaves_by_camera(_):
    def shown(**options):
        return Leaves(**options).see(PATTERN)

    game = Leaves(target=2).see(None)
    yield game.at("leaves_turn", "first")
    yield game.see(PATTERN).at("leaves_build")
    yield game.at("leaves_build", gestures=[say("demo_build"), say("demo_build_with_slip"), say("demo_stop")])
    yield game.press("blue").at("leaves_confirm_skip")
    yield game.press("red").see(PATTERN, [(NEAR_MISS, SOUTH)]).stop().at("leaves_build", "wrong")
    yield game.wait(60).press("red").at("leaves_confirm_overrule")
    yield game.press("red").see(PATTERN, [(PATTERN, WEST)]).stop(1).at("leaves_turn", "right")
    yield game.see(None).see(NEXT_PATTERN).at("leaves_build", "next")
    yield game.press("red", HOLD + 0.1).at("confirm_leave")
    yield game.press("red").see(NEXT_PATTERN, [(NEXT_PATTERN, WEST)]).stop(1).at("wins")

    game = shown()
    game.table.step(Stirred(game.table.now))
    yield game.wait(0.1).stop().at("leaves_checking")
    game = shown().see(PATTERN, arms=[SOUTH]).stop().wait(3)
    yield game.at("leaves_arm")
    yield game.wait(10).at("leaves_layout_unseen")
    yield shown().stop().see(PATTERN, [(PATTERN, SOUTH)]).at("leaves_cards_moved")
    yield shown().see(PATTERN, [("rygb r?gg bybr gbyy", SOUTH)]).stop().at("leaves_one_leaf")
    yield shown().see(PATTERN, [("rygb r??g bybr gbyy", SOUTH)]).stop().at("leaves_some_leaves")
    loose = (1080, 1050)
    game = shown().see(PATTERN, [(PATTERN, SOUTH)], strays=made_up.card(loose), loose=(loose,))
    yield game.stop().at("leaves_fifth_card")
    yield shown().see(PATTERN, [(PATTERN, (560, 790))]).stop().at("leaves_whose_layout")
    game = Leaves(places=[(800, 1190), (20, 600), (800, 10), (1590, 600)]).see(PATTERN)
    yield game.at("leaves_place_outside")
    yield game.see(PATTERN, strays=made_up.heap((60, 600))).stop(1).at("leaves_layout_outside")
    yield Leaves().see(None, arms=[MIDDLE], seconds=5).at("cannot_see")
    game = Leaves().see("???? ???? bybr gbyy", seconds=5)
    yield game.at("card_in_doubt")
    yield game.press("red").at("card_needs_fixing")
    yield game.stop().at("leaves_pattern_unseen")

    game = shown()
    game.table.referee.table.watch.advance = Mock(side_effect=Refusal("disk_full"))  # as when a verdict cannot be saved
    yield game.do("name", player=0, name=NAMES[0]).at("disk_full")


def leaves_by_hand(_):
    game = Leaves(camera=False)
    yield game.at("leaves_turn_and_build")
    yield game.stop().stop(3).at("leaves_is_it_right")
    yield game.do("judge", correct=False).at("leaves_is_it_right", "second")
    loose = (1080, 1050)
    reading = made_up.reading(PATTERN, [(PATTERN, SOUTH)], strays=made_up.card(loose), loose=(loose,))
    yield game.photograph(made_up.FRAME, reading).at("leaves_doubt_in_photo")
    yield game.do("answer", choice="no").at("leaves_build")
    yield game.do("abandon").at("abandoned")
    yield game.do("choose", game="leaves").at("choose_players")
    yield game.do("choose", game=None).press("red", HOLD + 0.1).at("choose_game")
    yield game.press("red", HOLD + 0.1).at("confirm_shut_down")


class Mirror(Sitting):
    def __init__(self, edition, camera=True, rows=mirror_play.START):
        super().__init__(edition, camera, seats=2, start=rows)
        board = Board.from_rows(rows)
        self.names = board.squares
        self.standing = {square: "gb"[piece.side] for square, piece in board.pieces.items()}
        if camera:
            self.see()

    def see(self, *changes, **more):
        mirror_play.Play.see(self, *changes, **more)
        return self

    def sight(self, reading, seconds):
        return super().sight(mirror_play.FRAME, reading, seconds)

    def attack(self, origin="c4", target="c5"):
        return self.do("move", **{"from": origin, "to": target})


def mirror_by_camera(edition):
    def start():
        return Mirror(edition)

    yield start().at("mirror_turn")
    pieces = [say("demo_take", kind="master", square=f"{file}{rank}") for file in "abc" for rank in "123"]
    yield start().at("mirror_turn", gestures=pieces)
    yield start().sight(MirrorReading(status="empty"), 20).at("mirror_no_board")
    yield start().see("-f2", 11).at("mirror_piece_missing")
    yield start().see("-c4", 11).at("mirror_attack_lost")
    yield start().see("c4-d4").see("a8-b8").see("-d4", 11).at("mirror_attack_lost_of_several")
    yield start().see("c4-b4", 5, doubt={"b4": "g."}).at("mirror_was_it")
    around = dict.fromkeys(("b3", "b5", "c3", "d3", "d4", "d5", "b4"), "g.")
    yield start().see("-c4", 11, doubt=around).at("mirror_was_it_of_several")
    apart = Mirror(edition, rows=("m..n.m", "l.....", "......", "....m.", "..M...", ".N....", ".....M", "LM.M.."))
    yield apart.see("c4-d4").see("d4-e5").press("red").at("mirror_move_unclear")
    yield start().see("a1-a4", 5).at("mirror_illegal")
    yield start().see("f2-f3").see("f3-f2").at("mirror_allow")
    yield start().attack("f2", "f3").see().at("mirror_set_board")
    yield start().press("yellow").see("c4-c5", seal="yellow").see("bc5").at("mirror_show_capture")
    game = start().see("c4-c5")
    yield game.at("mirror_guess")
    yield game.press("blue").at("mirror_show")
    yield game.see(seal="yellow").at("mirror_was_it_red")
    yield game.press("seat1").see("", 20).at("mirror_show_outcome")


def mirror_by_hand(edition):
    game = Mirror(edition, camera=False)
    for seat, phone in enumerate(PHONES):
        game.do("sit", phone, player=seat)
    gold, blue = PHONES
    yield game.at("mirror_turn", phone=blue)
    yield game.do("sit", "a phone", player=0, take_over=True).at("agree_to_takeover", phone=blue)
    game.do("answer", blue, choice="no").do("position", gold, rows=mirror_play.START[::-1], player=0)
    yield game.at("agree_to_change", phone=blue)
    yield game.do("answer", blue, choice="no").attack().at("mirror_guess", phone=gold)
    yield game.do("guess", seal="blue").at("mirror_show", phone=blue)
    yield game.do("show", seal="yellow").at("mirror_was_it_red", phone=gold)
    yield game.at("mirror_was_it_red", "onlooker")
    yield game.do("undo", gold).at("agree_to_undo", phone=blue)
    yield game.do("answer", blue, choice="no").do("answer", gold, choice="yes").at("wins")
    game = Mirror(edition, camera=False, rows=("l..l..", "M.....", *["......"] * 5, "L..L.."))
    yield game.attack("a7", "a8").do("guess", seal="blue").do("show", seal="yellow").at("mirror_drawn_unless_red")
    yield game.do("answer", choice="no").at("drawn")


def pad_at_the_table(edition):
    sitting = Sitting(edition, camera=False, seats=2).do("abandon")
    sitting.game, names = "pad", [*NAMES, "Konstantin", "Anna-Magdalena", "Tante Roswitha", "Bartholomäus"]
    sitting.do("start", game="pad", players=[{"name": name} for name in names])
    for seat in range(len(names)):
        sitting.do("score", player=seat, round=1, score=-1200 + 21 * seat)
    yield sitting.at("pad_enter")
    yield sitting.do("finish").at("wins")
    sitting.do("start", game="pad", players=[{"name": name} for name in NAMES], options={"target": 100})
    for seat in range(len(NAMES)):
        sitting.do("score", player=seat, round=1, score=100.5)
    yield sitting.at("pad_target_reached")
    sitting.do("abandon").do(
        "start", game="pad", players=[{"name": name} for name in NAMES], options={"no_points": True}
    )
    yield sitting.at("pad_say_who_won")


SCENES = {
    reflection_by_camera: "reflection",
    reflection_by_hand: "reflection",
    leaves_by_camera: "leaves",
    leaves_by_hand: "leaves",
    mirror_by_camera: "mirror",
    mirror_by_hand: "mirror",
    pad_at_the_table: "mirror",
}
