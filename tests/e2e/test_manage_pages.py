import re

import pytest
from conftest import serve
from managed import Inventory, Managed, Scout
from pages import details, fill, go, listing, press, save, store
from playwright.sync_api import expect
from servers import delegate, free_port, until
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
    expect(app.dialog("Delete Night owl?")).to_contain_text("cannot be deleted while these use it:Owls")
    expect(app.dialog("Delete Night owl?").get_by_role("button", name="Delete")).to_have_count(0)
    app.page.reload()
    press(app.dialog("Night owl"), "Close")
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
    tools = app.page.get_by_role("table", name="Discovered tools").get_by_role("cell")
    expect(tools).to_have_text([re.compile(r"stock_count_stock\(item: string\)"), "stock", "Clerk"])
    inventory.stop()
    press(server, "Test")
    expect(server).to_contain_text("Error")
    press(server, "Delete")
    expect(app.dialog()).to_contain_text("These will not run:Clerk")
    press(app.dialog(), "Delete")
    expect(server).to_have_count(0)


def test_a_stdio_server_is_tested_and_switched_but_not_edited(app, managed):
    server = listing(app.open(managed, page="mcp"), "depot")
    expect(server.get_by_role("button")).to_have_text(["Test", "Disable", "Call a tool"])
    press(server, "Disable")
    expect(app.dialog()).to_contain_text("These will run without its tools:Solo")
    press(app.dialog(), "Disable")
    expect(server).to_contain_text(re.compile("Disabled.*stdio", re.S))
    until(lambda: not managed.is_stdio_running())
    press(server, "Test")
    expect(server).to_contain_text("The test passed.")
    until(lambda: not managed.is_stdio_running())
    go(app, "Agents")
    expect(listing(app, "Solo")).to_contain_text("Lacks tools. The MCP server depot is disabled.")
    go(app, "MCP")
    press(server, "Enable")
    expect(server).to_contain_text("Connected")
    assert managed.is_stdio_running()


def test_a_remote_agent_is_added_found_by_alias_and_joins_a_team(app, managed, scout):
    app.open(managed, page="agents").button("Add remote agent").click()
    press(fill(app, Base_URL=scout.base_url, Aliases="pathfinder, spy"), "Read agent card")
    expect(app.dialog().get_by_label("Id", exact=True)).to_have_value("scout")
    save(app)
    app.page.get_by_role("searchbox", name="Search agents").fill("PATHF")
    expect(app.page.get_by_role("main").get_by_role("article")).to_have_text(
        [re.compile("Scout.*Remote agent.*pathfinder.*Connected", re.S)]
    )
    listing(app, "Scout").get_by_role("link", name="Start chat").click()
    app.chat("Hello")
    app.shows("Scout heard: Hello")
    app.chat("Again")
    app.shows("Scout heard: Hello | Again")
    app.chat(scout.script({"text": "Half", "error": "Overloaded"}))
    expect(app.transcript.get_by_role("alert")).to_contain_text(re.compile("The agent failed.*Overloaded"))

    store(app, "team", "Patrol", "Scout")
    app.chat(managed.script({"calls": [delegate("scout", "Look around")]}, {"text": "Back"}))
    expect(app.card("Scout")).to_contain_text(re.compile("A2A.*Done.*Look around", re.S))

    go(app, "Agents")
    scout.stop()
    press(listing(app, "Scout"), "Details")
    press(app.dialog(), "Test")
    expect(app.dialog()).to_contain_text("Error")
    press(app.dialog(), "Disable")
    expect(app.dialog("Disable Scout?")).to_contain_text("These will not run:Patrol")
    press(app.dialog("Disable Scout?"), "Disable")
    expect(listing(app, "Patrol")).to_contain_text("Cannot run. The remote agent Scout is disabled.")
    press(app.dialog(), "Delete")
    expect(app.dialog("Delete Scout?")).to_contain_text("These will not run:Patrol")
    press(app.dialog("Delete Scout?"), "Delete")
    expect(listing(app, "Scout")).to_have_count(0)


def test_plain_agentos_is_read_only_for_code_and_a_run_goes_on_meanwhile(app, lab):
    prompt = app.open(lab, agent="solo").send(lab.script({"text": "Before ⏸ after"}))
    app.shows("Before")
    go(app, "Agents")
    press(listing(app, "Flow"), "Details")
    expect(app.dialog()).to_contain_text(re.compile("Draft.*Drafter.*only that code can change it", re.S))
    app.page.keyboard.press("Escape")
    go(app, "MCP")
    expect(app.page.get_by_role("main")).to_contain_text("runlane.mount(agent_os, manage=True)")
    lab.release(prompt)
    expect(app.page.get_by_role("navigation", name="Pages").get_by_role("img", name="New response: 1")).to_be_visible()
    go(app, "Chat")
    app.shows("Before after")


def test_the_registry_of_a_plain_agentos_gives_its_servers(app, tmp_path, origins):
    for plain in serve(Managed(tmp_path, origins, mount=False)):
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


def test_cards_show_what_differs_and_an_agent_in_code_is_duplicated(app, managed):
    sage = listing(app.open(managed, page="agents"), "Sage")
    expect(sage).to_contain_text(re.compile("Knows the handbook.*scripted.*pay.*KnowledgeHandbook.*Memory.*support"))
    expect(listing(app, "Crew")).to_contain_text("MembersAlpha")
    expect(listing(app, "Crew")).not_to_contain_text(re.compile("localhost|Streams|Knowledge|Memory"))
    press(details(app, "Sage"), "Duplicate")
    form = app.dialog("Duplicate Sage")
    expect(form).to_contain_text(re.compile("Not carried over.*web_search.*guardrails"))
    expect(form.get_by_label("Instructions")).to_have_value("Cite the handbook")
    form.get_by_label("Memory").select_option("notes")
    form.get_by_label("History").select_option("10")
    save(app, 1)
    expect(listing(app, "Sage copy")).to_contain_text(re.compile("Stored.*pay.*KnowledgeHandbook.*Memory"))
    config = managed.ask("GET", "/components/sage-copy/configs/current")["config"]
    assert (config["memory_manager"], config["num_history_runs"]) == ({"registry_id": "notes"}, 10)
    assert [(tool["name"], tool["approval_type"]) for tool in config["tools"]] == [("pay", "required")]
    assert managed.run("agents/sage-copy", "Hello")[-1]["event"] == "RunCompleted"


def test_an_agent_with_the_default_memory_says_so_on_its_card(app, managed):
    app.open(managed, page="agents").button("New agent").click()
    fill(app, Name="Elephant").get_by_label("Memory").select_option(label="Agno's default")
    save(app)
    expect(listing(app, "Elephant")).to_contain_text("Memory")


@pytest.mark.parametrize("name", ["Very long" * 9, "销售助手", "Café Émile"])
def test_any_name_fills_in_an_id_that_is_accepted(app, managed, name):
    app.open(managed, page="agents").button("Add remote agent").click()
    fill(app, Base_URL=f"localhost:{free_port()}", Name=name)
    save(app)
    app.button("New agent").click()
    fill(app, Name=f"{name} 2")
    save(app)
    expect(listing(app, f"{name} 2")).to_be_visible()


def test_escape_asks_before_it_discards_a_filled_form(app, managed):
    app.open(managed, page="agents").button("New agent").click()
    app.page.keyboard.press("Escape")
    expect(app.dialog()).to_have_count(0)
    app.button("New agent").click()
    form = fill(app, Instructions="A long thought")
    for _ in range(3):
        app.page.keyboard.press("Escape")
        expect(app.button("Keep editing")).to_be_focused()
        app.page.keyboard.press("Escape")
        expect(app.button("Save")).to_be_focused()
    expect(form.get_by_label("Instructions")).to_have_value("A long thought")
    press(form, "Close")
    press(form, "Discard")
    expect(app.dialog()).to_have_count(0)


def test_an_edit_from_an_older_tab_keeps_the_newer_one(app, new_tab, managed):
    managed.store("agent", "Wren", instructions="First")
    tabs = [tab.open(managed) for tab in (app, new_tab(), new_tab())]
    for tab in tabs[:2]:
        press(details(tab, "Wren"), "Edit")
    go(tabs[2], "Agents")
    expect(listing(tabs[2], "Wren")).to_be_visible()
    fill(tabs[1], Description="Small and loud", Instructions="Theirs")
    save(tabs[1], 1)
    expect(details(tabs[2], "Wren")).to_contain_text(re.compile("Theirs.*Version 2[^V]*Current"))

    form = fill(app, Instructions="Mine")
    press(form, "Save")
    expect(form).to_contain_text(re.compile("Version 2 has “Theirs” here.*Not saved", re.S))
    expect(form.get_by_label("Description")).to_have_value("Small and loud")
    save(app, 1)
    expect(app.dialog()).to_contain_text(re.compile("Small and loud.*Mine.*Version 3[^V]*Current"))
