"""No QR code sends a phone to itself."""

import socket

import pytest
from click.testing import CliRunner

from kibitz.cli import invite, main
from kibitz.device import addresses
from kibitz.web.links import NO_PICTURE, is_for_phones

OWN = ["localhost", "LOCALHOST.", "kibitz.localhost", "127.0.0.1", "127.8.0.2", "0.0.0.0", "[::1]", "[::]"]


def networks(monkeypatch, *own):
    for module in (invite, addresses):
        monkeypatch.setattr(module, "own_addresses", lambda: list(own))


@pytest.mark.parametrize("host", [*OWN, "[::ffff:127.0.0.1]", "localhost.local"])
def test_this_computers_names_for_itself_are_not_for_phones(host):
    assert not is_for_phones(f"http://{host}:8080/")
    assert is_for_phones("http://192.168.1.127/") and is_for_phones("http://kibitz.local/")


def test_every_code_names_the_network_when_the_page_is_open_on_the_server(station, phone):
    given = [
        phone.ok("GET", "/invite"),
        phone.ok("PATCH", "/settings", json={"new_invite": True})["invite"],
        printed := phone.ok("GET", "/invite/printed"),
    ]
    assert all(one["link"].startswith(station.address) and one["fault"] is None for one in given)
    assert printed["link"] == f"{station.address}#invite={station.services.admissions.invite}"


def test_with_no_network_there_is_no_code_and_the_page_is_told_why(station, phone):
    station.address = None
    for path in ("/invite", "/invite/printed"):
        given = phone.ok("GET", path)
        assert (given["qr"], given["fault"]["code"]) == (NO_PICTURE, "no_network")


def test_a_server_for_this_computer_alone_has_no_address_for_phones(monkeypatch, capsys):
    networks(monkeypatch, "192.0.2.7")
    monkeypatch.setattr(socket, "gethostname", lambda: "localhost")
    assert invite.phone_addresses("0.0.0.0", 80) == ["http://192.0.2.7/"]
    assert invite.phone_addresses("127.0.0.1", 80) == invite.phone_addresses("::1", 80) == []
    invite.print_invite([invite.local_address("0.0.0.0", 8080)], "code", always_draw=True)
    printed = capsys.readouterr().out
    assert printed.startswith("Open http://127.0.0.1:8080/#invite=code") and "no QR code" in printed


def test_with_no_network_kibitz_invite_names_the_computer(monkeypatch, tmp_path):
    networks(monkeypatch)
    monkeypatch.setattr("socket.gethostname", lambda: "Table")
    saved = CliRunner().invoke(main, ["invite", "--data", str(tmp_path), "--out", str(tmp_path / "code.png")])
    assert saved.exit_code == 0 and "http://table.local:8080/#invite=" in saved.stdout and "no network" in saved.stderr
    assert (tmp_path / "code.png").exists()


def test_kibitz_invite_says_when_there_is_neither_a_network_nor_a_name(monkeypatch, tmp_path):
    networks(monkeypatch)
    monkeypatch.setattr("socket.gethostname", lambda: "localhost")
    shown = CliRunner().invoke(main, ["invite", "--data", str(tmp_path)])
    assert shown.exit_code == 0 and "Phones cannot reach kibitz" in shown.output and "http" not in shown.output
    saved = CliRunner().invoke(main, ["invite", "--data", str(tmp_path), "--out", str(tmp_path / "code.png")])
    assert saved.exit_code == 1 and "Phones cannot reach kibitz" in saved.stderr
    assert not (tmp_path / "code.png").exists()
