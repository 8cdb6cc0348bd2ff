import base64
import json

import pytest
from click.testing import CliRunner

from kibitz.cli import main


@pytest.fixture
def kibitz(tmp_path, monkeypatch):
    """Runs the command in a folder of its own. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def files(tmp_path, practice_edition):
    """Writes a game's teach.json with its photos, and its edition.json. Returns what the teach file holds."""

    def write(game):
        (tmp_path / "edition.json").write_bytes(data := practice_edition(game).encoded())
        lesson = {"game": game, "name": "Zoë's"} | json.loads(data)["lessons"][0]
        for key in [key for key in lesson if key.endswith("photo")]:
            (tmp_path / f"{key}.jpg").write_bytes(base64.b64decode(lesson[key].partition(",")[2]))
            lesson[key] = f"{key}.jpg"
        (tmp_path / "teach.json").write_text(json.dumps(lesson))
        return lesson

    return write
