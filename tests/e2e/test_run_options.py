"""Run options reach every run that they are meant for."""

import re
import uuid

from playwright.sync_api import expect


def set_option(app, label, value):
    app.button("Run options").click()
    app.page.get_by_label(label).fill(value)


def test_run_options_open_after_going_from_one_chat_to_another(app, lab):
    app.open(lab, agent="solo").chat(lab.script({"text": "One"}))
    for name in ("Other", "Crew", "Flow"):
        app.choose(name)
        app.button("Run options").click()
        expect(app.page.get_by_label("User id")).to_be_visible()


def test_dependencies_reach_an_approved_tool_and_a_rerun(app, lab):
    set_option(app.open(lab, agent="solo"), "Dependencies", '{"region": "eu"}')
    order = lab.script({})
    app.chat(lab.script({"calls": [["ship", {"order": order}]]}, {"text": "Shipped"}))
    for times in (1, 2):
        app.button("Approve").click()
        expect(app.transcript.get_by_text("Shipped", exact=True)).to_have_count(times)
        app.button("Rerun with tools").click()
    assert lab.effects(order) == [f"shipped {order} for None with {{'region': 'eu'}}"] * 2


def test_a_new_tab_asks_for_the_dependencies_that_a_paused_run_had(new_tab, lab):
    one, two = new_tab(), new_tab()
    set_option(one.open(lab, agent="solo"), "Dependencies", '{"region": "eu"}')
    order = lab.script({})
    one.chat(lab.script({"calls": [["ship", {"order": order}]]}, {"text": "Shipped"}))
    two.page.goto(one.page.url)
    two.button("Approve").click()
    expect(two.page.get_by_role("alert")).to_contain_text("started with dependencies")
    assert not lab.effects(order)


def test_a_factorys_form_is_its_input(app, lab):
    app.open(lab, agent="factory").page.get_by_label("city", exact=True).fill("Oslo")
    expect(app.message).to_have_value("")
    prompt = app.chat(lab.script({"text": "Planned"}))
    assert "Plan for Oslo" in lab.requests(prompt)[0]["messages"][0]["text"]


def test_a_session_of_a_user_is_continued_copied_and_forked_from_a_new_tab(new_tab, lab):
    one, two = new_tab(), new_tab()
    set_option(one.open(lab, agent="solo"), "User id", "mei")
    prompt = one.chat(lab.script({"text": "First"}))
    two.page.goto(one.page.url)
    two.button("Inspect").click()
    two.tab("Request")
    two.button("Copy as curl").click()
    assert "user_id=mei" in two.clipboard()
    two.page.keyboard.press("Escape")
    two.chat(lab.script({"text": "Second"}))
    two.shows("Second")
    two.button("Fork session").click()
    expect(two.row(f"{prompt} (fork)")).to_contain_text("Active")
    two.shows(re.compile("First.*Second", re.S))


def test_run_options_are_checked_and_reach_the_run(app, lab):
    user = uuid.uuid4().hex
    app.open(lab, agent="solo").button("Run options").click()
    app.page.get_by_label("User id").fill(user)
    app.page.get_by_label("Dependencies").fill('{"region": "eu"}')
    app.page.get_by_label("Session state").fill("{plan: pro}")
    prompt = app.send(lab.script({"calls": [["context", {}]]}, {"text": "Noted"}))
    expect(app.page.get_by_role("alert")).to_contain_text("Session state. Not a JSON object")
    expect(app.message).to_have_value(prompt)
    app.page.get_by_label("Session state").fill('{"plan": "pro"}')
    app.chat(prompt)
    assert lab.effects(user) == [f"{user} pro {{'region': 'eu'}} []"]
