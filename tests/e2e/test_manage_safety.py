"""Safeguards and secrets, through the browser."""

import re
import sqlite3
from contextlib import closing

import pytest
from conftest import serve
from managed import Inventory, Managed, Oddities
from pages import details, fill, go, listing, press, result_of, save, store
from playwright.sync_api import expect
from servers import ROOT, call
from witness import TOKEN

# A row as the first release wrote it.
FORMAT_1 = (
    '{"enabled":true,"status":"connected","error":null,"url":"%s","headers":{"Authorization":"Bearer %s"},'
    '"timeout_seconds":30.0,"tools":[]}'
)


@pytest.fixture(scope="module")
def managed(tmp_path_factory, origins):
    yield from serve(Managed(tmp_path_factory.mktemp("managed"), origins, stdio=False))


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    yield from serve(Oddities(tmp_path_factory.mktemp("odd")))


def stored_bytes(server):
    return b"".join(file.read_bytes() for file in server.folder.glob("managed.db*"))


def expect_recorded_approval(app, server, tool, **arguments):
    app.chat(server.calling(tool, **arguments))
    expect(app.button("Approve")).to_be_visible()
    assert tool in [approval["tool_name"] for approval in server.ask("GET", "/approvals?status=pending")["data"]]
    (value,) = arguments.values()
    assert not server.effects(value)
    app.button("Approve").click()
    app.pumps_until(lambda: server.effects(value))
    app.settles()


def offered(server, prompt):
    return call(f"{server.url}/lab/tools?script={prompt}")


def test_under_the_mount_safeguards_in_code_hold_even_if_added_later(app, managed):
    store(app.open(managed), "agent", "Teller", "pay", "refund", "archive")
    expect_recorded_approval(app, managed, "pay", invoice="inv-1")
    expect_recorded_approval(app, managed, "refund", order="ord-1")
    assert result_of(app, managed, "archive", name="free") == "Archived"
    (managed.folder / "stricter").touch()
    managed.restart()
    expect_recorded_approval(app, managed, "archive", name="rec-1")


@pytest.mark.parametrize("release", ["venv", "agno31"])
def test_a_plain_agentos_stores_every_safeguard_that_a_tool_may_have(app, tmp_path, origins, release):
    python = ROOT / f".tools/{release}/bin/python"
    for plain in serve(Managed(tmp_path, origins, stdio=False, mount=False, python=python)):
        store(app.open(plain), "agent", "Teller", "pay", "refund", "tally")
        expect_recorded_approval(app, plain, "pay", invoice="inv-1")
        expect_recorded_approval(app, plain, "refund", order="ord-1")
        press(details(app, "Teller"), "Edit")
        app.dialog().last.get_by_label("Ask for approval").uncheck()
        save(app, 1)
        app.open(plain, agent="teller")
        prompt = app.chat(plain.calling("tally", counts=[1, 2]))
        app.shows("Done.")
        properties = offered(plain, prompt)["tally"]["parameters"]["properties"]
        assert list(properties) == ["counts", "unit"]
        assert (properties["counts"]["type"], properties["unit"]["enum"]) == ("array", ["kg", "lb"])


def test_a_stored_agent_gets_a_tools_parameters_as_they_are_now(app, managed, odd):
    guessed = {"type": "object", "properties": {"run_context": {"type": "string"}, "counts": {"type": "string"}}}
    managed.store("agent", "Old", tools=[{"name": "tally", "parameters": guessed}])
    assert result_of(app.open(managed, agent="old"), managed, "tally", counts=[1, 2]) == "3 kg"

    managed.add_server("shifty", odd.url)
    odd.do("change")
    assert "Error" in result_of(app.open(managed, agent="shifty"), managed, "shifty_look_up", sku="a")
    prompt = app.chat(managed.calling("shifty_look_up", code=7))
    assert list(offered(managed, prompt)["shifty_look_up"]["parameters"]["properties"]) == ["code"]
    press(details(app, "shifty"), "Edit")
    save(app, 1)
    tools = managed.ask("GET", "/components/shifty/configs/current")["config"]["tools"]
    assert [list(tool["parameters"]["properties"]) for tool in tools if "look_up" in tool["name"]] == [["code"]]


def test_each_user_or_else_each_chat_has_its_own_mcp_session(app, managed, odd):
    managed.add_server("guests", odd.url)

    def visits_in_a_new_chat(user, times=1):
        app.open(managed, agent="guests").button("Run options").click()
        app.page.get_by_label("User id").fill(user)
        return [result_of(app, managed, "guests_visit")[-1] for _ in range(times)]

    assert visits_in_a_new_chat("", 2) == ["1", "2"]
    assert [visits_in_a_new_chat(user) for user in ("", "ada", "bob", "ada")] == [["1"], ["1"], ["1"], ["2"]]


def test_a_secret_that_a_tool_quotes_is_not_shown_stored_or_sent_to_the_model(app, managed, odd):
    managed.add_server(
        "leaky", f"{odd.url}?key={TOKEN}", headers={"Authorization": f"Bearer {TOKEN}", "X-Region": "eu"}
    )
    app.open(managed, agent="leaky")
    assert "*** " in result_of(app, managed, "leaky_blab", fail=True).replace("']", "")
    assert result_of(app, managed, "leaky_blab", fail=False) == "Got ['***'] and eu"
    assert TOKEN not in app.page.content() + managed.log.read_text()
    assert TOKEN.encode() not in stored_bytes(managed)


def test_released_records_are_encrypted_and_a_lost_key_asks_for_the_values_again(app, tmp_path, origins):
    for inventory in serve(Inventory(tmp_path)):
        with closing(sqlite3.connect(tmp_path / "managed.db", isolation_level=None)) as db:
            columns = (
                "kind VARCHAR, name VARCHAR, format INTEGER, revision VARCHAR, body TEXT, PRIMARY KEY (kind, name)"
            )
            db.execute(f"CREATE TABLE runlane_records ({columns})")
            body = FORMAT_1 % (f"{inventory.locked_url}?key={TOKEN}", TOKEN)
            db.execute("INSERT INTO runlane_records VALUES ('server', 'stock', 1, 'a', ?)", [body])
        for managed in serve(Managed(tmp_path, origins, stdio=False)):
            server = listing(app.open(managed, page="mcp"), "stock")
            press(server, "Test")
            expect(server).to_contain_text("The test passed.")
            assert TOKEN.encode() not in stored_bytes(managed)
            assert (tmp_path / "runlane.key").stat().st_mode & 0o077 == 0

            key = (tmp_path / "runlane.key").read_text()
            (tmp_path / "runlane.key").unlink()
            managed.restart()
            expect(listing(app.open(managed, page="mcp"), "stock")).to_contain_text("enter them again")
            press(server, "Disable")
            press(server, "Enable")
            expect(server).to_contain_text("enter them again")
            for replica in serve(Managed(tmp_path, stdio=False, env={"RUNLANE_SECRET_KEY": key})):
                assert replica.ask("POST", "/runlane/servers/stock/test")["status"] == "connected"

            press(server, "Edit")
            press(app.dialog(), "Save")
            expect(app.dialog()).to_contain_text("Enter the value of key in place of ***")
            press(fill(app, Address=inventory.locked_url), "Save")
            expect(app.dialog()).to_contain_text("Enter the value of Authorization")
            fill(app, Header_value=f"Bearer {TOKEN}")
            save(app)
            expect(server).to_contain_text("Connected")


def test_without_a_key_managing_needs_the_printed_token(app, new_tab, managed):
    main = app.open(managed, token="", page="mcp").page.get_by_role("main")
    expect(main).to_contain_text("Managing needs the token")
    expect(app.button("Add server")).to_have_count(0)
    for pasted, outcome in (
        ("wrong", "not this server's"),
        (f" /ui/?page=agents#manage={managed.token} ", "Add server"),
    ):
        main.get_by_label("Management token").fill(pasted)
        app.page.keyboard.press("Enter")
        expect(main).to_contain_text(outcome)
    expect(new_tab().open(managed, token="", page="mcp").button("Add server")).to_be_visible()


def test_the_demos_link_unlocks_managing_and_leaves_no_token_in_the_address(app, site):
    app.page.goto(site.link)
    go(app, "MCP")
    expect(app.button("Add server")).to_be_visible()
    app.page.go_back()
    expect(app.page).not_to_have_url(re.compile("manage="))


def test_a_server_with_oauth_is_signed_in_to_refreshed_and_signed_out_of(app, managed, odd):
    app.open(managed, page="mcp").button("Add server").click()
    fill(app, Name="hosted", Address=odd.guarded_url)
    save(app)
    server = listing(app, "hosted")
    for choice, outcome in (("Deny", "hosted did not let you in: access_denied"), ("Allow", "Sign out")):
        press(server, "Sign in")
        app.page.get_by_role("link", name=choice).click()
        expect(app.page.get_by_role("main")).to_contain_text(outcome)
    expect(server).to_contain_text(re.compile("Connected.*2 tools"))
    expect(app.page).not_to_have_url(re.compile("code="))

    store(app, "agent", "Member", "hosted_look_up", "hosted_blab")
    assert result_of(app, managed, "hosted_look_up", sku="a") == "Found a"
    managed.restart()
    for _ in range(2):
        odd.do("expire")
        assert result_of(app, managed, "hosted_blab", fail=False) == "Got ['***'] and None"
    assert odd.grants() == ["code", "refresh", "refresh"]
    assert not re.search(b"(access|refresh)-[0-9a-f]{64}", stored_bytes(managed) + managed.log.read_bytes())

    odd.do("revoke")
    assert "Sign in again" in result_of(app, managed, "hosted_look_up", sku="b")
    go(app, "MCP")
    press(server, "Sign in")
    app.page.get_by_role("link", name="Allow").click()
    press(server, "Sign out")
    expect(server).to_contain_text("wants credentials")
