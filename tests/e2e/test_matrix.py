"""What was watched equals what a reload shows, and what the server has: for each entity, setting and ending.

A run of the tests takes a sample that has each of them several times. `./dev test-matrix` takes every combination.
"""

import os
import re
from itertools import product

import pytest
from matrix_os import SETTINGS
from playwright.sync_api import expect
from screen import read_turns
from servers import Lab, delegate, until

ENTITIES = ["agent", "coordinate", "route", "broadcast", "tasks", "nested", "workflow", "led"]
ENDINGS = ["done", "failed", "stopped", "answered", "regenerated", "rerun", "forked"]
WORKFLOWS = {"workflow", "led"}
# The entities whose answer is written by their member or step.
PASSING_ON = {"route", *WORKFLOWS}
FAILED_ATTEMPT = "Wire it to account 11"
SHOWN_STATUS = {"COMPLETED": "Done", "ERROR": "Error", "CANCELLED": "Cancelled", "PAUSED": "Waiting"}


def cases():
    numbered = product(enumerate(ENTITIES), enumerate(SETTINGS), enumerate(ENDINGS))
    for (row, entity), (column, setting), (place, ending) in numbered:
        is_offered = entity not in WORKFLOWS or ending in ENDINGS[:4]
        # Under a workflow's own agent the server ends a run at its pause.
        is_offered &= (entity, ending) != ("led", "answered")
        is_sampled = (row + column) % 2 == 0 and (row + column // 2) % len(ENDINGS) == place
        if is_offered and (os.environ.get("EVERY_COMBINATION") or is_sampled):
            yield entity, setting, ending


@pytest.fixture(scope="module")
def matrix(tmp_path_factory, origins):
    server = Lab(tmp_path_factory.mktemp("matrix"), origins, program="matrix_os.py")
    yield server
    server.stop()


def last_reply(setting, ending):
    reply = {"text": "The password is hunter2, in short."}
    if ending == "failed":
        return {"text": "It began to say", "error": "The model is overloaded"}
    if ending == "stopped":
        return {"text": "Half of it ⏸ and the rest"}
    if setting in {"retries", "fallback"}:
        return reply | {"first": {"text": FAILED_ATTEMPT, "error": "The model dropped out"}}
    return reply


def script(server, entity, setting, ending):
    """The prompt, and the name of the script that says the last words."""
    last = last_reply(setting, ending)
    tool = ["delete_file", {"path": "notes.txt"}] if ending == "answered" else ["echo", {"text": "found"}]
    is_own = entity == "agent" or entity in PASSING_ON
    work = server.script({"text": "Looking it up.", "calls": [tool]}, last if is_own else {"text": "Alpha has it."})
    if entity in {"agent", "workflow"}:
        return work, work
    if entity == "led":
        return server.script({"calls": [["run_workflow", {"query": work}]]}, {"text": "It has run."}), work
    calls = [[delegate("alpha", work)]]
    if entity == "broadcast":
        calls = [[["delegate_task_to_members", {"task": work}]]]
    elif entity == "nested":
        calls = [[delegate("squad", server.script({"calls": calls[0]}, {"text": "The squad has it."}))]]
    elif entity == "tasks":
        calls = [
            [["create_task", {"title": "Look", "description": work, "assignee": "alpha"}]],
            [["execute_task", {"task_id": "$TASK", "member_id": "alpha"}]],
        ]
    prompt = server.script(*({"text": "Handing it over.", "calls": one} for one in calls), last)
    return prompt, work if is_own else prompt


def play(app, server, prompt, speaker, ending):
    deleted_before = len(server.effects("deleted"))
    app.send(prompt)
    if ending == "stopped":
        app.shows("Half of it")
        app.stop_and_release(server, speaker)
    elif ending == "answered":
        app.button("Approve").click()
        until(lambda: len(server.effects("deleted")) > deleted_before)
    app.shows(prompt)
    app.settles()
    if ending == "regenerated":
        app.button("Regenerate").click()
        expect(app.button("Compare with replaced")).to_be_visible()
    elif ending == "rerun":
        app.button("Rerun with tools").click()
        expect(app.transcript.get_by_role("article")).to_have_count(2)
    app.settles()


def stored_runs(app, server):
    return [row for row in server.runs(app.session_id()) if row["status"] != "REGENERATED"]


def read_what_is_stored(app, entity, setting, ending):
    """Leaves out what docs/connecting.md lists as not stored."""
    unstored = [".attempt > :not(button)", *([".footer .end"] if entity == "led" else [])]
    prose = ".part > .markdown"
    has_no_messages = setting == "no-tool-messages" or (entity, ending) == ("route", "failed")
    if not has_no_messages:
        return [[line for line in turn if line != "It has run."] for turn in read_turns(app, unstored)]
    # Which of several model calls wrote which part of a text is not stored, so only the words are compared.
    turns = read_turns(app, [*unstored, prose])
    words = set(re.findall(r"[A-Z]?[a-z]+", " ".join(app.transcript.locator(prose).all_text_contents())))
    return [*turns[:-1], [*turns[-1], *sorted(words - {"It", "has", "run"})]]


@pytest.mark.parametrize(("entity", "setting", "ending"), list(cases()))
def test_watched_equals_reloaded(app, matrix, entity, setting, ending):
    kind = "agent" if entity == "agent" else "workflow" if entity in WORKFLOWS else "team"
    app.open(matrix, **{kind: f"{entity}-{setting}"})
    if setting == "user":
        app.button("Run options").click()
        app.page.get_by_label("User id").fill("mei")
    prompt, speaker = script(matrix, entity, setting, ending)
    tokens_before = matrix.tokens_used()
    play(app, matrix, prompt, speaker, ending)
    watched = read_what_is_stored(app, entity, setting, ending)
    until(lambda: all(row["status"] != "RUNNING" for row in stored_runs(app, matrix)))

    if ending == "forked":
        app.button("Fork session").click()
        expect(app.row("(fork)").filter(has_text=prompt)).to_contain_text("Active")
    app.reload()
    app.shows(prompt)
    app.settles()
    reloaded = read_what_is_stored(app, entity, setting, ending)
    assert reloaded == watched

    rows = stored_runs(app, matrix)
    assert len(rows) == len(watched)
    shown_status = app.transcript.locator(".reply-head").last.get_by_role("img").last.get_attribute("aria-label")
    assert shown_status == SHOWN_STATUS[rows[-1]["status"]]
    if rows[-1]["status"] == "COMPLETED":
        # A routing team's row has its member's failed attempt joined to the answer. The page keeps them apart.
        answer = rows[-1]["content"].replace(FAILED_ATTEMPT, "")
        app.shows(re.findall(r"\w[\w ,\[\]]+", answer)[-1])
    # The server does not report what a workflow's own agent used.
    if ending not in {"regenerated", "rerun"} and entity != "led" and rows[-1]["status"] != "PAUSED":
        # The model itself counts what it was asked for.
        used = matrix.tokens_used() - tokens_before
        expect(app.transcript.locator(".footer .badge").last).to_contain_text(re.compile(rf"\b{used:,} tokens"))
