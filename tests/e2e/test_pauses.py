"""Each kind of pause, judged by whether the tool really ran."""

import re
import uuid

import pytest
from conftest import App
from playwright.sync_api import expect
from servers import call, delegate

END = {"text": "The end"}
QUESTIONS = [
    {"question": "Which size?", "header": "Size", "options": [{"label": "Small"}, {"label": "Large"}]},
    {
        "question": "Which extras?",
        "header": "Extras",
        "multi_select": True,
        "options": [{"label": "A1"}, {"label": "B2"}],
    },
]


@pytest.fixture
def tag():
    return uuid.uuid4().hex


def delete(path):
    return ["delete_file", {"path": path}]


def delegating(lab, member, task):
    return lab.script({"calls": [delegate(member, task)]}, {"text": f"{member} is back"})


def form(app):
    return app.transcript.get_by_role("form", name="Input needed")


@pytest.mark.parametrize("server", ["lab", "lab2"])
def test_a_run_pauses_twice_and_the_form_survives_a_reload(app, request, server, tag):
    lab = request.getfixturevalue(server)
    app.open(lab, agent="solo").chat(
        lab.script({"calls": [delete(f"{tag}-a")]}, {"calls": [delete(f"{tag}-b\u202e")]}, END)
    )
    app.reload()
    expect(form(app)).to_contain_text(f"{tag}-a")
    app.button("Approve").dblclick()
    expect(form(app)).to_contain_text(f"{tag}-b⟨U+202E⟩")
    form(app).get_by_label("Note").fill("Keep that one")
    app.button("Reject").click()
    for _ in ("live", "stored"):
        app.shows("The end")
        app.settles()
        expect(app.card("Tool delete_file").first.get_by_role("img", name="Done")).to_be_visible()
        expect(app.card("Tool delete_file").last).to_contain_text("Rejected: Keep that one")
        expect(app.transcript.get_by_role("article")).to_have_count(1)
        app.reload()
    assert lab.effects(tag) == [f"deleted {tag}-a"]


def test_several_calls_make_one_form_and_one_request(app, lab, tag):
    calls = [delete(f"{tag}-a"), delete(f"{tag}-b"), ["send_email", {"subject": tag}], ["read_clipboard", {}]]
    continues = []
    app.page.on("request", lambda request: request.url.endswith("/continue") and continues.append(request))
    app.open(lab, agent="solo").chat(lab.script({"calls": calls}, END))
    form(app).get_by_label("copies").fill("two")
    app.button("Submit").click()
    expect(form(app).get_by_role("alert")).to_have_count(5)
    app.button("Reject").first.click()
    app.button("Approve").last.click()
    form(app).get_by_label("recipient").fill("ops")
    form(app).get_by_label("copies").fill("2")
    form(app).get_by_label("Result").fill("pasted text")
    app.button("Submit").click()
    app.shows("The end")
    expect(app.unfold("Tool read_clipboard")).to_contain_text("pasted text")
    assert sorted(lab.effects(tag)) == [f"deleted {tag}-b", f"sent {tag} to ops x2"]
    assert len(continues) == 1


def test_questions_are_answered_by_keyboard(app, lab):
    app.open(lab, agent="solo").chat(lab.script({"calls": [["ask_user", {"questions": QUESTIONS}]]}, END))
    form(app).get_by_label("Small").focus()
    for key in ["ArrowDown", "Tab", "Space", "Tab", "Space", "Tab", "Tab", "Tab", "Enter"]:
        app.page.keyboard.press(key)
    app.shows("The end")
    app.settles()
    session = re.search("session=(.*)", app.page.url)[1]
    told = next(m["content"] for m in call(f"{lab.url}/sessions/{session}/runs")[0]["messages"] if m["role"] == "tool")
    assert '["Large"]' in told
    assert '["A1", "B2"]' in told


def test_a_recorded_approval_is_resolved(app, lab, tag):
    app.open(lab, agent="solo").chat(lab.script({"calls": [["pay", {"invoice": tag}]]}, END))
    app.button("Approve").click()
    app.shows("The end")
    assert lab.effects(tag) == [f"paid {tag}"]
    assert [one["status"] for one in call(f"{lab.url}/approvals")["data"] if tag in str(one)] == ["approved"]


@pytest.mark.parametrize("server", ["lab", "lab2"])
def test_two_tabs_on_plain_http_run_a_tool_once(new_tab, request, server, origins, tag):
    lab = request.getfixturevalue(server)
    one, two, late = (new_tab(origins[1]) for _ in range(3))
    one.open(lab, agent="solo").chat(lab.script({"calls": [delete(tag)]}, END))
    for other in (two, late):
        other.page.goto(one.page.url)
        expect(other.button("Approve")).to_be_enabled()
    # Only the lock can stop the second tab: the first has read the run, and has not continued it yet.
    held = []
    one.page.route("**/continue", lambda route: held.append(route))
    with one.page.expect_request("**/continue"):
        one.button("Approve").click()
    two.button("Approve").click()
    expect(two.page.get_by_role("alert")).to_contain_text("Another tab is answering")
    held[0].continue_()
    one.shows("The end")
    one.settles()
    late.shows("The end")
    expect(late.transcript.get_by_role("article")).to_have_count(1)
    assert lab.effects(tag) == [f"deleted {tag}"]


def test_a_leader_and_a_nested_member_are_answered(app, lab, tag):
    app.open(lab, team="crew").chat(lab.script({"calls": [delete(f"{tag}-leader")]}, END))
    app.button("Approve").click()
    app.shows("The end")
    member = lab.script({"calls": [delete(f"{tag}-a")]}, {"calls": [["read_clipboard", {}]]}, {"text": "Gamma is done"})
    app.chat(delegating(lab, "squad", delegating(lab, "gamma", member)))
    app.reload()
    expect(form(app)).to_contain_text("Gamma")
    app.button("Approve").click()
    form(app).get_by_label("Result").fill("pasted")
    app.button("Submit").click()
    app.shows("squad is back")
    app.settles()
    for _ in ("live", "stored"):
        app.unfold("Squad")
        expect(app.card("Gamma")).to_contain_text(re.compile("Done.*Gamma is done", re.S))
        app.reload()
    assert lab.effects(tag) == [f"deleted {tag}-leader", f"deleted {tag}-a"]


def test_agno_2_says_that_it_cannot_continue_a_team(app, lab2):
    app.open(lab2, team="crew").chat(lab2.script({"calls": [delete("a")]}))
    app.shows("Agno 2 cannot continue a paused team")
    expect(app.button("Approve")).to_have_count(0)


def test_a_workflow_asks_to_confirm_for_input_for_a_route_and_for_a_review(app, lab, tag):
    app.open(lab, workflow="gates").chat(tag)
    expect(form(app)).to_contain_text("Publish now?")
    app.button("Reject").click()
    form(app).get_by_label("tone").fill("cheerful")
    app.button("Submit").click()
    expect(form(app).get_by_label("long")).to_be_enabled()
    app.reload()
    form(app).get_by_label("long").check()
    app.button("Submit").click()
    expect(form(app).get_by_label("Output")).to_have_value("summary done")
    form(app).get_by_label("Output").fill("edited by hand")
    app.button("Approve").click()
    for _ in ("live", "stored"):
        app.shows(re.compile("Publish now\\? Rejected.*tone: cheerful.*long.*edited by hand.*archive done", re.S))
        app.settles()
        app.reload()
    ran = [effect.split(" ", 1)[1] for effect in lab.effects(tag)]
    assert [effect.split()[0] for effect in ran] == ["announce", "long", "summary", "archive"]
    assert "cheerful" in ran[0]
    assert "edited by hand" in ran[3]


def test_an_agent_in_a_workflow_is_answered(app, lab, tag):
    app.open(lab, workflow="flow").chat(lab.script({"calls": [delete(tag)]}, END))
    app.button("Approve").click()
    app.shows("report done")
    app.settles()
    assert lab.effects(tag) == [f"deleted {tag}"]


@pytest.mark.parametrize("server", ["lab", "lab31"])
def test_a_field_that_the_model_filled_is_taken_as_shown(app, request, server, tag):
    lab = request.getfixturevalue(server)
    transfer = lab.script({"calls": [["transfer", {"account": tag}]]}, END)
    app.open(lab, team="crew").chat(delegating(lab, "alpha", transfer))
    # A team takes no change to it, so none is offered.
    expect(form(app).get_by_label("account")).not_to_be_editable()
    app.open(lab, agent="solo").chat(transfer)
    form(app).get_by_label("account").fill(f"{tag}-corrected")
    form(app).get_by_label("amount").fill("5")
    expect(form(app)).not_to_contain_text("typing.")
    app.button("Submit").click()
    if not form(app).get_by_text("optional").filter(has_text=re.compile("^optional|· optional")).count():
        form(app).get_by_label("Leave it empty").check()
        app.button("Submit").click()
    app.shows("The end")
    assert lab.effects(tag) == [f"transferred 5 to {tag}-corrected with None"]


def test_a_stale_approval_does_not_answer_the_next_question_of_its_step(app, browser, site, lab):
    prompt = app.open(lab, workflow="twice").chat(lab.script({}))
    with browser.new_context() as elsewhere:
        other = App(elsewhere.new_page(), site.origin)
        other.page.goto(app.page.url)
        other.button("Approve").click()
        expect(other.page.get_by_label("Output")).to_have_value("print done")
    app.button("Approve").click()
    expect(app.page.get_by_role("alert")).to_contain_text("answered already")
    expect(app.page.get_by_label("Output")).to_have_value("print done")
    assert not lab.effects(f"{prompt} post")


def test_a_late_history_does_not_bring_an_answered_form_back(app, lab, proxy, tag):
    app.open(proxy, agent="solo").chat(lab.script({"calls": [delete(tag)]}, END))
    late = proxy.spoil(r"GET /sessions/.*/runs", "hold reply")
    app.page.evaluate("window.dispatchEvent(new Event('online'))")
    app.pumps_until(lambda: late.hits)
    app.button("Approve").click()
    app.shows("The end")
    app.settles()
    with app.page.expect_event("requestfinished", lambda request: "/runs?" in request.url):
        late.release()
    app.chat(lab.script({"text": "Next"}))
    expect(form(app)).to_have_count(0)


def test_a_fork_cannot_answer_the_pause_that_it_copied(app, lab, tag):
    app.open(lab, agent="solo").chat(lab.script({"calls": [delete(tag)]}, END))
    app.chat(lab.script({"text": "Meanwhile"}))
    app.button("Fork session").click()
    app.shows("was waiting when the session was forked")
    expect(form(app)).to_have_count(0)
    app.transcript.get_by_role("link", name="The original session").click()
    app.button("Approve").click()
    app.shows("The end")
    assert lab.effects(tag) == [f"deleted {tag}"]


@pytest.mark.parametrize("server", ["lab", "lab31"])
def test_an_approval_after_a_large_result_goes_through(app, request, server, tag):
    lab = request.getfixturevalue(server)
    script = [{"calls": [["long_text", {"characters": 400_000}]]}, {"calls": [delete(tag)]}, END]
    app.open(lab, agent="solo").chat(lab.script(*script))
    app.button("Approve").click()
    app.shows("The end")


@pytest.mark.parametrize(
    "asking", [["transfer", {"account": "A"}], ["ask_user", {"questions": QUESTIONS}], ["read_clipboard", {}]]
)
@pytest.mark.parametrize("in_team", [False, True])
def test_every_question_can_be_declined(app, lab, asking, in_team):
    before = lab.effects("transferred")
    prompt = lab.script({"calls": [asking]}, END)
    if in_team:
        app.open(lab, team="crew").chat(delegating(lab, "alpha", prompt))
    else:
        app.open(lab, agent="solo").chat(prompt)
    app.button("Decline").click()
    app.shows("The end")
    assert lab.effects("transferred") == before


def test_a_workflow_that_paused_on_an_error_says_that_it_cannot_go_on(app, lab):
    app.open(lab, workflow="fragile").chat(lab.script({}))
    for _ in ("live", "stored"):
        app.shows("no way to retry, skip or cancel")
        app.reload()


def test_a_loop_is_done_when_it_is_reviewed_and_its_output_shows(app, lab):
    app.open(lab, workflow="rounds").chat(lab.script({}))
    expect(app.page.get_by_label("Output")).to_have_value("tidy done")
    app.button("Approve").click()
    expect(app.card("post")).to_contain_text("Done")
    for _ in ("live", "stored"):
        app.settles()
        expect(app.card("polish")).to_contain_text("Done")
        expect(app.transcript).not_to_contain_text("Interrupted")
        app.reload()
