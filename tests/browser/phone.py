import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.on_screen import CUT_NUMBERS

PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True, "locale": "en-GB"}
FETCH = """async ([path, body]) =>
  (await fetch(`/api/v1/${path}`, body && { method: "POST", body: JSON.stringify(body) })).json()"""
TAP_MOMENTS_AWAY = """new MutationObserver(() => document.querySelector(".moment")?.click())
  .observe(document, { subtree: true, childList: true })"""

# A test taps faster than a person, and Chromium counts two taps within 0.4 s as a double tap, which the page ignores.
SINGLE_TAPS = """{
  const { get } = Object.getOwnPropertyDescriptor(UIEvent.prototype, "detail");
  const single = { get() { return Math.min(get.call(this), this.pointerType === "touch" ? 1 : Infinity); } };
  Object.defineProperty(UIEvent.prototype, "detail", single);
}"""


class Phone:
    """Finds things as a person does: by their words."""

    def __init__(self, browser, address, patience_ms, moments=False, **options):
        """Without `moments`, a verdict that takes the screen is tapped away at once."""
        self.page = browser.new_context(**PHONE | options).new_page()
        self.page.add_init_script(SINGLE_TAPS)
        if not moments:
            self.page.add_init_script(TAP_MOMENTS_AWAY)
        self.page.set_default_timeout(patience_ms)
        self.errors = []
        self.page.on(
            "console", lambda line: line.type == "error" and self.errors.append(f"{line.text} {line.location}")
        )
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.goto(address)
        expect(self.heading).to_be_visible()
        assert self.page.evaluate("isSecureContext") is False

    @property
    def heading(self):
        return self.page.get_by_role("heading", level=1)

    @property
    def _front(self):
        dialog = self.page.get_by_role("dialog")
        return dialog if dialog.count() else self.page

    def button(self, name):
        return self._front.get_by_role("button", name=name, exact=True)

    def tap(self, *names):
        for name in names:
            self.button(name).or_(self._front.get_by_role("link", name=name, exact=True)).first.tap()

    def command(self, *commands):
        """Straight to the API as this phone, to reach the state that a test is about."""
        self.page.locator(".games, .tools").first.wait_for(state="attached")  # it has been admitted
        for command in commands:
            assert "error" not in (answer := self.page.evaluate(FETCH, ["commands", command])), answer

    def view(self):
        return self.ask("view")

    def ask(self, path):
        return self.page.evaluate(FETCH, [path, None])

    def square(self, name):
        return self._front.locator(f'.square[aria-label^="{name}:"]')

    def fill(self, label, text):
        self._front.get_by_label(label, exact=True).last.fill(text)

    def says(self, text):
        expect(self.heading).to_contain_text(text)

    def shows(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def has_totals(self, *totals):
        expect(self.page.locator("tfoot td")).to_have_text([str(total).replace("-", "−") for total in totals])

    def closed_dialog(self):
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def download(self, name):
        with self.page.expect_download() as started:
            self.tap(name)
        return Path(started.value.path())

    def upload(self, label, data, name="photo.jpg"):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        self.page.get_by_label(label).set_input_files(file)

    def was_refused(self, text):
        """The browser logs every refusal as an error, and this one is meant."""
        self.shows(text)
        meant = next(error for error in self.errors if "status of 4" in error)
        self.errors.remove(meant)

    def photograph(self, name):
        if folder := os.environ.get("KIBITZ_SHOTS"):
            self.page.screenshot(path=Path(folder) / f"{name}.png")

    def inspect(self, name):
        """Nothing sticks out, no number is cut, and axe-core finds nothing serious. Pictures go to $KIBITZ_SHOTS."""
        self.photograph(name)
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]
        assert self.page.evaluate(CUT_NUMBERS) == []
        violations = Axe().run(self.page).response["violations"]
        serious = [one for one in violations if one["impact"] in ("serious", "critical")]
        assert [(one["id"], node["html"], node["failureSummary"]) for one in serious for node in one["nodes"]] == []
