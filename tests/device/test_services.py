"""Speech, the watchdog, the power switch and the page's addresses."""

import shutil
import socket
import subprocess
import sys
import time
import uuid
from types import SimpleNamespace

import psutil
import pytest

from kibitz.cli.invite import print_invite
from kibitz.device import addresses, speech
from kibitz.device.checkup.machine import check_speech
from kibitz.device.power import PERMISSION, shut_down
from kibitz.device.settings import Settings
from kibitz.device.speech import open_speaker, speakable
from kibitz.device.systemd import Notifier
from kibitz.rules.message import Refusal, say
from tests.station import until


def lines_of(path, count):
    deadline = time.monotonic() + 20
    while not path.exists() or path.read_text().count("\n") < count:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return path.read_text().splitlines()


def test_a_name_reaches_espeak_as_text_and_never_as_an_option(tmp_path, program):
    program("espeak-ng", 'echo "$*" >> said; cat >> said; echo >> said')
    speaker = open_speaker(Settings(speech=True, language="de"))
    speaker.speak(say("about_file", file="-w Zoë", cause=say("camera_starting").as_json()))
    assert lines_of(tmp_path / "said", 2) == ["-v de -s 155 -b 1 --stdin", "-w Zoë: Die Kamera startet."]
    speaker.close()


def test_speech_that_falls_behind_keeps_the_latest_sentences(tmp_path, program):
    program("espeak-ng", "cat >> said; echo >> said; while [ ! -e go ]; do sleep 0.01; done")
    speaker = open_speaker(Settings(speech=True))
    for number in range(9):
        speaker.speak(say("about_file", file="round", cause=number))
        lines_of(tmp_path / "said", 1)
    (tmp_path / "go").touch()
    assert [line[-1] for line in lines_of(tmp_path / "said", 4)] == ["0", "6", "7", "8"]
    speaker.close()


def test_there_is_no_speaker_when_speech_is_off_or_espeak_is_missing(program, caplog):
    assert open_speaker(Settings(speech=True)) is None
    assert "apt install espeak-ng" in caplog.text
    program("espeak-ng", "")
    assert open_speaker(Settings(speech=False)) is None


def test_by_default_it_speaks_if_it_can_and_does_not_complain_if_not(tmp_path, program, caplog):
    assert open_speaker(Settings()) is None and not caplog.text
    assert check_speech(Settings()).level == "skipped"
    program("espeak-ng", "cat >> said; echo >> said")
    speaker = open_speaker(Settings())
    speaker.speak(say("leaves_build", players=["Ann"]), ["panel"])
    assert lines_of(tmp_path / "said", 1) == ['Build the pattern, then tap "Stop!": Ann.']
    speaker.close()
    assert check_speech(Settings()).level == "ok"


def test_a_speaker_that_is_not_the_default_card_is_found_once_it_is_plugged_in(tmp_path, program, monkeypatch, clock):
    program("espeak-ng", """case "$*" in *plughw:2,0*) cat >> said; echo >> said;; *) echo 'error: 524' >&2;; esac""")
    monkeypatch.setattr(speech, "SOUND_DEVICES", listed := tmp_path / "pcm")
    listed.write_text("00-00: MAI PCM i2s-hifi-0 : MAI PCM i2s-hifi-0 : playback 1\n01-00: Cam : Cam : capture 1\n")
    assert speech.outputs() == [[], ["-d", "plughw:0,0"]]
    assert check_speech(Settings()).message.code == "doctor_speech_no_speaker"
    speaker = speech.Espeak(shutil.which("espeak-ng"), "en", is_expected=False, clock=clock)
    speaker.speak(say("no"))
    until(lambda: speaker._silent_until > clock())
    listed.write_text(listed.read_text() + "02-00: USB Audio : USB Audio : playback 1 : capture 1\n")
    clock.sleep(speech.LOOK_AGAIN_S)
    speaker.speak(say("yes"))
    assert lines_of(tmp_path / "said", 1) == ["Yes"]
    speaker.close()


@pytest.mark.skipif(not shutil.which("espeak-ng") or sys.platform != "linux", reason="needs espeak-ng and ALSA")
def test_the_real_espeak_takes_a_named_output(monkeypatch):
    monkeypatch.setattr(speech, "outputs", lambda: [["-d", "null"]])
    assert speech.sound_fault("espeak-ng") is None


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
@pytest.mark.parametrize(("text", "alike"), [("3 -4", "3 minus 4"), ("[[Ute]]", "Ute"), ("\x010AUte", "0AUte")])
def test_the_real_espeak_says_what_is_written(text, alike):
    def sounds(text):
        return subprocess.check_output(["espeak-ng", "-q", "-x", "-v", "de", "--stdin"], input=text, text=True).split()

    assert sounds(speakable(text)) == sounds(alike) != sounds(text)


def test_systemd_hears_ready_a_few_feeds_and_stopping(clock):
    name = f"kibitz-test-{uuid.uuid4()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{name}")
        notifier = Notifier({"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "30000000"}, clock)
        notifier.ready()
        for _ in range(160):
            notifier.feed()
            clock.sleep(0.125)
        notifier.stopping()
        heard = [systemd.recv(99, socket.MSG_DONTWAIT) for _ in range(5)]
    assert heard == [b"READY=1", *[b"WATCHDOG=1"] * 3, b"STOPPING=1"]


def test_a_missing_systemd_stops_nothing(tmp_path, caplog):
    Notifier({}).ready()
    assert not caplog.text
    Notifier({"NOTIFY_SOCKET": str(tmp_path / "gone")}).ready()
    assert "READY=1" in caplog.text


def test_only_the_service_switches_off(tmp_path, program, monkeypatch):
    program("systemctl", 'echo "$*" > asked')
    monkeypatch.delenv(PERMISSION, raising=False)
    with pytest.raises(Refusal, match="power_not_appliance"):
        shut_down()
    assert not (tmp_path / "asked").exists()
    monkeypatch.setenv(PERMISSION, "1")
    shut_down()
    assert (tmp_path / "asked").read_text() == "--no-ask-password poweroff\n"


def test_a_refused_switch_off_gives_the_cause(program, monkeypatch):
    program("systemctl", "echo Access denied >&2; exit 1")
    monkeypatch.setenv(PERMISSION, "1")
    with pytest.raises(Refusal, match="Access denied"):
        shut_down()


def test_addresses_come_by_number_and_then_by_name(monkeypatch):
    monkeypatch.setattr(addresses, "own_addresses", lambda: ["10.42.0.1"])
    monkeypatch.setattr(socket, "gethostname", lambda: "Table.home")
    assert addresses.page_addresses(80) == ["http://10.42.0.1/", "http://table.local/"]
    assert addresses.page_addresses(8080)[0] == "http://10.42.0.1:8080/"


def test_the_address_that_a_phone_can_reach_comes_first(monkeypatch):
    networks = {
        "Loopback Pseudo-Interface 1": "127.0.0.1",
        "docker0": "172.17.0.1",
        "vEthernet (WSL)": "172.20.0.1",
        "Ethernet": "169.254.3.4",
        "unplugged": "192.168.9.9",
        "Wi-Fi": "192.168.1.20",
    }
    six = SimpleNamespace(family=socket.AF_INET6, address="fe80::1")
    entries = {name: [six, SimpleNamespace(family=socket.AF_INET, address=one)] for name, one in networks.items()}
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in networks}
    assert "127.0.0.1" not in addresses.own_addresses()
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert addresses.own_addresses() == ["192.168.1.20", "172.20.0.1", "169.254.3.4"]


@pytest.mark.parametrize(
    ("script", "level"),
    [
        ("echo 'ALSA lib pcm.c:2666: Unknown PCM default\nerror: No such file or directory' >&2", "fault"),
        ("exit 1", "fault"),
        ("echo 'ALSA lib pcm.c:2666: Unknown PCM cards.pcm.rear' >&2", "ok"),
    ],
    ids=["no sound card", "broken", "mere warning"],
)
def test_the_doctor_calls_speech_ok_only_if_it_plays(program, script, level):
    program("espeak-ng", script)
    assert check_speech(Settings(speech=True)).level == level


@pytest.mark.parametrize(("address", "told"), [("http://10.42.0.1/", True), ("http://10.42.0.17:8080/", False)])
def test_an_invitation_to_the_hotspot_says_what_android_needs(capsys, address, told):
    print_invite([address], "code")
    assert ("mobile data" in capsys.readouterr().out) == told
