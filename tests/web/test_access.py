import re
import socket
from pathlib import Path

import pytest

from kibitz.cli import wiring
from kibitz.device.settings import Settings
from kibitz.referee.matches.seating import STILL_SEATED
from kibitz.referee.panel.admission import KNOCK_FOR
from kibitz.referee.panel.gestures import HOLD
from kibitz.rules.message import Refusal
from kibitz.web.admissions import EVENING, Admissions
from kibitz.web.app import API
from kibitz.web.guards import PIN_HEADER
from kibitz.web.limits import CHANGES_PER_WINDOW, MAX_COMMAND_BYTES, MAX_HEAVY_WAITING, MAX_STREAMS, THREADS, OneAtATime
from tests.station import Clock, refusal
from tests.web.routes import requests_of

API_PAGE = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")
DAY = 24 * 3600


def documented():
    """Each route's level, as the manual gives it."""
    levels = {}
    for routes, level in re.findall(r"^\| (`[A-Z]+ /.*?) \| (anyone|admitted|owner) \|", API_PAGE, re.MULTILINE):
        for path in re.findall(r"(/[\w./]+)[?`]", routes):
            levels[routes.split()[0].strip("`"), re.sub(r"\b(ID|SEQ|N)\b", "*", path)] = level
    return levels


def guest_code(host):
    return host.ok("GET", "/invite")["link"].partition("#invite=")[2]


def test_every_route_is_documented_and_guarded_as_documented(stations, monkeypatch):
    monkeypatch.setattr(wiring, "practice_kit", lambda language: b"%PDF")
    monkeypatch.setattr(wiring, "panel_cards", lambda language: b"%PDF")
    levels, found, phone = documented(), {}, (station := stations()).phone()
    phone.ok("PATCH", "/settings", json={"pin": "1234"})
    for method, rule, path in requests_of(station.app):
        with station.stranger().ask(method, path) as outside, phone.ask(method, path) as inside:
            codes = [r.json["error"]["code"] if r.status_code == 403 else None for r in (outside, inside)]
        level = {(None, None): "anyone", ("not_admitted", None): "admitted", ("not_admitted", "pin_needed"): "owner"}
        found[method, re.sub(r"<.*?>", "*", rule)] = level[tuple(codes)]
    assert found == levels
    open_to_change = {path for (method, path), level in found.items() if method != "GET" and level == "anyone"}
    assert open_to_change == {"/admission", "/knock"}


def test_the_printed_code_admits_for_an_evening(station):
    phone = station.stranger()
    assert refusal(phone.post("/admission", json={"invite": "guessed ü"})) == (403, "invite_unknown")
    assert not phone.view["you"]["admitted"]
    assert phone.ok("POST", "/admission", json={"invite": station.services.admissions.invite})["you"]["admitted"]
    station.restart()
    station.wait(EVENING - 60)
    assert phone.view["you"]["admitted"]
    station.wait(61)
    assert refusal(phone.get("/camera.jpg")) == (403, "not_admitted")


def test_a_guest_cannot_outstay_the_host_nor_use_the_code_another_day(station, phone):
    station.wait(EVENING - 100)
    code, guest = guest_code(phone), station.stranger()
    assert code != station.services.admissions.invite
    guest.ok("POST", "/admission", json={"invite": code})
    guest.ok("POST", "/admission", json={"invite": guest_code(guest)})
    phone.ok("POST", "/admission", json={"invite": station.services.admissions.invite})
    station.wait(101)
    assert (phone.view["you"]["admitted"], guest.view["you"]["admitted"]) == (True, False)
    assert refusal(guest.post("/admission", json={"invite": code})) == (403, "invite_unknown")
    assert guest.ok("POST", "/admission", json={"invite": guest_code(phone)})["you"]["admitted"]


def test_setting_the_date_throws_out_last_weeks_guests_and_nobody_else(tmp_path):
    clock, date = Clock(), Clock(1.8e9)
    Admissions(tmp_path, clock, date).admit("last week")
    admissions = Admissions(tmp_path, clock, date)  # with no battery, the date goes on from where it stopped
    admissions.admit("tonight")
    assert admissions.admitted("last week")
    date.now += 7 * DAY
    assert (admissions.admitted("last week"), admissions.admitted("tonight")) == (False, True)
    date.now -= 400 * DAY
    assert admissions.admitted("tonight")


def test_a_press_admits_the_knocking_phone_and_binds_it_to_that_seat(station, phone):
    guest = station.stranger()
    assert guest.ok("POST", "/knock")["you"]["knocking"]
    assert refusal(station.stranger().post("/knock")) == (409, "another_phone_waits")
    assert [station.panel.lights[f"seat{n}"] for n in range(1, 5)] == ["fast"] * 4
    station.press("seat2")
    phone.start("mirror")
    assert (guest.view["you"]["admitted"], guest.view["you"]["seat"]) == (True, 1)


def test_a_phone_that_left_long_ago_does_not_hold_a_secret_seat(station, phone):
    station.stranger().ok("POST", "/knock")
    station.press("seat1")
    station.wait(STILL_SEATED)
    phone.start("mirror")
    assert phone.do("sit", player=0)["you"]["seat"] == 0


def test_a_knock_lapses_or_is_turned_away(station):
    guest = station.stranger()
    for refuse in (lambda: station.wait(KNOCK_FOR), lambda: station.press("red")):
        guest.ok("POST", "/knock")
        refuse()
        station.press("seat1")
        assert (guest.view["you"]["knocking"], guest.view["you"]["admitted"]) == (False, False)


def test_during_a_match_a_knock_cannot_swallow_a_stop(station, phone):
    phone.start("leaves")
    (guest := station.stranger()).ok("POST", "/knock")
    station.press("seat1")
    assert (guest.view["match"]["sheet"]["queue"], guest.view["you"]["admitted"]) == ([0], False)
    station.press("blue", HOLD)
    station.press("seat2")
    assert (guest.view["match"]["sheet"]["queue"], guest.view["you"]["seat"]) == ([0], 1)


def test_the_pin_guards_deleting_and_cannot_be_guessed_quickly(station, phone):
    match = phone.play("pad")["id"]
    assert refusal(phone.ask("PATCH", "/settings", json={"pin": "12"})) == (400, "bad_value")
    assert phone.ok("PATCH", "/settings", json={"pin": "4711"}) == {"has_pin": True}
    station.restart()
    assert "4711" not in re.findall(r'"(\w+)"', (station.folder / "access.json").read_text())

    def delete(pin):
        return phone.ask("DELETE", f"/matches/{match}", headers={PIN_HEADER: pin})

    assert [refusal(delete("0000")) for _ in range(5)] == [(403, "pin_wrong")] * 5
    assert refusal(delete("4711")) == (429, "too_often")
    station.wait(60)
    assert delete("4711").status_code == 200
    assert phone.ok("PATCH", "/settings", json={"pin": None}, headers={PIN_HEADER: "4711"}) == {"has_pin": False}


def test_the_owner_ends_the_evening_and_replaces_the_printed_code(station, phone):
    guest, shown, printed = station.phone(), guest_code(phone), station.services.admissions.invite
    link = phone.ok("PATCH", "/settings", json={"new_invite": True})["invite"]["link"]
    station.restart()
    assert (phone.view["you"]["admitted"], guest.view["you"]["admitted"]) == (True, False)
    assert [guest.post("/admission", json={"invite": old}).status_code for old in (shown, printed)] == [403, 403]
    assert guest.ok("POST", "/admission", json={"invite": link.partition("=")[2]})["you"]["admitted"]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(host, 200) for host in ("localhost:8080", "192.168.1.7", "[::1]:80", "Table.Example", "table.example.")],
        (f"{socket.gethostname().partition('.')[0]}.local", 200),
        *[(host, 403) for host in ("other.example", "localhost.other.example", "192.168.1.7.other.example")],
    ],
)
def test_only_our_host_names_are_answered(stations, host, status):
    client = stations(settings=Settings(host_names=("table.example",))).app.test_client()
    for path in ("/", f"{API}/view"):
        with client.get(path, headers={"Host": host}) as response:
            assert response.status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Referer": "http://other.example/localhost"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(phone, headers):
    command = {"do": "choose", "game": "pad"}
    assert refusal(phone.post("/commands", json=command, headers=headers)) == (403, "foreign_site")
    assert refusal(phone.get("/camera.jpg", headers=headers)) == (403, "foreign_site")
    assert phone.ok("POST", "/commands", json=command, headers={"Origin": "http://localhost"})["chosen"] == "pad"


def test_scripts_cannot_read_the_cookie_and_nothing_is_cached_or_framed(station):
    headers = station.stranger().get("/view").headers
    assert {"HttpOnly", "SameSite=Strict"} <= set(headers["Set-Cookie"].split("; "))
    assert headers["Cache-Control"] == "no-store" and "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_sizes_are_limited(phone):
    assert refusal(phone.send("choose", note="x" * MAX_COMMAND_BYTES)) == (413, "request_too_large")
    assert refusal(phone.send("start", game="pad", players=[{"name": "x" * 41}])) == (400, "bad_value")
    assert refusal(phone.post("/editions/import", data=b"[" + b"0," * 2_000_000 + b"0]")) == (413, "too_many_values")
    for path in ("/teaching/photo", "/editions", "/editions/import", "/restore", "/import"):
        claimed = {"CONTENT_LENGTH": str(2 * 10**9)}
        assert refusal(phone.post(path, data=b"x", environ_overrides=claimed)) == (413, "request_too_large")


def test_a_flood_from_one_address_does_not_shut_out_another(station, phone):
    flooder, elsewhere = station.stranger(), {"REMOTE_ADDR": "192.0.2.9"}
    statuses = [
        flooder.post("/commands", environ_overrides=elsewhere).status_code for _ in range(CHANGES_PER_WINDOW + 1)
    ]
    assert statuses[-2:] == [403, 429]
    assert phone.do("choose", game="pad")["chosen"] == "pad"


def test_streams_are_capped_below_the_threads_and_a_closed_one_makes_room(station):
    streams = [station.stranger().get("/events") for _ in range(MAX_STREAMS)]
    assert refusal(station.stranger().get("/events")) == (503, "too_many_pages")
    streams.pop().close()
    streams.append(station.stranger().get("/events"))
    assert {stream.status_code for stream in streams} == {200}
    assert MAX_STREAMS + MAX_HEAVY_WAITING < THREADS


def test_heavy_work_is_refused_at_once_when_its_queue_is_full(monkeypatch):
    monkeypatch.setattr("kibitz.web.limits.MAX_HEAVY_WAITING", 1)
    heavy = OneAtATime()
    for _ in range(2):
        with heavy.turn(), pytest.raises(Refusal, match="server_busy"), heavy.turn():
            pass
