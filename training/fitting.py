"""Trains one member of the network, on one core."""

from __future__ import annotations

import time
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.network import Member
from training.stock import ROOT_STEPS, Batch, batches

BATCH = 24
RATE, DECAY = 3e-3, 0.05
WARMING, COOLING = 0.01, 0.8  # shares of the steps, over which the rate rises at first and falls at last
UNDER_HAND = 0.1  # of a square; with less hidden, either answer will do
GUESS_WEIGHT, OWNERS_WEIGHT = 0.3, 0.1
REPORTS = 20

_TRUTHS = torch.cat([torch.eye(3), torch.full((1, 3), 1 / 3)])  # for each content; a stray thing leaves all open


def trained(files: list[Path], steps: int, seed: int) -> Member:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    member = Member().to(memory_format=torch.channels_last)
    # Muon learns in fewer steps than Adam, but takes only matrices. These share their memory with the filters.
    matrices = {one: _as_matrix(one.data) for one in member.parameters() if one.dim() == 4 and len(one) > 8}
    optimizers = (
        torch.optim.Muon(matrices.values(), RATE, DECAY, ns_steps=3, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([one for one in member.parameters() if one not in matrices], RATE, weight_decay=0),
    )
    started, recent = time.monotonic(), []
    for step, batch in enumerate(islice(batches(files, BATCH, np.random.default_rng(seed)), steps), 1):
        member.zero_grad()
        (losses := _losses(member, batch)).sum().backward()
        for filters, matrix in matrices.items():
            matrix.grad = _as_matrix(filters.grad)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = RATE * min(step / steps / WARMING, (1 - step / steps) / COOLING, 1)
            optimizer.step()
        recent.append(losses.tolist())
        if len(recent) >= steps / REPORTS:
            seconds = time.monotonic() - started
            print(f"member {seed}, step {step}, {seconds:.0f} s: losses {np.mean(recent, axis=0).round(4)}", flush=True)
            recent.clear()
    return member


def _losses(member: Member, batch: Batch) -> Tensor:
    """For the contents, the hand, the first guess, and the pixels' owners."""
    roots, contents, hand, owners = map(torch.from_numpy, batch)
    roots = roots.permute(0, 3, 1, 2).bfloat16().div_(ROOT_STEPS)
    with torch.autocast("cpu", torch.bfloat16):
        answer, guess, owner_odds = (one.float() for one in member(roots.mul_(roots.abs())))
    truths, is_clear = _TRUTHS[contents.long()].permute(0, 3, 1, 2), (hand == 0) | (hand > UNDER_HAND)
    return torch.stack(
        [
            functional.cross_entropy(answer[:, :-1], truths),
            functional.binary_cross_entropy_with_logits(answer[:, -1], (hand > 0).float(), is_clear.float()),
            GUESS_WEIGHT * functional.cross_entropy(guess, truths),
            OWNERS_WEIGHT * functional.cross_entropy(owner_odds, owners.long()),
        ]
    )


def _as_matrix(filters: Tensor) -> Tensor:
    return filters.permute(0, 2, 3, 1).view(len(filters), -1)
