"""One visitor's browser tab."""

import json
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.console import TIMEOUT

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SIZES = [(1366, 640), (390, 720), (360, 640), (844, 390)]
_LISTEN = """
window.spoken = []; speechSynthesis.speak = (line) => spoken.push(line.text);
window.notes = 0; OscillatorNode.prototype.start = () => (notes += 1);
OscillatorNode.prototype.stop = () => {};
"""
_NEEDED = """
.frame :is(.frame-head, .frame-news, .frame-stage) :is(button, a), .player :is(.score, .clock),
.status b, .hint, .result h2, .square, .dice img, .dartboard, .sinking h2,
.felt :is(.cards, .total, .outcome, .plate), .printed p, .spare, .insurance p,
.about .actions button, .setup .large
"""
_HIDDEN = """(selector) => [...document.querySelectorAll(selector)].flatMap((it) => {
  const box = it.getBoundingClientRect();
  const frame = it.closest(".felt, .stage, .player, .frame, .panel");
  if (!frame || !box.width || !box.height || it.closest(".article")) return [];
  const around = frame.getBoundingClientRect();
  const isInside = box.left >= Math.max(0, around.left) - 1
    && box.top >= Math.max(0, around.top) - 1
    && box.right <= Math.min(innerWidth, around.right) + 1
    && box.bottom <= Math.min(innerHeight, around.bottom) + 1;
  const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return isInside && (it.contains(top) || top?.contains(it)) ? [] : it.outerHTML.slice(0, 120);
})"""

expect.set_options(timeout=500 * TIMEOUT)


class Tab:
    def __init__(self, browser, url, guest=None, script="", pace="instant", **details):
        self.faults = []
        self.context = browser.new_context(**{"reduced_motion": "reduce"} | details)
        self.context.set_default_timeout(500 * TIMEOUT)
        saved = json.dumps({"login": guest and guest.login, "pace": pace})
        self.context.add_init_script(f"localStorage.parlour ??= {json.dumps(saved)};")
        self.context.add_init_script(_LISTEN + script)
        self.page = self.context.new_page()
        self._origin = urlsplit(url).netloc
        self.page.on("pageerror", self.faults.append)
        self.page.on("request", self._note_request)
        self.page.on("console", self._note_console)
        self.page.goto(url)

    def __call__(self, selector, **filters):
        return self.page.locator(selector, **filters)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name).first

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def shows(self, text):
        expect(self("#site").get_by_text(text).first).to_be_visible()

    def has_turn(self):
        """Waits until it is this visitor's move, or the game is over."""
        return "yours" in self(".status.yours, .result").get_attribute("class")

    @property
    def table(self):
        self.page.wait_for_url("**/table/*")
        return urlsplit(self.page.url).path.rpartition("/")[2]

    @property
    def spoken(self):
        return self.page.evaluate("spoken")

    @property
    def notes(self):
        """How many notes of the chime have sounded."""
        return self.page.evaluate("notes")

    def is_accessible(self):
        """Axe finds nothing serious, and nothing sticks out sideways."""
        self("h1").wait_for()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        found = self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        serious = [
            (fault["id"], node["html"][:150], node["failureSummary"])
            for fault in found["violations"]
            for node in fault["nodes"]
            if fault["impact"] in ("serious", "critical")
        ]
        assert not serious
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width <= self.page.viewport_size["width"]

    def out_of_view(self):
        """What is needed to play and is covered or cut off, by size of window."""
        own, found = self.page.viewport_size, {}
        for width, height in SIZES:
            self.page.set_viewport_size({"width": width, "height": height})
            if hidden := self.page.evaluate(_HIDDEN, _NEEDED):
                found[width, height] = hidden[:3]
        self.page.set_viewport_size(own)
        return found

    def close(self):
        if self.context.browser.is_connected():
            self.context.close()

    def _note_request(self, request):
        if urlsplit(request.url).netloc != self._origin:
            self.faults.append(f"loaded {request.url}")

    def _note_console(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)
