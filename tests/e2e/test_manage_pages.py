import re

import pytest
from conftest import serve
from managed import Inventory, Managed, Scout
from playwright.sync_api import expect
from servers import delegate
from witness import TOKEN


@pytest.fixture(scope="module")
def managed(tmp_path_factory, origins):
    yield from serve(Managed(tmp_path_factory.mktemp("managed"), origins))


@pytest.fixture
def inventory(tmp_path):
    yield from serve(Inventory(tmp_path))


@pytest.fixture
def scout(tmp_path):
    yield from serve(Scout(tmp_path))


def go(app, page):
    app.page.get_by_role("navigation", name="Pages").get_by_role("link", name=page).click()


def listing(app, name):
    return app.page.get_by_role("article", name=name, exact=True)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def fill(app, **fields):
    form = app.dialog().last
    for label, text in fields.items():
        form.get_by_label(label.replace("_", " "), exact=True).fill(text)
    return form


def save(app, dialogs_left=0):
    press(app.dialog().last, "Save")
    expect(app.dialog()).to_have_count(dialogs_left)


def store(app, kind, name, *picks):
    go(app, "Agents")
    app.button(f"New {kind}").click()
    form = fill(app, Name=name)
    for pick in picks:
        form.get_by_role("checkbox", name=re.compile(f"^{pick}")).check()
    save(app)
    listing(app, name).get_by_role("link", name="Start chat").click()


def test_a_stored_agent_is_made_edited_rolled_back_and_deleted(app, managed):
    app.open(managed, page="agents").button("New agent").click()
    form = fill(app, Instructions="Be <b>brief</b>")
    press(form, "Save")
    expect(form).to_contain_text("Enter a name.")
    fill(app, Name="Solo")
    press(form, "Save")
    expect(form).to_contain_text("has this id")
    fill(app, Name="Night owl").get_by_role("checkbox", name="delete_file").check()
    save(app)

    press(listing(app, "Night owl"), "Details")
    detail = app.dialog("Night owl").first
    expect(detail).to_contain_text(re.compile("Stored.*night-owl.*Be <b>brief</b>.*delete_file", re.S))
    press(detail, "Edit")
    fill(app, Instructions="Be thorough")
    save(app, 1)
    expect(detail).to_contain_text("Be thorough")
    press(detail, "Roll back to this")
    expect(detail).to_contain_text(re.compile("Be <b>brief</b>.*Version 1.*Current", re.S))
    detail.get_by_role("link", name="Start chat").click()
    app.chat(managed.script({"calls": [["delete_file", {"path": "owl"}]]}))
    expect(app.button("Approve")).to_be_visible()
    assert not managed.effects("owl")

    store(app, "team", "Owls", "Night owl", "Solo")
    go(app, "Agents")
    press(listing(app, "Night owl"), "Details")
    press(detail, "Delete")
    expect(app.dialog("Delete Night owl?")).to_contain_text("used by Owls")
    press(app.dialog("Delete Night owl?"), "Delete")
    expect(app.dialog("Delete Night owl?")).to_contain_text("HTTP 409")
    app.page.reload()
    for name in ("Owls", "Night owl"):
        press(listing(app, name), "Details")
        press(app.dialog(), "Delete")
        press(app.dialog(f"Delete {name}?"), "Delete")
        expect(listing(app, name)).to_have_count(0)


def test_an_http_server_is_added_used_restarted_broken_and_deleted(app, managed, inventory):
    app.open(managed, page="mcp").button("Add server").click()
    form = fill(app, Name="stock", Address="ftp://localhost/mcp", Tool_timeout="soon")
    press(form, "Add header")
    fill(app, Header_name="Authorization", Header_value=f"Bearer {TOKEN}")
    press(form, "Save")
    for label in ("Address", "Tool timeout"):
        expect(form.get_by_label(label)).to_have_attribute("aria-invalid", "true")
    fill(app, Address=inventory.locked_url, Tool_timeout="5")
    save(app)
    server = listing(app, "stock")
    expect(server).to_contain_text(re.compile("Connected.*Authorization.*HTTP.*4 tools", re.S))
    press(server, "Edit")
    expect(app.dialog().get_by_label("Header value")).to_have_value("")
    save(app)
    press(server, "Test")
    expect(server).to_contain_text("The test passed.")

    store(app, "agent", "Clerk", "stock_count_stock")
    for _ in ("before a restart", "after it"):
        app.chat(managed.script({"calls": [["stock_count_stock", {"item": "bolt"}]]}, {"text": "Counted"}))
        expect(app.card("stock").last).to_contain_text(re.compile("MCP.*Done", re.S))
        if _ != "after it":
            managed.restart()

    go(app, "MCP")
    app.page.get_by_role("searchbox", name="Search tools").fill("stock_count")
    tools = app.page.get_by_role("region", name="Discovered tools").get_by_role("listitem")
    expect(tools).to_have_text([re.compile(r"stock_count_stock\(item: string\)Clerk")])
    inventory.stop()
    press(server, "Test")
    expect(server).to_contain_text("Error")
    press(server, "Delete")
    expect(app.dialog()).to_contain_text("used by Clerk")
    press(app.dialog(), "Delete")
    expect(server).to_have_count(0)


def test_a_stdio_server_is_tested_and_switched_but_not_edited(app, managed):
    server = listing(app.open(managed, page="mcp"), "depot")
    expect(server.get_by_role("button")).to_have_text(["Test", "Disable"])
    press(server, "Disable")
    expect(server).to_contain_text(re.compile("Disabled.*stdio", re.S))
    press(server, "Enable")
    expect(server).to_contain_text("Connected")


def test_a_remote_agent_is_added_found_by_alias_and_joins_a_team(app, managed, scout):
    app.open(managed, page="agents").button("Add remote agent").click()
    press(fill(app, Base_URL=scout.base_url, Aliases="pathfinder, spy"), "Read agent card")
    expect(app.dialog().get_by_label("Id", exact=True)).to_have_value("scout")
    save(app)
    app.page.get_by_role("searchbox", name="Search agents").fill("PATHF")
    expect(app.page.get_by_role("main").get_by_role("article")).to_have_text(
        [re.compile("Scout.*Added here.*A2A", re.S)]
    )
    listing(app, "Scout").get_by_role("link", name="Start chat").click()
    app.chat("Hello")
    app.shows("Scout heard: Hello")

    store(app, "team", "Patrol", "Scout")
    app.chat(managed.script({"calls": [delegate("scout", "Look around")]}, {"text": "Back"}))
    expect(app.card("Scout")).to_contain_text(re.compile("A2A.*Done.*Look around", re.S))

    go(app, "Agents")
    scout.stop()
    press(listing(app, "Scout"), "Details")
    press(app.dialog(), "Test")
    expect(app.dialog()).to_contain_text("Error")
    press(app.dialog(), "Disable")
    expect(app.dialog()).to_contain_text("Cannot join a team")
    press(app.dialog(), "Delete")
    expect(app.dialog("Delete Scout?")).to_contain_text("used by Patrol")
    press(app.dialog("Delete Scout?"), "Delete")
    expect(listing(app, "Scout")).to_have_count(0)


def test_plain_agentos_is_read_only_for_code_and_a_run_goes_on_meanwhile(app, lab):
    prompt = app.open(lab, agent="solo").send(lab.script({"text": "Before ⏸ after"}))
    app.shows("Before")
    go(app, "Agents")
    press(listing(app, "Flow"), "Details")
    expect(app.dialog()).to_contain_text(re.compile("Draft · Drafter.*only that code can change it", re.S))
    app.page.keyboard.press("Escape")
    go(app, "MCP")
    expect(app.page.get_by_role("main")).to_contain_text("runlane.mount(agent_os, manage=True)")
    lab.release(prompt)
    expect(app.row(prompt)).to_contain_text("New response")
    go(app, "Chat")
    app.shows("Before after")


def test_the_registry_of_a_plain_agentos_gives_its_servers(app, tmp_path, origins):
    for plain in serve(Managed(tmp_path, origins, manage=False)):
        expect(listing(app.open(plain, page="mcp"), "depot")).to_contain_text("4 tools")
        expect(app.button("Test")).to_have_count(0)


def test_after_an_edit_nothing_runs_with_the_old_instructions(app, managed):
    app.open(managed, page="agents").button("New agent").click()
    fill(app, Name="Lark", Instructions="Be brief")
    save(app)
    prompt = app.open(managed, agent="lark").chat(managed.script({"text": "An answer"}))
    go(app, "Agents")
    press(listing(app, "Lark"), "Details")
    press(app.dialog("Lark").first, "Edit")
    fill(app, Instructions="Be thorough")
    save(app, 1)
    app.page.keyboard.press("Escape")
    go(app, "Chat")
    app.button("Regenerate").click()
    expect(app.page.get_by_role("alert")).to_contain_text("has changed since this answer")
    app.button("Rerun with tools").click()
    expect(app.transcript.get_by_text("An answer")).to_have_count(2)
    told = [request["messages"][0]["text"] for request in managed.requests(prompt)]
    assert ["Be thorough" in text for text in told] == [False, True]
