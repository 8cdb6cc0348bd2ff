from pathlib import Path

STYLES = Path(__file__).parents[2] / "src/kibitz/web/static/css"


def test_user_select_comes_with_the_prefix_that_safari_needs():
    sheets = {path.name: path.read_text(encoding="utf-8") for path in STYLES.glob("*.css")}
    assert sheets
    assert [
        name for name, text in sheets.items() if text.count("user-select") != 2 * text.count("-webkit-user-select")
    ] == []
