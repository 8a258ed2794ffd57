import os
import re
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from proxy import Proxy
from servers import BROWSER, ROOT, Lab, Runlane, until

PATIENCE_MS = int(os.environ.get("E2E_PATIENCE_MS", 30_000))
expect.set_options(timeout=PATIENCE_MS)


class App:
    """A page of Runlane, by the names that a user sees."""

    def __init__(self, page, origin):
        self.page, self.origin = page, origin
        self.transcript = page.get_by_role("region", name="Transcript")
        self.sessions = page.get_by_role("navigation", name="Sessions")
        self.message = page.get_by_role("textbox", name="Message")
        self.status = page.get_by_role("status", name="Connection")

    def open(self, server=None, token=None, **route):
        """As by the link that the server prints, which has the management token."""
        query = {"server": getattr(server, "url", server), **route} if server else route
        token = getattr(server, "token", None) if token is None else token
        self.page.goto(f"{self.origin}/?{urlencode(query)}{f'#manage={token}' if token else ''}")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def card(self, name):
        return self.transcript.get_by_role("group", name=name, exact=True)

    def unfold(self, name):
        self.card(name).get_by_role("button", expanded=False).first.click()
        return self.card(name)

    def are_side_by_side(self, one, other):
        first, second = (self.card(name).bounding_box() for name in (one, other))
        return first["x"] + first["width"] < second["x"]

    def row(self, name):
        return self.sessions.get_by_role("listitem").filter(has_text=name)

    def choose(self, name):
        picker = self.page.get_by_role("navigation", name="Agents, teams")
        expect(picker.get_by_role("link").first).to_be_visible()
        for search in picker.get_by_role("searchbox").all():
            search.fill(name)
        picker.get_by_role("link", name=re.compile(f"^{name}")).click()
        expect(self.message).to_have_attribute("placeholder", f"Message {name}")

    def send(self, text):
        expect(self.button("Send")).to_be_visible()
        self.message.fill(text)
        expect(self.button("Send")).to_be_enabled()
        self.message.press("Enter")
        return text

    def shows(self, text):
        expect(self.transcript).to_contain_text(text)

    def settles(self):
        expect(self.button("Send")).to_be_visible()
        expect(self.transcript.locator(".spinner, .typing")).to_have_count(0)

    def give_token(self, token):
        self.page.get_by_role("main").get_by_label("Token").fill(token)
        self.page.keyboard.press("Enter")

    def chat(self, text):
        """Sends a message and waits for its run to end or pause."""
        self.send(text)
        self.shows(text)
        self.settles()
        return text

    def reload(self):
        expect(self.page).to_have_url(re.compile("session="))
        self.page.reload()

    def session_id(self):
        expect(self.page).to_have_url(re.compile("session="))
        return re.search(r"session=([\w-]+)", self.page.url)[1]

    def stop_and_release(self, lab, prompt):
        """The server notices a Stop when its model says the next word."""
        with self.page.expect_response(re.compile("/cancel")):
            self.button("Stop").click()
        lab.release(prompt)

    def pumps_until(self, condition):
        """`until`, while the page's events are still handled."""
        return until(lambda: self.page.evaluate("1") and condition())

    def dialog(self, name=None):
        return self.page.get_by_role("dialog", name=name)

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).last.click()
        return self.page.get_by_role("tabpanel", name=name, exact=True).last

    def export(self, *ticks, form=None):
        self.button("Export run").last.click()
        if form:
            self.dialog().get_by_label("What to save").select_option(form)
        for tick in ticks:
            self.dialog().get_by_label(tick).check()
        with self.page.expect_download() as download:
            self.button("Save").click()
        return download.value

    def open_recording(self, path):
        self.page.get_by_label("Open recording").set_input_files(path)

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**BROWSER)


def serve(server):
    yield server
    server.stop()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    yield from serve(Runlane("--demo", "--data", tmp_path_factory.mktemp("demo")))


@pytest.fixture(scope="session")
def origins(site):
    return [site.origin, site.origin.replace("localhost", "lan.test")]


@pytest.fixture(scope="session")
def lab(tmp_path_factory, origins):
    yield from serve(Lab(tmp_path_factory.mktemp("lab"), origins))


@pytest.fixture(scope="session")
def lab2(tmp_path_factory, origins):
    yield from serve(Lab(tmp_path_factory.mktemp("lab2"), origins, ROOT / ".tools/agno2/bin/python"))


@pytest.fixture(scope="session")
def lab31(tmp_path_factory, origins):
    yield from serve(Lab(tmp_path_factory.mktemp("lab31"), origins, ROOT / ".tools/agno31/bin/python"))


@pytest.fixture(scope="session")
def mounted(tmp_path_factory, origins):
    yield from serve(Lab(tmp_path_factory.mktemp("mounted"), origins, MOUNT="1"))


@pytest.fixture(scope="session")
def gallery(tmp_path_factory, origins):
    yield from serve(Lab(tmp_path_factory.mktemp("gallery"), origins, program="gallery_os.py"))


@pytest.fixture(scope="session")
def secured(tmp_path_factory, origins):
    yield from serve(Lab(tmp_path_factory.mktemp("secured"), origins, key="abc"))


@pytest.fixture
def proxy(lab):
    yield from serve(Proxy(lab.port))


@pytest.fixture
def faults():
    return []


@pytest.fixture
def context(browser, request, faults):
    """Fails the test on a script error, a breach of the Content-Security-Policy or a request to another host."""

    # The browser itself logs each request that is refused or cut, and a 404 is how AgentOS says "none".
    expected = ["^Failed to load resource", *(mark.args[0] for mark in request.node.iter_markers("logs"))]

    def on_console(message):
        if message.type == "error" and not re.search("|".join(expected), message.text):
            faults.append(message.text)

    def on_request(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in {"localhost", "lan.test"}:
            faults.append(request.url)

    context = browser.new_context(
        viewport={"width": 1440, "height": 860}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(PATIENCE_MS)
    context.on("console", on_console)
    context.on("weberror", lambda error: faults.append(error.error.stack or error.error))
    context.on("request", on_request)
    yield context
    context.close()
    assert not faults


@pytest.fixture
def new_tab(context, site):
    return lambda origin=site.origin: App(context.new_page(), origin)


@pytest.fixture
def app(new_tab):
    return new_tab()
