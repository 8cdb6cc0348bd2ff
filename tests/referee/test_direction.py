"""Events go one way through the referee, and so do imports."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "src"
TREES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in SOURCE.glob("kibitz/referee/**/*.py")
}
WATCHING = [name for name in TREES if name.startswith(("kibitz.referee.games.", "kibitz.referee.camera."))]
WRITERS = {"kibitz.referee.matches.match", "kibitz.referee.table"}
READABLE = {"state", "record", "t", "last_step"}


def imported_by(name):
    """Also inside functions and under TYPE_CHECKING."""
    found = set()
    for node in ast.walk(TREES[name]):
        if isinstance(node, ast.ImportFrom):
            found |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
    return found & TREES.keys()


def last_word(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def test_no_modules_import_each_other_in_a_circle():
    order = list(TopologicalSorter({name: imported_by(name) for name in TREES}).static_order())
    assert order.index("kibitz.referee.camera.watch") < order.index("kibitz.referee.matches.match")


def test_games_and_watches_only_read_the_match():
    assert len(WATCHING) > 20
    for name in WATCHING:
        assert not imported_by(name) & WRITERS, name
        for node in ast.walk(TREES[name]):
            if isinstance(node, ast.Attribute) and last_word(node.value) == "match":
                assert node.attr in READABLE and isinstance(node.ctx, ast.Load), f"{name}:{node.lineno}"


def test_no_effects_are_dropped():
    """Without `yield from` such a call does nothing, and the type checker does not notice."""
    nodes = [(name, node) for name in WATCHING for node in ast.walk(TREES[name])]
    functions = [node for _, node in nodes if isinstance(node, ast.FunctionDef) and node.returns]
    yielding = {one.name for one in functions if ast.unparse(one.returns).startswith("Effects[")}
    assert {"accepts", "_look"} <= yielding
    calls = [(name, node.value) for name, node in nodes if isinstance(node, ast.Expr)]
    dropped = [(name, call) for name, call in calls if isinstance(call, ast.Call) and last_word(call.func) in yielding]
    assert [f"{name}:{call.lineno}" for name, call in dropped] == []
