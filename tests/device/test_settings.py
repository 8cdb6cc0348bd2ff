from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.cli import one_line
from kibitz.device.settings import DEFAULT_BUTTONS, Settings, load_settings, parse_settings
from kibitz.inputs import BadFile
from kibitz.rules.message import Refusal

INSTALLED = Path(__file__).parents[2] / "systemd/settings.toml"
OWN = '# Küche\nlanguage = "de"\nspeech = true\nhost_names = ["kibitz.lan"]\n[buttons]\nred = 4\n'


def test_the_installed_file_holds_the_defaults_but_for_the_port():
    assert load_settings(INSTALLED) == load_settings(None).model_copy(update={"port": 80})


@pytest.mark.parametrize(
    "data",
    [
        OWN.encode(),
        OWN.encode("utf-8-sig"),
        OWN.encode("utf-16"),
        OWN.encode("cp1252"),
        OWN.replace("\n", "\r\n").encode(),
        OWN.replace("\n", "\r").encode(),
        ('mains_hz = "50"\nport = "8080"\n' + OWN).replace(" = ", "\N{NO-BREAK SPACE}= ").encode(),
        OWN.upper().replace("TRUE", '"On"').encode(),
        OWN.replace("= 4", '= "GPIO 4"').replace('["kibitz.lan"]', '"kibitz.lan."').encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    expected = Settings(language="de", speech=True, host_names=["kibitz.lan"], buttons=DEFAULT_BUTTONS | {"red": 4})
    assert parse_settings(data) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('langauge = "de"', 'no setting "langauge". Did you mean: language?'),
        ("[leds]\ngreen = 4", 'no setting "leds.green"'),
        ("[leds]\nspeech = true", "speech stands below [leds]"),
        ("[buttons]\nred = 35", "buttons.red: should be a GPIO number from 2 to 27"),
        ("[buttons]\nred = 1", "buttons.red: should be a GPIO number"),
        ("[buttons]\nred = true", "buttons.red: should be a GPIO number"),
        ("[leds]\nred = 17", "GPIO 17 is used twice, for buttons.seat1 and for leds.red"),
        ("[leds]\nred = 12", "for leds.red and for buzzer"),
        ("port = 80\nPort = 81", "Port: is given twice"),
        ("port = true", "port: should be a number"),
        ("port = 0", "port: "),
        ("mains_hz = 55", "mains_hz: should be one of 50, 60"),
        ("buttons = 4", "buttons: "),
        ('host_names = ["http://kibitz.lan"]', "host_names.0: should be a name"),
        ("version = 2\nfuture = 1", "Upgrade kibitz"),
        ("\nlanguage = de", "line 2"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 1_100_000, "limit of 1 MB"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_gets_one_line_with_file_and_cause(tmp_path, text, cause):
    (path := tmp_path / "settings.toml").write_text(text)
    with pytest.raises(BadFile) as caught:
        load_settings(path)
    assert one_line(caught.value).startswith(str(path)) and cause in one_line(caught.value)


def test_the_buzzers_pin_is_free_without_one():
    assert parse_settings(b'buzzer = "None"\n[leds]\nred = 12').pins()["leds.red"] == 12


KEYS = st.sampled_from([*Settings.model_fields, "buttons.red", "leds.seat1", "leds.red.x"])
VALUES = st.sampled_from(["true", "false", "nan", "1.5", "[]", "[[1]]", "{}", '""', "1979-05-27", '"\\u0000"', '"²"'])


@given(st.dictionaries(KEYS, VALUES | st.integers(-1, 30).map(str), max_size=2), st.binary(max_size=2))
def test_any_file_gives_distinct_usable_pins_or_a_refusal(table, tail):
    text = "".join(f"{key} = {value}\n" for key, value in table.items())
    for data in (text.encode(), text.encode() + tail):
        with suppress(Refusal):
            pins = list(parse_settings(data).pins().values())
            assert len(set(pins)) == len(pins) >= 14 and set(pins) <= set(range(2, 28))
