"""A score as people type it: `7,5`, `−4`, `12+7-3`, or a sum that breaks off, such as `5+3+`."""

from __future__ import annotations

import ast
import operator
import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction

from kibitz.rules.message import Refusal

MAX_LENGTH = 200  # characters; it also bounds how deep a sum can nest
DECIMALS = 6  # of a quotient that does not end
SIGNS = str.maketrans({",": ".", "−": "-", "–": "-", "x": "*", "X": "*", "×": "*", "·": "*", "÷": "/"})
NUMBER = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
# 1,250 and 1.250 are over a thousand in one country and less than two in the next. Nobody ends a fraction with 0.
PERHAPS_THOUSANDS = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}(,[0-9]{3}|\.[0-9]{2}0)(?![0-9])")
ACCOUNTANTS_MINUS = re.compile(r"\(([0-9.,]+)\)|([0-9.,]+) ?[-−]")  # as a sum, "(4)" and "4-" would both make 4
OPERATIONS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def typed_score(typed: str) -> int | float | None:
    """None for a blank. A whole score is an int."""
    shown = typed.strip()[:40]
    if len(typed) > MAX_LENGTH:
        raise Refusal("score_unreadable", text=shown)
    text = unicodedata.normalize("NFKC", typed.replace("½", ".5"))
    if PERHAPS_THOUSANDS.search(text):
        raise Refusal("score_ambiguous", text=shown)
    text = " ".join(text.translate(SIGNS).split()).rstrip("+-*/= ")
    if not text:
        return None
    if re.search(r"[^0-9.+\-*/() ]", text):
        raise Refusal("score_unreadable", text=shown)
    try:
        # In quotes, a number keeps its exact value and may start with a zero.
        exact = _value(ast.parse(NUMBER.sub(r"['\g<0>']", text), mode="eval").body)
    except (SyntaxError, ValueError, ZeroDivisionError) as error:
        raise Refusal("score_unreadable", text=shown) from error
    rounded = round(exact, DECIMALS)
    return int(rounded) if rounded.denominator == 1 else float(rounded)


def with_minus_first(typed: str) -> str:
    """For where one number in brackets, or with a minus after it, is below zero and not a sum that breaks off."""
    found = ACCOUNTANTS_MINUS.fullmatch(typed.strip())
    return f"-{found[1] or found[2]}" if found else typed


def _value(part: ast.expr) -> Fraction:
    match part:
        case ast.List([ast.Constant(str(number))]):
            return Fraction(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _value(operand)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATIONS:
            return OPERATIONS[type(sign)](_value(left), _value(right))
    raise ValueError("not a sum")
