"""The network's layers. It gives, for each square, the log odds of each content and then of a hand."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from kibitz.vision.mirror.planes import PLANES
from kibitz.vision.mirror.verdicts import CONTENTS
from training import VIEW_PX
from training.figures import Owner

WIDTHS = (32, 48, 64, 128)  # features at 8, 4, 2 and 1 places along a square's side
TRAITS = 32  # features by which a square is compared with the others


def _layer(before: int, after: int, size: int, stride: int = 1) -> nn.Module:
    """Even sizes have no padding, so the last of them trims the view's margin."""
    convolution = nn.Conv2d(before, after, size, stride, padding=size // 2 * (size % 2), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def _mean_over_board(values: Tensor) -> Tensor:
    return nn.functional.adaptive_avg_pool2d(values, 1)


class Member(nn.Module):
    """It guesses first, and then compares each square with those that seem gold, blue and empty in this very light."""

    def __init__(self) -> None:
        super().__init__()
        eighths, quarters, halves, whole = WIDTHS
        self.near = nn.Sequential(
            _layer(PLANES, eighths, 2, 2), _layer(eighths, quarters, 3, 2), _layer(quarters, quarters, 3)
        )
        self.by_square = nn.Sequential(
            _layer(quarters, halves, 3, 2), _layer(halves, halves, 3), _layer(halves, whole, 4, 2)
        )
        self.whole_board = _layer(whole, whole, 1)
        self.neighbours = nn.Sequential(_layer(whole, halves, 1), _layer(halves, whole, 3))
        self.guess, self.traits = nn.Conv2d(whole, len(CONTENTS), 1), nn.Conv2d(whole, TRAITS, 1)
        self.compared = nn.Sequential(_layer(whole + len(CONTENTS) * TRAITS, whole, 1), _layer(whole, whole, 1))
        self.neighbours_again = nn.Sequential(_layer(whole, halves, 1), _layer(halves, whole, 3))
        self.answer = nn.Sequential(_layer(whole, whole, 1), nn.Conv2d(whole, len(CONTENTS) + 1, 1))
        self.owners = nn.Conv2d(quarters, len(Owner), 1)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The answer; and, only to learn from, the first guess and the pixels' owners."""
        near = self.near(planes)
        squares = self.by_square(near)
        squares = squares + self.neighbours(squares + _mean_over_board(self.whole_board(squares)))
        guess, traits = self.guess(squares), self.traits(squares)
        unlike = [
            traits - _mean_over_board(traits * share) / (_mean_over_board(share) + 0.01)
            for share in guess.softmax(1).split(1, 1)
        ]
        squares = squares + self.compared(torch.cat([squares, *unlike], 1))
        return self.answer(squares + self.neighbours_again(squares)), guess, self.owners(near)


class Network(nn.Module):
    """Members that were trained apart. They seldom make the same mistake."""

    def __init__(self, members: Sequence[Member]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, planes: Tensor) -> Tensor:
        return torch.cat([member(planes)[0] for member in self.members], 1)

    def save(self, path: Path) -> None:
        planes, any_size = torch.zeros(1, PLANES, VIEW_PX // 2, VIEW_PX // 2), {"planes": {2: "height", 3: "width"}}
        torch.onnx.export(
            self.eval(), (planes,), path, input_names=["planes"], dynamic_axes=any_size, opset_version=13, dynamo=False
        )
