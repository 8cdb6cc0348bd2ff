import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.rules.message import Refusal
from kibitz.rules.typed_score import typed_score

READ = {
    "12+7-3": 16,
    "5+3+": 8,
    "-4": -4,
    "− 4": -4,
    "+4": 4,
    "007": 7,
    "57.5": 57.5,
    "7,5": 7.5,
    "7½": 7.5,
    "7,5 + 0,5": 8,
    "0.1+0.2": 0.3,
    "33.333": 33.333,
    "3x4+(10-2)/4": 14,
    "10/3": 3.333333,
    "5--3": 8,
    "１２\xa0": 12,
    "": None,
    " - ": None,
}


@pytest.mark.parametrize(("typed", "score"), READ.items())
def test_a_score_is_read_as_typed(typed, score):
    assert (typed_score(typed), type(typed_score(typed))) == (score, type(score))


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        *((typed, "score_unreadable") for typed in ("won", "1 2", "1.2.3", "2**9", "1/0", "(1", "1e3", "2(3)", "...")),
        ("1+" * 200, "score_unreadable"),
        ("1,250", "score_ambiguous"),
        ("3+1.000", "score_ambiguous"),
    ],
)
def test_what_is_no_score_is_refused(typed, code):
    with pytest.raises(Refusal) as refused:
        typed_score(typed)
    assert refused.value.message.code == code


@given(st.lists(st.integers(-999, 999), min_size=1, max_size=20))
def test_halves_add_up(halves):
    assert typed_score("".join(f"{half / 2:+}" for half in halves)) == sum(halves) / 2
