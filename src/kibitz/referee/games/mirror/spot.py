"""Decides when the seal that lies at the spot is the defender's."""

from __future__ import annotations

from typing import cast

from kibitz.referee.games.mirror.picture import Picture
from kibitz.rules.mirror.actions import Seal
from kibitz.rules.mirror.match import Mirror
from kibitz.vision.mirror.reading import MirrorReading


class Spot:
    """Any piece may be put down there: the last attack's defender, a lost attacker, the next defender."""

    def __init__(self, state: Mirror) -> None:
        self.since = 0.0  # when what lies there last changed
        self._seal: Seal | None = None
        self._was_cleared = not any(move.defender for move in state.moves)
        self._shown_for = _attack_number(state) if state.last and state.last.seal and not state.attack else None

    def note(self, reading: MirrorReading, at: float) -> None:
        if reading.seal != self._seal:
            self._seal, self.since = cast(Seal | None, reading.seal), at
        self._was_cleared |= reading.spot_clear

    def defenders_seal(self, state: Mirror, picture: Picture) -> Seal | None:
        """It can be no other's while the attacker stands on the target, and every other piece in its place.

        That goes for an attack which a registered seal has decided too, since what is shown counts.
        """
        attack = state.attack or state.last
        if attack is None or attack.defender is None or not (state.attack or attack.guess):
            return None
        if not self._was_cleared or self._shown_for == _attack_number(state) or state.resigned or state.abandoned:
            return None
        return self._seal if picture.shows(attack.before.moved(attack.origin, attack.target)) else None

    def shown(self, state: Mirror) -> None:
        """This attack has its seal, from the camera or from the table."""
        self._shown_for, self._was_cleared = _attack_number(state), self._was_cleared and self._seal is None

    def disregard_leftover(self, state: Mirror, picture: Picture) -> None:
        """What lies there while no defender is off the board has left play, and is no later attack's defender."""
        if self._seal and picture.shows(state.attack.repelled if state.attack else state.board):
            self._was_cleared = False

    def forget(self) -> None:
        self._shown_for = None


def _attack_number(state: Mirror) -> int:
    return len(state.moves) + (state.attack is not None)
