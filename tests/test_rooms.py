"""Which room may import which."""

import ast
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "src/kibitz"
PICTURES = {"cv2", "numpy"}
# Besides these, every room but the rules may use the rules, the input readers and pydantic.
MAY_IMPORT = {
    "rules": set(),
    "inputs": set(),
    "vision": {*PICTURES, "PIL", "pillow_heif"},
    "scorebook": {"filelock"},
    "referee": {"vision", "scorebook", *PICTURES},
    "device": {"referee", "vision", *PICTURES, "gpiozero", "picamera2", "libcamera", "platformdirs", "psutil"},
    "web": {"referee", "scorebook", "vision", "flask", "werkzeug", "waitress", "segno"},
    "simulator": {"referee", "scorebook", "vision", "device", "web", *PICTURES, "PIL"},
    "cli": {"referee", "scorebook", "vision", "device", "web", "simulator", *PICTURES, "click", "segno"},
}
CLOCKS_AND_THREADS = {"time", "datetime", "threading", "random", "secrets"}


def imports_of(room):
    """Each room or package that is imported, with one place where it is."""
    found = {}
    for path in [*SOURCE.glob(f"{room}/**/*.py"), *SOURCE.glob(f"{room}.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            found |= {name.removeprefix("kibitz.").partition(".")[0]: f"{path}:{node.lineno}" for name in names}
    return found


def test_every_room_is_in_the_table():
    assert {path.stem for path in SOURCE.glob("[a-z]*")} - {"py"} == MAY_IMPORT.keys()


@pytest.mark.parametrize("room", MAY_IMPORT)
def test_a_room_imports_only_what_it_may(room):
    allowed = {room, *MAY_IMPORT[room], *sys.stdlib_module_names}
    allowed |= set() if room == "rules" else {"rules", "inputs", "pydantic"}
    assert {name: place for name, place in imports_of(room).items() if name not in allowed} == {}


@pytest.mark.parametrize("room", ["rules", "vision"])
def test_rules_and_vision_have_no_clock_and_no_dice(room):
    assert CLOCKS_AND_THREADS & imports_of(room).keys() == set()
