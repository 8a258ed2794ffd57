"""The pauses and events that came with Agno 3.3."""

import pytest
from playwright.sync_api import expect
from servers import Lab

END = {"text": "The end"}


@pytest.fixture(scope="module")
def newest(tmp_path_factory, origins):
    server = Lab(tmp_path_factory.mktemp("newest"), origins, program="newest_os.py", MOUNT="1")
    yield server
    server.stop()


def result_of(app, tool):
    app.shows("The end")
    app.settles()
    expect(app.card(f"Tool {tool}")).to_have_count(1)
    return app.unfold(f"Tool {tool}")


def test_an_mcp_servers_form_is_answered_with_its_optional_field_empty(app, newest):
    app.open(newest, agent="host").chat(newest.script({"calls": [["book_table", {}]]}, END))
    app.reload()
    app.page.get_by_label("guests").fill("4")
    app.button("Submit").click()
    for _ in ("live", "stored"):
        expect(result_of(app, "book_table")).to_contain_text("booking: accept {'guests': 4}")
        app.reload()


@pytest.mark.parametrize(("button", "told"), [("Continue", "sign-in: accept"), ("Decline", "sign-in: decline")])
def test_an_mcp_servers_link_is_shown_and_answered(app, newest, button, told):
    app.open(newest, agent="host").chat(newest.script({"calls": [["sign_in", {}]]}, END))
    expect(app.transcript.get_by_role("link")).to_have_attribute("href", "https://other.example/in")
    app.button(button).click()
    expect(result_of(app, "sign_in")).to_contain_text(told)


def test_a_tools_progress_shows_while_it_runs(app, newest):
    app.open(newest, agent="host").send(newest.script({"calls": [["cook", {"gate": "stove"}]]}, END))
    expect(app.card("Tool cook")).to_contain_text("On the stove")
    expect(app.card("Tool cook").get_by_role("progressbar")).to_have_attribute("value", "25")
    newest.release("stove")
    expect(result_of(app, "cook")).not_to_contain_text("On the stove")


def test_a_compaction_shows_and_the_turns_stay(app, newest):
    app.open(newest, agent="brief")
    for _ in range(3):
        app.chat(newest.script({"text": "word " * 400, "seconds_per_word": 0}))
    for _ in ("live", "stored"):
        expect(app.unfold("Tool Compact history")).to_contain_text("messages_compacted")
        app.reload()
