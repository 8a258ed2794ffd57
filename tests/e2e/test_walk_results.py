"""The random user among tables, diagrams, previews, graphs and forms. Nothing that it does may break the page."""

import json

import pytest
from conftest import App
from servers import Lab
from test_walk import FIRST_SEED, LAST_SEED, STEPS
from walk import Walker

TEXT = "So 2*3 is $6 [1].\n\n```mermaid\nflowchart LR\nA --> B\n```\n\n<details><summary>More</summary>$x^2$</details>"
RESULTS = ("a,b\n1,x\n2,y", "@@ -1 +1 @@\n-a\n+b", "\x1b[31mno\r", json.dumps({"rows": [{"n": 1}, {"n": 2}]}))


class Reader(Walker):
    def script(self):
        calls = [
            ["sales", {"count": self.dice.choice([0, 3, 300])}],
            ["verbatim", {"text": self.dice.choice(RESULTS)}],
            ["publish", {}],
            ["scan", {}],
        ]
        return self.lab.script({"calls": self.dice.sample(calls, 2)}, {"text": TEXT, "seconds_per_word": 0.03})

    def choose_an_app(self):
        app = self.dice.choice(["agent=analyst"] * 3 + ["workflow=report", "agent=concierge", "agent=narrator"])
        self.note(app)
        self.app.page.goto(f"{self.app.origin}/?server={self.lab.url}&{app}")
        self.app.message.wait_for()
        self.send()

    def use_the_transcript(self):
        self.use_a_control(self.app.page.locator("dialog:modal, .chat").last)

    def step(self):
        weights = {
            self.use_the_transcript: 45,
            self.use_a_control: 25,
            self.choose_an_app: 5,
            self.send: 6,
            self.answer: 4,
            self.switch_chat: 4,
            self.press_a_key: 6,
            self.travel: 4,
            self.reload: 1,
        }
        self.take(weights if self.sent else {self.choose_an_app: 1})


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1, 4))
def test_a_random_reader_finds_nothing_wrong(context, faults, site, tmp_path, seed):
    context.grant_permissions(["microphone", "clipboard-read", "clipboard-write"])
    lab = Lab(tmp_path, [site.origin], program="gallery_os.py", OPEN_GATES="1")
    reader = Reader(seed, lambda: App(context.new_page(), site.origin), lab, lab, [])
    try:
        for _ in range(STEPS):
            reader.step()
            assert not faults, "\n".join(reader.log)
    finally:
        lab.stop()
