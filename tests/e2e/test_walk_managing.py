"""The random user, kept on the Agents and MCP pages of a server that has something of each kind."""

import contextlib
import re

import pytest
from conftest import App, serve
from managed import Courier, Managed, Oddities
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import expect
from proxy import Proxy
from test_walk import FIRST_SEED, LAST_SEED, STEPS, STEPS_BETWEEN_RESTS, eventually
from walk import CLICK_MS, Walker

# One walk in ten.
SEEDS = range(FIRST_SEED, LAST_SEED + 1, 10)


class Manager(Walker):
    def step(self):
        weights = {self.use_the_page: 80, self.submit: 8, self.turn_the_page: 6, self.press_a_key: 4, self.reload: 1}
        weights |= {self.switch_tab: 3, self.spoil_a_change: 2, self.mend: 3}
        self.take(weights)

    def use_the_page(self):
        if "page=" not in self.app.page.url:
            return self.turn_the_page()
        dialogs = self.app.dialog()
        self.use_a_control(dialogs.last if dialogs.count() else self.app.page.get_by_role("main"))

    def submit(self):
        self.app.page.locator("dialog form").last.evaluate("form => form.requestSubmit()", timeout=CLICK_MS)

    def turn_the_page(self):
        self.app.page.goto(f"{self.app.origin}/?server={self.proxy.url}&page={self.dice.choice(['agents', 'mcp'])}")

    def spoil_a_change(self):
        self.proxy.spoil(
            self.dice.choice(["/runlane/", "/components", "/registry"]), self.dice.choice(self.ways_to_fail)
        )


@pytest.fixture
def server(tmp_path, site):
    with contextlib.ExitStack() as started:
        odd, courier = Oddities(tmp_path, wait=False), Courier(tmp_path, wait=False)
        for process in (odd, courier):
            started.callback(process.stop)
        for managed in serve(Managed(tmp_path, [site.origin])):
            managed.add_server("odd", odd.ready().url, headers={"X-Key": "only-for-the-walk"})
            managed.ask("POST", "/runlane/agents", {"base_url": f"{courier.ready().origin}/both"})
            members = [{"type": "agent", "agent_id": member} for member in ("odd", "courier")]
            managed.store("team", "Band", members=members)
            yield managed


def cards(app):
    """Without the outcome of a test, which only the tab that asked has."""
    parts = app.page.get_by_role("main").get_by_role("article").locator("h3, h4, .facts, .labels, .notice b")
    return parts.all_text_contents()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_manager_finds_nothing_wrong(context, faults, site, server, tmp_path, seed):
    for proxy in serve(Proxy(server.port)):
        walker = Manager(seed, lambda: App(context.new_page(), site.origin), server, proxy, Proxy.WAYS)
        fresh = App(context.new_page(), site.origin).open(proxy, server.token, page="mcp")
        expect(fresh.button("Add server")).to_be_visible()
        try:
            for step in range(1, STEPS + 1):
                walker.step()
                assert not faults
                if step % STEPS_BETWEEN_RESTS == 0 and "page=" in walker.app.page.url:
                    proxy.mend()
                    rest(walker.app, fresh, server)
        except BaseException:
            print("\n".join(walker.log), walker.app.page.screenshot(path=tmp_path / "tab.png") and tmp_path)
            raise
        assert "Traceback" not in server.log.read_text()


def rest(app, fresh, server):
    """A refreshed page equals a fresh one, and a card says that it cannot run exactly if the server refuses to."""
    expect(app.page.locator(".spinner").filter(visible=True)).to_have_count(0)
    for _ in range(4):
        with contextlib.suppress(BrowserError):
            app.dialog().last.get_by_role("button", name=re.compile("^(Discard|Cancel|Close)$")).last.click(
                timeout=CLICK_MS
            )
    for box in app.page.get_by_role("main").get_by_role("searchbox").all():
        box.fill("")
    app.page.get_by_role("main").get_by_role("button", name=re.compile("^(Refresh|Try again)$")).first.click()
    fresh.page.goto(app.page.url)
    expect(fresh.page.get_by_role("main").get_by_role("article").first).to_be_visible()

    def check():
        assert cards(app) == cards(fresh)

    eventually(check)
    stopped = {outage["id"] for outage in server.ask("GET", "/runlane/outages")["outages"] if outage["stops"]}
    for stored in server.ask("GET", "/components?limit=100")["data"]:
        reply = server.http.post(f"/{stored['component_type']}s/{stored['component_id']}/runs", data={"message": "Hi"})
        assert reply.status_code == (422 if stored["component_id"] in stopped else 200), reply.text
