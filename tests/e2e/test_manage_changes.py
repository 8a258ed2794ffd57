"""What a change to a server or an agent breaks is said before and after. Also the MCP page's tools and pasting."""

import json
import re
import sys

import pytest
from conftest import serve
from managed import HERE, Api, Inventory, Managed, Oddities
from pages import details, fill, go, listing, press, result_of, save
from playwright.sync_api import expect
from servers import call, free_port
from witness import TOKEN


@pytest.fixture(scope="module")
def managed(tmp_path_factory, origins):
    yield from serve(Managed(tmp_path_factory.mktemp("managed"), origins, stdio=False))


@pytest.fixture(scope="module")
def inventory(tmp_path_factory):
    yield from serve(Inventory(tmp_path_factory.mktemp("inventory")))


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    yield from serve(Oddities(tmp_path_factory.mktemp("odd")))


def members(*ids, kind="agent"):
    return [{"type": kind, f"{kind}_id": one} for one in ids]


def revise(server, entity_id, **changes):
    config = server.ask("GET", f"/components/{entity_id}/configs/current")["config"]
    server.ask("POST", f"/components/{entity_id}/configs", {"stage": "published", "config": {**config, **changes}})


def test_disabling_names_all_that_stops_and_marks_it_afterwards(app, managed, inventory):
    managed.add_server("stock", inventory.url)
    server = listing(app.open(managed, page="mcp"), "stock")
    expect(server).to_contain_text("Used bystock")
    # After the page was loaded.
    managed.store("team", "Inner", members=members("stock"))
    managed.store("team", "Outer", members=members("inner", kind="team"))
    revise(managed, "stock", tools=[])
    press(server, "Disable")
    stopping = ["Inner through version 1 of stock", "Outer through Inner, version 1 of stock"]
    expect(app.dialog().get_by_role("listitem")).to_have_text(stopping)
    press(app.dialog(), "Disable")

    expect(server).to_contain_text("Disabled")
    go(app, "Agents")
    expect(listing(app, "Outer")).to_contain_text("Cannot run. The MCP server stock is disabled")
    expect(listing(app, "stock")).not_to_contain_text("Cannot run")
    app.open(managed, team="outer").send("Hello")
    expect(app.page.get_by_role("alert")).to_contain_text("Outer cannot run. The MCP server stock is disabled")
    expect(app.message).to_have_value("Hello")


def test_an_edit_that_takes_tools_away_asks_first(app, managed, inventory, odd):
    managed.add_server("moving", inventory.url)
    press(listing(app.open(managed, page="mcp"), "moving"), "Edit")
    press(fill(app, Address=f"localhost:{free_port()}"), "Save")
    expect(app.dialog()).to_contain_text(re.compile("Could not connect.*These will run without its tools:moving"))
    press(fill(app, Address=odd.url), "Save")
    expect(app.dialog()).to_contain_text(re.compile("lacks tools that are in use.*These will not run:moving"))
    assert managed.run("agents/moving", "Hello")
    app.button("Save anyway").click()
    expect(app.dialog()).to_have_count(0)
    go(app, "Agents")
    expect(listing(app, "moving")).to_contain_text("moving does not offer the tool moving_count_stock")


def test_a_header_is_never_dropped_in_silence_and_nor_is_another_tabs_edit(app, managed, inventory):
    managed.add_server("keyed", inventory.locked_url, headers={"Authorization": f"Bearer {TOKEN}"})
    server = listing(app.open(managed, page="mcp"), "keyed")
    press(server, "Edit")
    form = fill(app, Header_name="X-Key")
    press(form, "Save")
    expect(form).to_contain_text("Enter the value of X-Key")
    press(fill(app, Header_name="authorization"), "Add header")
    form.get_by_label("Header name").last.fill("X-More")
    press(form, "Save")
    expect(form).to_contain_text("Enter the value of X-More")
    form.get_by_label("Header value").last.fill("1")

    managed.ask("PATCH", "/runlane/servers/keyed", {"timeout_seconds": 77})
    press(form, "Save")
    expect(form).to_contain_text("edited elsewhere")
    save(app)
    expect(server).to_contain_text(re.compile("Connected.*authorization, X-More"))
    assert managed.ask("POST", "/runlane/servers/keyed/test")["timeout_seconds"] == 77


def test_a_test_result_lasts_only_while_it_is_true_and_a_slow_tool_is_no_failed_server(app, managed, tmp_path):
    for own in serve(Inventory(tmp_path)):
        managed.add_server("slow", own.url, timeout_seconds=0.3)
        assert "did not answer" in result_of(app.open(managed, agent="slow"), managed, "slow_await_delivery")
        go(app, "MCP")
        server = listing(app, "slow")
        expect(server).to_contain_text("Connected")
        press(server, "Test")
        expect(server).to_contain_text("The test passed.")
    managed.run("agents/slow", managed.calling("slow_count_stock", item="tea"))
    app.page.get_by_role("main").get_by_role("button", name="Refresh").click()
    expect(server).to_contain_text("Could not connect")
    expect(server).not_to_contain_text("passed")
    press(server, "Disable")
    press(app.dialog(), "Disable")
    expect(server).not_to_contain_text("Could not connect")
    press(server, "Test")
    expect(server).to_contain_text(re.compile("Disabled.*Could not connect"))


@pytest.mark.parametrize("is_managed", [True, False])
def test_deleting_a_former_member_does_what_the_dialog_says(app, managed, lab, is_managed):
    server = managed if is_managed else Api(lab.url)
    server.store("agent", "Former")
    server.store("team", "Band", members=members("former"))
    revise(server, "band", members=members("solo"))
    press(details(app.open(server), "Former"), "Delete")
    question = app.dialog("Delete Former?")
    if not is_managed:
        expect(question).to_contain_text("will not delete it while an earlier version of Band")
        expect(question.get_by_role("button", name="Delete")).to_have_count(0)
        return
    expect(question).to_contain_text("Earlier versions of Band")
    press(question, "Delete")
    expect(listing(app, "Former")).to_have_count(0)
    assert server.run("teams/band", "Hello")


def test_a_taken_id_is_explained_and_what_was_deleted_can_be_restored(app, managed):
    managed.store("agent", "Gone", description="Back again")
    managed.ask("DELETE", "/components/gone")
    app.open(managed, page="agents").button("New agent").click()
    managed.ask("POST", "/runlane/agents", {"id": "far", "base_url": f"localhost:{free_port()}", "enabled": False})
    press(fill(app, Name="Far"), "Save")
    expect(app.dialog()).to_contain_text("A remote agent has this id")
    press(fill(app, Name="Gone"), "Save")
    expect(app.dialog()).to_contain_text("AgentOS keeps what was deleted")
    managed.store("agent", "Far", description="Stored by a script")
    press(app.dialog(), "Restore the deleted gone")
    expect(listing(app, "Gone")).to_contain_text("Back again")
    expect(listing(app, "Far")).to_contain_text("Stored by a script")
    expect(listing(app, "far")).to_contain_text("Disabled")


def test_tool_names_fit_providers_and_stay_distinct(app, managed, odd):
    names = [tool["name"] for tool in managed.add_server("odd", odd.url)["tools"]]
    app.open(managed, agent="odd")
    assert result_of(app, managed, "odd_files_read") == "This is files_read"
    assert len({result_of(app, managed, name) for name in names if re.search("files|xxx|odd_[0-9a-f]{8}", name)}) == 6

    # Its `read` would have the same name as `files_read` of `odd`.
    managed.ask("POST", "/runlane/servers", {"name": "odd_files", "url": odd.url})
    prompt = app.chat(managed.script({"text": "Hello"}))
    offered = list(call(f"{managed.url}/lab/tools?script={prompt}"))
    assert len(offered) == len(names) and all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in offered)
    servers = managed.ask("GET", "/runlane/servers")["servers"]
    everywhere = [tool["name"] for server in servers for tool in server["tools"]]
    assert len(set(everywhere)) == len(everywhere)


def test_a_tool_is_called_from_its_servers_card(app, managed, odd):
    managed.ask("POST", "/runlane/servers", {"name": "shop", "url": odd.url})
    press(listing(app.open(managed, page="mcp"), "shop"), "Call a tool")
    form = app.dialog()
    form.get_by_label("Tool", exact=True).select_option("shop_order")
    press(fill(app, item="007", count="many"), "Call")
    expect(form.get_by_role("alert")).to_have_text([re.compile("whole number"), "Choose an answer."])
    form.get_by_label("size").select_option(label="large")
    press(form, "Add to tags")
    form.get_by_role("textbox", name="tags 1").fill("a")
    fill(app, count="2").get_by_label("count").press("Enter")
    result = form.get_by_role("region", name="Result")
    expect(result).to_contain_text("Ordered '007' 2 large ['a'] False")
    expect(result.get_by_role("img").last).to_be_visible()
    form.get_by_label("Tool", exact=True).select_option("shop_blab")
    form.get_by_label("fail").select_option("true")
    press(form, "Call")
    expect(result).to_contain_text(re.compile("Error.*Got", re.S))


def test_a_pasted_entry_fills_the_form_and_a_command_becomes_python_that_works(app, managed, inventory, tmp_path):
    http = {"url": inventory.locked_url, "headers": {"Authorization": f"Bearer {TOKEN}"}}
    stdio = {
        "command": sys.executable,
        "args": [str(HERE / "inventory.py"), "stdio", str(tmp_path)],
        "env": {"PYTHONPATH": ""},
    }
    app.open(managed, page="mcp").button("Add server").click()
    form = fill(app, Address=json.dumps({"mcpServers": {"My stock": http, "local": stdio}}))
    press(form, "local")
    expect(form.get_by_role("alert")).to_contain_text("runs a command")
    declaration = form.get_by_role("alert").locator("code").text_content()
    press(form, "My-stock")
    save(app)
    expect(listing(app, "My-stock")).to_contain_text("Connected")
    for declaring in serve(Managed(tmp_path, stdio=False, declaration=declaration)):
        assert len(declaring.ask("POST", "/runlane/servers/local/test")["tools"]) == 4


def test_a_failing_server_is_named_once_on_the_card_and_in_the_chat(app, managed, inventory):
    managed.add_server("shaky", inventory.url)
    config = managed.ask("GET", "/components/shaky/configs/current")["config"]
    managed.store("agent", "Twin", tools=config["tools"])
    managed.store("team", "Pair", members=members("shaky", "twin"))
    press(listing(app.open(managed, page="mcp"), "shaky"), "Edit")
    press(fill(app, Address=f"localhost:{free_port()}"), "Save")
    expect(app.dialog()).to_contain_text("Pair through shaky, Twin")
    app.button("Save anyway").click()
    expect(app.dialog()).to_have_count(0)
    go(app, "Agents")
    notice = "Lacks tools. The MCP server shaky failed when it was last tried (used through shaky, Twin)."
    expect(listing(app, "Pair")).to_contain_text(notice)
    listing(app, "Pair").get_by_role("link", name="Start chat").click()
    expect(app.message).to_be_visible()
    expect(app.page.get_by_role("main")).to_contain_text(notice)


def test_back_and_a_reload_ask_before_they_discard_a_form(app, managed):
    managed.store("agent", "Wren")
    press(listing(app.open(managed, page="agents"), "Wren"), "Details")
    press(app.dialog(), "Edit")
    form = fill(app, Name="Robin")
    form.get_by_label("Name", exact=True).click()
    app.page.evaluate("history.back()")
    press(form, "Keep editing")
    with app.page.expect_event("dialog") as question:
        app.page.evaluate("setTimeout(() => location.reload())")
    question.value.dismiss()
    save(app, 1)
    expect(app.dialog("Robin")).to_be_visible()
