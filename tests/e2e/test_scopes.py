"""A token that allows only some of what the pages do."""

import jwt
import pytest
from conftest import serve
from playwright.sync_api import expect
from servers import Lab

SECRET = "a test's secret, long enough for HS256"


@pytest.fixture(scope="module")
def scoped(tmp_path_factory, origins):
    yield from serve(Lab(tmp_path_factory.mktemp("scoped"), origins, JWT_VERIFICATION_KEY=SECRET))


def test_narrow_scopes_leave_each_page_working_or_naming_what_is_missing(app, scoped):
    def token(*scopes):
        return jwt.encode({"sub": "ada", "scopes": scopes}, jwt.Key.load(SECRET, "HS256"), "HS256")

    page, main = app.page, app.page.get_by_role("main")
    app.open(scoped, agent="solo").give_token(token("agents:read"))
    expect(page.get_by_role("navigation", name="Agents, teams")).to_contain_text("teams:read")
    expect(app.sessions).to_contain_text("sessions:read")
    app.send("Hello")
    expect(main.get_by_role("alert")).to_contain_text("agents:run")
    for name in ("mcp", "agents"):
        app.open(scoped, page=name)
        expect(main).to_contain_text("registry:read")
    app.button("New agent").click()
    for label, text in (("Name", "Mine"), ("Model", "Runlane:scripted")):
        app.dialog().get_by_label(label, exact=True).fill(text)
    app.button("Save").click()
    expect(app.dialog()).to_contain_text("components:write")

    page.evaluate("sessionStorage.clear()")
    app.open(scoped, agent="solo").give_token(token("agents:read", "agents:run"))
    app.chat(scoped.script({"text": "Allowed"}))
    app.shows("Allowed")
    app.button("Inspect").click()
    expect(app.dialog()).to_contain_text("sessions:read")
    app.reload()
    expect(app.transcript).to_contain_text("sessions:read")
