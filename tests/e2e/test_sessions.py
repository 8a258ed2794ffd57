import re
import time
import uuid

from conftest import App
from playwright.sync_api import expect
from servers import call, until


def test_a_session_is_named_listed_and_reopened_by_click_back_and_bookmark(app, lab):
    first = app.open(lab, agent="solo").chat(lab.script({"text": "First answer"}))
    expect(app.row(first)).to_contain_text("Active")
    until(lambda: call(f"{lab.url}/sessions?session_name={first}")["data"])
    bookmark = app.page.url
    app.choose("Crew")
    second = app.chat(lab.script({"text": "Second answer"}))
    expect(app.row(first)).to_have_count(0)
    app.button("All").click()
    expect(app.row(second)).to_be_visible()
    app.row(first).get_by_role("link").click()
    app.shows("First answer")
    app.page.go_back()
    app.page.go_back()
    app.shows("Second answer")
    app.page.goto(re.sub("agent=solo&", "", bookmark))
    app.shows("First answer")
    expect(app.page).to_have_url(bookmark)


def test_agno_2_lists_every_kind_and_opens_a_session_without_knowing_its_entity(app, lab2):
    prompt = app.open(lab2, team="crew").chat(lab2.script({"text": "From the team"}))
    app.open(lab2).row(prompt).get_by_role("link").click()
    app.shows("From the team")
    expect(app.message).to_have_attribute("placeholder", "Message Crew")


def test_a_session_that_does_not_exist_is_told(app, lab):
    expect(app.open(lab, agent="solo", session="nope").transcript.get_by_role("alert")).to_contain_text(
        "no such session"
    )


def test_the_list_is_paged_and_the_filter_asks_the_server(app, lab):
    lab.add_session("Needle", "planner")
    hay_from = call(f"{lab.url}/sessions?component_id=planner&session_name=needle")["data"][0]["created_at"]
    until(lambda: call(f"{lab.url}/sessions/{lab.add_session('Hay', 'planner')}")["created_at"] > hay_from)
    for _ in range(25):
        lab.add_session("Hay", "planner")
    app.open(lab, agent="planner")
    expect(app.sessions.get_by_role("link")).to_have_count(25)
    expect(app.row("Needle")).to_have_count(0)
    app.button("Load more").click()
    expect(app.row("Hay").nth(25)).to_be_attached()
    app.page.reload()
    app.page.get_by_label("Filter sessions").fill(" neeDLE")
    expect(app.sessions.get_by_role("link")).to_have_text([re.compile("Needle")])


def test_rename_by_keyboard(app, lab):
    name = uuid.uuid4().hex
    lab.add_session(name)
    app.open(lab, agent="solo").row(name).get_by_role("link").focus()
    app.page.keyboard.press("Tab")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_label("Session name")).to_be_focused()
    app.page.keyboard.type(f"<b>{name}\n")
    expect(app.row(f"<b>{name}").get_by_role("link")).to_be_focused()
    app.page.reload()
    expect(app.row(f"<b>{name}")).to_be_visible()


def test_batch_delete_asks_first_and_a_failure_removes_nothing(app, lab):
    tag = uuid.uuid4().hex
    ids = [lab.add_session(f"{tag} {number}") for number in range(3)]
    app.open(lab, agent="solo", session=ids[0]).page.get_by_label("Filter sessions").fill(tag)
    expect(app.sessions.get_by_role("link")).to_have_count(3)
    app.page.get_by_label("Select all").check()
    app.page.get_by_label(f"Select {tag} 2").uncheck()
    app.button("Delete 2 selected").click()
    dialog = app.page.get_by_role("dialog", name="Delete 2 sessions?")
    app.page.route(
        re.compile(r"/sessions\?db_id=[^&]*$"),
        lambda route: route.fulfill(status=500, json={"detail": "Locked"}),
        times=1,
    )
    app.button("Delete").click()
    expect(dialog.get_by_role("alert")).to_contain_text("Locked (HTTP 500)")
    expect(app.page.locator(".session")).to_have_count(3)
    app.button("Delete").click()
    expect(app.sessions.get_by_role("link")).to_have_text([re.compile(f"{tag} 2")])
    expect(app.page).not_to_have_url(re.compile("session="))
    assert [entry["session_id"] for entry in call(f"{lab.url}/sessions?session_name={tag}")["data"]] == ids[2:]


def test_only_what_is_shown_and_named_is_deleted(app, lab):
    unread = []
    for _ in range(2):
        unread.append(app.open(lab, agent="solo").send(lab.script({"text": "Begun ⏸ ended"})))
        app.shows("Begun")
        app.button("New chat").last.click()
        lab.release(unread[-1])
        expect(app.row(unread[-1])).to_contain_text("New response")
    doomed, ticked = uuid.uuid4().hex, uuid.uuid4().hex
    for name in (doomed, ticked):
        lab.add_session(name)
    app.button("Refresh sessions").click()
    app.page.get_by_label(f"Select {ticked}").check()
    app.page.get_by_label("Filter sessions").fill(doomed)
    expect(app.row(ticked)).to_have_count(0)
    app.page.get_by_label("Select all").check()
    app.button("Delete 1 selected").click()
    expect(app.dialog().get_by_role("listitem")).to_have_text([doomed])
    app.button("Delete").click()
    expect(app.row(doomed)).to_have_count(0)
    names = {session["session_name"] for session in call(f"{lab.url}/sessions?limit=100")["data"]}
    assert names >= {*unread, ticked} and doomed not in names


def test_a_search_finds_old_sessions_in_any_script_and_an_old_one_keeps_its_name(app, lab):
    prompt = app.open(lab, agent="other").chat(lab.script({"text": "Long ago"}))
    name = f"Café 季度 {uuid.uuid4().hex[:6]}"
    until(lambda: call(f"{lab.url}/sessions?session_name={prompt}")["data"])
    call(f"{lab.url}/sessions/{app.session_id()}/rename?type=agent", {"session_name": name})
    renamed_at = time.time()
    # The list is ordered by whole seconds.
    until(lambda: int(time.time()) > int(renamed_at))
    for number in range(30):
        lab.add_session(f"Newer {number}", agent="other")
    app.open(lab, agent="other").page.get_by_label("Filter sessions").fill("café 季度")
    expect(app.row(name)).to_be_visible()
    app.button("Refresh sessions").click()
    app.row(name).get_by_role("link").click()
    app.page.get_by_label("Filter sessions").fill("")
    expect(app.row(name)).to_contain_text("Active")
    app.page.reload()
    app.button("Fork session").click()
    expect(app.row(f"{name} (fork)")).to_contain_text("Active")


def test_a_running_session_is_listed_by_its_prompt_and_marks_follow_another_tab(app, new_tab, browser, site, lab):
    other = new_tab().open(lab, agent="solo")
    prompt = app.open(lab, agent="solo").send(lab.script({"text": "Begun ⏸ ended"}))
    expect(other.row(prompt)).to_contain_text("Live")
    with browser.new_context() as elsewhere:
        stranger = App(elsewhere.new_page(), site.origin).open(lab, agent="solo")
        expect(stranger.sessions.get_by_text(prompt, exact=True)).to_be_visible()
    lab.release(prompt)
    app.settles()
    expect(other.row(prompt)).not_to_contain_text(re.compile("Live|New response"))
