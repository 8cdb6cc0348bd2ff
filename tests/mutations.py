"""Spoils a sound document in a few places, which reaches far deeper into a reader than random bytes do."""

import json

from hypothesis import strategies as st

ODD_VALUES = st.sampled_from(
    [
        *(None, True, 0, 1, -1, 2, 7, 0.5, 1e-9, 3000, 2**31, -(2**63) - 1, 10**400, 1e308, float("inf"), float("nan")),
        *("", " ", "1", "a1", "z99", "red", "left", "mirror", "\0", "\ud800", "²", "../x", "data:,", "x" * 500),
        *(
            [],
            [[]],
            [0],
            [0, 0],
            [None, None],
            ["M", "m"],
            [[0, 0]] * 4,
            {},
            {"": 0},
            {"red": -1},
            {"code": [], "values": {}},
        ),
    ]
)


def _places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _places(value[key], (*path, key))


@st.composite
def mutated(draw, document):
    root = [json.loads(json.dumps(document))]
    for _ in range(draw(st.integers(1, 2))):
        places = list(_places(root[0], (0,)))
        *way, key = places[draw(st.randoms(use_true_random=True)).randrange(len(places))]
        parent = root
        for step in way:
            parent = parent[step]
        change, old = draw(st.sampled_from(["replace", "replace", "drop", "copy", "nudge"])), parent[key]
        if change == "drop" and way:
            del parent[key]
        elif change == "copy" and way:
            parent[key] = json.loads(
                json.dumps(draw(st.sampled_from(list(parent.values()) if isinstance(parent, dict) else parent)))
            )
        elif change == "nudge" and type(old) in (int, float) and abs(old) < 1e9:
            parent[key] = old + draw(st.integers(-400, 400))
        else:
            parent[key] = json.loads(json.dumps(draw(ODD_VALUES)))
    return root[0]
