"""Regenerating, rerunning and forking."""

import re

from playwright.sync_api import expect
from servers import delegate


def test_regenerate_keeps_the_tool_results_rerun_does_not_and_fork_copies(app, lab):
    before = len(lab.effects(""))
    prompt = app.open(lab, agent="solo").chat(lab.script({"calls": [["context", {}]]}, {"text": "An answer"}))
    app.button("Regenerate").click()
    expect(app.button("Compare with replaced")).to_be_visible()
    app.settles()
    expect(app.card("Tool context")).to_have_count(1)
    expect(app.transcript.get_by_text("An answer")).to_have_count(1)
    assert len(lab.effects("")) == before + 1
    app.button("Rerun with tools").click()
    expect(app.transcript.get_by_text("An answer")).to_have_count(2)
    app.settles()
    assert len(lab.effects("")) == before + 2
    original = app.page.url
    app.button("Fork session").click()
    expect(app.row(f"{prompt} (fork)")).to_contain_text("Active")
    assert app.page.url != original
    expect(app.transcript.get_by_text("An answer")).to_have_count(2)


def test_agno_2_says_what_it_cannot_do(app, lab2):
    app.open(lab2, agent="solo").chat(lab2.script({"text": "An answer"}))
    app.shows("Regenerate and fork need Agno 3")


def test_a_forked_team_session_shows_each_member_once(app, lab):
    task = lab.script({"text": "From Alpha"})
    calls = [delegate("alpha", task)]
    prompt = app.open(lab, team="crew").chat(lab.script({"calls": calls}, {"text": "From the leader"}))
    app.button("Fork session").click()
    expect(app.row(f"{prompt} (fork)")).to_contain_text("Active")
    expect(app.card("Alpha")).to_contain_text("From Alpha")
    expect(app.transcript.get_by_text("From the leader")).to_have_count(1)


def test_a_regeneration_that_is_stopped_leaves_the_old_answer(app, lab):
    prompt = app.open(lab, agent="solo").send(lab.script({"text": "Good ⏸ answer"}))
    lab.release(prompt)
    app.button("Regenerate").click()
    expect(app.transcript).not_to_contain_text("Good answer")
    app.shows("Good")
    app.button("Stop").click()
    lab.release(prompt)
    for _ in ("live", "stored"):
        app.shows(re.compile("Good answer.*Stopped.*Retry", re.S))
        app.reload()
