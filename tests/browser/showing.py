"""A real page that is fed the views of a virtual table, so that a state costs neither frames nor waiting."""

import base64
import json
from functools import cache

from kibitz.referee.commands.order import Viewer
from kibitz.referee.view import view
from kibitz.vision.photo import decode_photo, shrunk
from kibitz.web.replies import data_url, teaching_photo_of
from tests.handheld import card_photo
from tests.referee.leaves.made_up import KINDS

# The event stream is the test's, and requests are counted so that it can tell when the page has all that it needs.
OWN_STREAM = """window.EventSource = class { constructor() { window.stream = this; } addEventListener() {} close() {} };
  const fetched = window.fetch;
  window.onTheirWay = 0;
  window.fetch = async (...what) => {
    onTheirWay += 1;
    try {
      const answer = await fetched(...what), data = await answer.json();
      return { ok: answer.ok, json: async () => data };
    } finally { onTheirWay -= 1; }
  };"""
SETTLE = """async () => {
  for (let calm = 0; calm < 3; ) {
    await new Promise(requestAnimationFrame);
    const loading = [...document.images].some((one) => !one.complete && !one.src.includes("camera"));
    calm = onTheirWay || loading ? 0 : calm + 1;
  }
}"""
DELIVER = "(view) => { stream.onmessage({ data: view }); scrollTo(0, 0); }"
CAMERA_SIZE = (1280, 960)


@cache
def _photo():
    return base64.b64decode(data_url(shrunk(decode_photo(card_photo(1, 3)), 400)).partition(",")[2])


class Showing:
    """Takes over a phone. The server still gives the page, its texts and the leaves' pictures."""

    def __init__(self, phone, hash_route=""):
        self.phone, self.page, self._view, self._card = phone, phone.page, json.dumps(phone.view()), None
        self.faces = []  # Reflection's learnt deck
        while len(editions := phone.ask("editions")["editions"]) < 3:
            self.page.wait_for_timeout(200)
        self._hashes = {one["game"]: one["hash"] for one in editions}
        for one in editions:
            if one["game"] == "leaves":
                one["facts"]["kinds"] = dict.fromkeys(KINDS)
        self.page.add_init_script(OWN_STREAM)
        self.page.route("**/api/v1/editions", lambda route: route.fulfill(json={"editions": editions}))
        self.page.route("**/api/v1/view", lambda route: route.fulfill(body=self._view))
        self.page.route("**/api/v1/card", lambda route: route.fulfill(json=self._card))
        self.page.route("**/faces", lambda route: route.fulfill(json={"faces": self.faces}))
        for pictures in ("question.jpg*", "camera.jpg*", "matches/*/photos/*"):
            self.page.route(f"**/api/v1/{pictures}", lambda route: route.fulfill(body=_photo()))
        self.page.evaluate("(route) => { location.hash = route; }", hash_route)
        self.reload()

    def reload(self):
        self.page.reload()
        self.phone.heading.wait_for()

    def show(self, situation):
        snapshot = situation.snapshot
        seen = view(snapshot, Viewer(situation.phone, admitted=True), CAMERA_SIZE, situation.demo)
        if (match := seen["match"]) and match["edition"]:
            match["edition"] = self._hashes[match["game"]]
        for entry in match["log"] if match else ():  # a virtual table keeps no photos
            entry["photo"] = entry["by"] == "camera" and not snapshot.secret
        if card := snapshot.card:
            self._card = card.in_doubt and (
                card.card.as_json() | {"appearance": card.appearance} | teaching_photo_of(card.picture())
            )
        self._view = json.dumps(seen)
        self.page.evaluate(DELIVER, self._view)
        self.settle()

    def settle(self):
        self.page.evaluate(SETTLE)
