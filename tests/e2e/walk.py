"""A random user. It finds the controls on screen by their roles, so a new page needs no change here."""

import contextlib
import random
import re
from urllib.parse import urlsplit

from playwright.sync_api import Error as BrowserError
from servers import delegate

CLICKED = ("button", "link", "tab", "checkbox", "radio", "switch", "option", "menuitem")
TYPED_IN = ("textbox", "searchbox")
ROLES = (*CLICKED, *TYPED_IN, "combobox")
KEYS = ("Escape", "Tab", "Shift+Tab", "Enter", "Control+k", "Control+f", "ArrowDown", "?")
WORDS = ("", "play", "3", "café 你好", '{"region": "eu"}', "{", "<b>x</b>", "  ", "fork")
# The walk stays with the servers that it was given.
ADDRESS = re.compile(r"server|address|url|endpoint|command", re.I)
LOADS_FROM_ELSEWHERE = re.compile(r"^Load (image )?from ")
REQUESTS = (
    "POST .*/runs$",
    "POST .*/continue",
    "POST .*/cancel",
    "GET /sessions/",
    r"GET /sessions\?",
    "GET /[a-z]+$",
    ".",
)
FILE = {"name": "notes é.txt", "mimeType": "text/plain", "buffer": b"one\ntwo"}
# A control can go away between being seen and being used.
CLICK_MS = 700

DESCRIBE = """(controls, role) => controls.map((control, at) => {
    const name = (control.ariaLabel || control.labels?.[0]?.textContent || control.textContent).trim().slice(0, 40);
    const dialog = document.querySelector('dialog:modal');
    const isUsable = control.checkVisibility() && !control.matches(':disabled, [aria-disabled=true], [target=_blank]')
        && (!dialog || dialog.contains(control));
    const region = control.closest('dialog, form, article, nav, aside, header, main');
    return isUsable && [region?.ariaLabel || region?.tagName || '', name, at];
}).filter(Boolean)"""

# What was really pressed, which may not be what was aimed at.
WITNESS = """
addEventListener('click', ({ target, isTrusted }) => {
    const button = target.closest('button');
    if (button && isTrusted) noteUse((button.ariaLabel || button.textContent).trim().slice(0, 40));
}, true);
addEventListener('keydown', ({ key, target }) => key === 'Enter' && target.id === 'message' && noteUse('Send'), true);
"""


def describe(request):
    return f"[{request.method} {urlsplit(request.url).path}]"


def choose_file(chooser):
    with contextlib.suppress(BrowserError):
        chooser.set_files(FILE)


class Walker:
    def __init__(self, seed, open_tab, lab, proxy, ways_to_fail):
        self.dice = random.Random(seed)
        self.open_tab, self.lab, self.proxy, self.ways_to_fail = open_tab, lab, proxy, ways_to_fail
        self.tabs, self.log, self.sent = [], [], []
        self.app = self.add_tab(f"?server={proxy.url}&agent=solo")

    def add_tab(self, query):
        app = self.open_tab()
        app.page.on("dialog", lambda dialog: dialog.accept())
        app.page.on("filechooser", choose_file)
        app.page.on("request", lambda request: request.method == "GET" or self.note(describe(request)))
        app.page.expose_function("noteUse", lambda what: self.note(f"<{what}>"))
        app.page.add_init_script(WITNESS)
        app.page.goto(f"{app.origin}/{query}")
        self.tabs.append(app)
        return app

    def step(self):
        weights = {
            self.use_a_control: 46,
            self.send: 14,
            self.answer: 10,
            self.switch_chat: 8,
            self.press_a_key: 5,
            self.travel: 4,
            self.reload: 3,
            self.switch_tab: 4,
            self.spoil_a_request: 4,
            self.go_offline: 1,
            self.mend: 4,
        }
        self.take(weights)

    def take(self, weights):
        action = self.dice.choices(list(weights), weights.values())[0]
        self.log.append(action.__name__)
        with contextlib.suppress(BrowserError):
            action()

    def note(self, detail):
        self.log[-1] += f" {detail}"

    def use_a_control(self, within=None):
        within = within or self.app.page
        regions = {}
        for role in ROLES:
            for region, name, at in within.get_by_role(role).evaluate_all(DESCRIBE):
                if not LOADS_FROM_ELSEWHERE.search(name):
                    regions.setdefault(region, {}).setdefault((role, re.sub(r"play-\w+", "", name)), []).append(at)
        if not regions:
            return
        # By region and then by name, so that a long list does not crowd out a single button.
        controls = regions[self.dice.choice(sorted(regions))]
        role, name = self.dice.choice(sorted(controls))
        control = within.get_by_role(role).nth(self.dice.choice(controls[role, name]))
        self.note(f"{role} {name!r}")
        if role == "combobox" and (options := control.locator("option").count()):
            control.select_option(index=self.dice.randrange(options), timeout=CLICK_MS)
        elif role in CLICKED:
            control.click(timeout=CLICK_MS, click_count=self.dice.choice([1, 1, 1, 1, 2]))
        else:
            control.evaluate("field => field.focus()", timeout=CLICK_MS)
            if not ADDRESS.search(name):
                control.fill(self.dice.choice(WORDS), timeout=CLICK_MS)

    def send(self):
        recipient = self.app.message.get_attribute("placeholder", timeout=CLICK_MS)
        prompt = self.script()
        if re.search("Crew|Desk|Board|Crowd", recipient):
            prompt = self.lab.script({"text": "Asking Alpha.", "calls": [delegate("alpha", prompt)]}, {"text": "So."})
        self.note(f"{prompt} ({recipient})")
        self.app.message.fill(prompt, timeout=CLICK_MS)
        self.sent.append(prompt)
        self.app.message.press("Enter", timeout=CLICK_MS)

    def script(self):
        slow = {"text": "This one takes its time. " * 8, "seconds_per_word": 0.05}
        return self.lab.script(
            *self.dice.choice(
                [
                    [{"text": "A **short** answer.", "reasoning": "Hm."}],
                    [slow],
                    [{"text": "First this.", "calls": [["echo", {"text": "hi"}], ["create", {}]]}, slow],
                    [{"text": "May I?", "calls": [["stamp", {}]]}, {"text": "Stamped."}],
                    [{"calls": [["stamp", {}]]}, {"calls": [["stamp", {}]]}, slow],
                    [{"calls": [["transfer", {"account": "A"}]]}, {"text": "Moved."}],
                    [{"text": "It began", "error": "The model is overloaded"}],
                ]
            )
        )

    def answer(self):
        """What waits for the user is used more than chance would have it."""
        buttons = self.app.page.get_by_role("button", name=re.compile("^(Approve|Stop|Regenerate|Rerun|Fork|Retry)"))
        if count := buttons.count():
            buttons.nth(self.dice.randrange(count)).click(timeout=CLICK_MS)

    def switch_chat(self):
        self.app.page.keyboard.press("Escape")
        links = self.app.page.get_by_role("navigation", name=self.dice.choice(["Sessions", "Agents, teams"]))
        if count := links.get_by_role("link").count():
            links.get_by_role("link").nth(self.dice.randrange(count)).click(timeout=CLICK_MS)
        else:
            self.app.page.goto(f"{self.app.origin}/?server={self.proxy.url}&agent=solo")
        self.note(self.app.page.url.partition("&")[2])

    def press_a_key(self):
        key = self.dice.choice(KEYS)
        self.note(key)
        focused = self.app.page.evaluate("document.activeElement.labels?.[0]?.textContent ?? ''")
        if not ADDRESS.search(focused):
            self.app.page.keyboard.press(key)

    def travel(self):
        way = self.dice.choice(["back", "back", "forward"])
        self.note(way)
        self.app.page.evaluate(f"navigation.canGo{way.title()} && history.{way}()")

    def reload(self):
        self.app.page.reload()

    def switch_tab(self):
        if len(self.tabs) == 1:
            self.app = self.add_tab(self.app.page.url.removeprefix(f"{self.app.origin}/"))
        elif self.dice.random() < 0.2:
            self.note("and close this one")
            self.tabs.remove(self.app)
            self.app.page.close()
            self.app = self.tabs[0]
        else:
            self.app = next(tab for tab in self.tabs if tab is not self.app)

    def spoil_a_request(self):
        pattern, how = self.dice.choice(REQUESTS), self.dice.choice(self.ways_to_fail)
        self.note(f"{how}: {pattern}")
        self.proxy.spoil(pattern, how, status=self.dice.choice([502, 503, 504]))

    def go_offline(self):
        self.proxy.cut()

    def mend(self):
        self.proxy.mend()
