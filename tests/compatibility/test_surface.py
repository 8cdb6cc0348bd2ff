"""The commands and flags that docs/compatibility.md promises are those that there are."""

import re
from pathlib import Path

from kibitz.cli import main

PAGE = (Path(__file__).parents[2] / "docs/compatibility.md").read_text(encoding="utf-8")


def test_the_command_line_is_as_promised():
    rows = re.findall(r"^\| `kibitz (\w+).*?\| (.*) \|$", PAGE, re.MULTILINE)
    commands = [main.get_command(None, name) for name in main.list_commands(None) if name != "bench"]
    assert {name: set(re.findall(r"--[\w-]+", flags)) for name, flags in rows} == {
        command.name: {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
        for command in commands
    }
