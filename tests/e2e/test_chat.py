import re

import pytest
from playwright.sync_api import expect
from servers import delegate, until

AT_BOTTOM = "e => e.scrollHeight - e.clientHeight - e.scrollTop < 5"


def paragraphs(count):
    return "".join(f"Paragraph-{number}\n\n" for number in range(count))


@pytest.fixture(params=["lab", "lab2"])
def either_lab(request):
    return request.getfixturevalue(request.param)


def test_parts_come_in_order_and_come_back_after_a_reload(app, either_lab):
    prompt = either_lab.script(
        {"reasoning": "Plan first", "text": "Before the tool", "calls": [["echo", {"text": '{"b": 1.10, "a": 2}'}]]},
        {"calls": [["explode", {"reason": "disk on fire"}]]},
        {"text": "After the **tools**"},
    )
    app.open(either_lab, agent="solo").chat(prompt)
    for _ in ("live", "stored"):
        app.shows(re.compile("Thinking.*Before the tool.*echo.*explode.*disk on fire.*After the tools", re.S))
        app.shows(re.compile(r"first token .* tokens · scripted"))
        expect(app.card("Tool explode").get_by_role("img", name="Failed")).to_be_visible()
        app.transcript.get_by_role("button", name="Thinking").click()
        app.shows("Plan first")
        app.unfold("Tool echo").get_by_role("button", name="Copy result").click()
        assert app.clipboard() == '{"b": 1.10, "a": 2}'
        app.reload()


def test_members_nest_and_stream_at_the_same_time(app, either_lab):
    lab = either_lab
    alpha, gamma = lab.script({"text": "Alpha starts ⏸ and ends"}), lab.script({"text": "Gamma starts ⏸ and ends"})
    squad = lab.script({"calls": [delegate("gamma", gamma)]}, {"text": "Squad agrees"})
    app.open(lab, team="crew").send(
        lab.script({"calls": [delegate("alpha", alpha), delegate("squad", squad)]}, {"text": "All done"})
    )
    app.shows("Team Response")
    expect(app.card("Alpha")).to_contain_text("Alpha starts")
    assert app.are_side_by_side("Alpha", "Squad")
    app.unfold("Squad")
    expect(app.card("Gamma")).to_contain_text(re.compile("Running.*Gamma starts"))
    lab.release(alpha)
    lab.release(gamma)
    app.shows("All done")
    app.settles()
    app.reload()
    app.unfold("Squad")
    expect(app.unfold("Gamma")).to_contain_text(re.compile("Done.*Gamma starts and ends.*tokens", re.S))


def test_route_broadcast_and_tasks_teams(app, lab):
    work = lab.script({"text": "Member's answer"})
    app.open(lab, team="desk").chat(lab.script({"calls": [delegate("beta", work)]}))
    expect(app.transcript.get_by_text("Member's answer")).to_have_count(1)
    app.choose("Choir")
    app.chat(lab.script({"calls": [["delegate_task_to_members", {"task": work}]]}, {"text": "In unison"}))
    expect(app.transcript.get_by_role("group").filter(has_text="Member's answer")).to_have_count(2)
    app.choose("Board")
    create = ["create_task", {"title": work, "assignee": "alpha"}]
    execute = ["execute_task", {"task_id": "$TASK", "member_id": "alpha"}]
    app.chat(
        lab.script(
            {"calls": [create]},
            {"calls": [execute]},
            {"calls": [["mark_all_complete", {"summary": "ok"}]]},
            {"text": "Board is clear"},
        )
    )
    expect(app.card("Alpha")).to_contain_text("Member's answer")
    app.shows("Board is clear")


def test_the_composer_grows_breaks_lines_and_keeps_a_draft_per_session(app, lab):
    app.open(lab, agent="solo")
    one_line = app.message.bounding_box()["height"]
    app.message.press_sequentially("  *one*")
    app.message.press("Shift+Enter")
    app.message.press_sequentially("# two")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        app.message.dispatch_event("keydown", {"key": "Enter", **composing})
    assert app.message.bounding_box()["height"] > one_line
    app.choose("Other")
    expect(app.message).to_have_value("")
    app.choose("Solo")
    app.page.reload()
    expect(app.message).to_have_value("  *one*\n# two")
    app.message.press("Enter")
    app.shows("No script.")
    assert app.transcript.locator(".bubble").inner_text() == "  *one*\n# two"
    expect(app.message).to_have_value("")


def test_waiting_and_progress_show_while_the_composer_stays_typeable(app, lab):
    prompt = lab.script({"text": "⏸", "calls": [["hold", {"gate": "progress"}]]}, {"text": "Finished"})
    app.open(lab, agent="solo").send(prompt)
    expect(app.transcript.get_by_role("img", name="Typing")).to_be_visible()
    app.message.fill("next")
    app.message.press("Enter")
    lab.release(prompt)
    expect(app.card("Tool hold").get_by_role("progressbar")).to_have_attribute("value", "50")
    expect(app.card("Tool hold")).to_have_attribute("aria-busy", "true")
    lab.release("progress")
    app.shows("Finished")
    app.settles()
    expect(app.message).to_have_value("next")
    expect(app.transcript.get_by_role("article")).to_have_count(1)


def test_code_is_highlighted_while_it_streams_and_can_be_copied(app, lab):
    prompt = lab.script({"text": "```\ndef add(a, b):\n    return a + b\n⏸ print(add(1, 2))\n```\nDone"})
    app.open(lab, agent="solo").send(prompt)
    expect(app.transcript.locator(".hljs-keyword").first).to_have_text("def")
    lab.release(prompt)
    app.settles()
    app.button("Copy").click()
    assert app.clipboard() == "def add(a, b):\n    return a + b\nprint(add(1, 2))"


def test_hostile_and_huge_text_stays_in_its_place(app, lab):
    table = "|" + " column |" * 40 + "\n" + "|---" * 40 + "|\n"
    text = (
        f"<img src=x onerror=alert(1)>\n\n![](https://other.example/p?q=secret)\n\n{'w' * 5000}\n\n{table}\nשלום `code`"
    )
    app.open(lab, agent="solo").chat(lab.script({"text": text}))
    app.shows("<img src=x onerror=alert(1)>")
    expect(app.button("Load image from other.example")).to_be_visible()
    expect(app.transcript.get_by_text("שלום")).to_have_css("direction", "rtl")
    assert app.transcript.evaluate("e => e.scrollWidth <= e.clientWidth")


def test_following_ends_on_scrolling_up_and_a_selection_holds(app, lab):
    prompt = lab.script(
        {"text": f"{paragraphs(60)}Halfway ⏸ on\n\n{paragraphs(30)}Further ⏸ \n\n{paragraphs(30)}The-end"}
    )
    app.open(lab, agent="solo").send(prompt)
    expect(app.transcript.get_by_text("Halfway")).to_be_in_viewport()
    app.transcript.get_by_text("Halfway").dblclick(position={"x": 10, "y": 10})
    app.transcript.evaluate("e => e.scrollBy(0, -300)")
    expect(app.button("Jump to latest")).to_be_visible()
    top = app.transcript.evaluate("e => e.scrollTop")
    lab.release(prompt)
    app.shows("Further")
    assert app.transcript.evaluate("e => e.scrollTop") == top
    assert app.page.evaluate("getSelection().toString()") == "Halfway"
    app.button("Jump to latest").click()
    lab.release(prompt)
    expect(app.transcript.get_by_text("The-end")).to_be_in_viewport()
    until(lambda: app.transcript.evaluate(AT_BOTTOM))
    assert app.page.evaluate("document.scrollingElement.scrollHeight <= innerHeight")


def test_earlier_turns_load_without_moving_what_is_read(app, lab):
    app.open(lab, agent="solo")
    prompts = [app.chat(lab.script({"text": paragraphs(12), "seconds_per_word": 0})) for _ in range(6)]
    app.reload()
    expect(app.transcript.get_by_role("article")).to_have_count(2)
    read = app.transcript.get_by_text(prompts[4])
    before = read.evaluate("e => (e.closest('section').scrollTop = 0, e.getBoundingClientRect().top)")
    expect(app.transcript.get_by_role("article")).to_have_count(6)
    until(lambda: abs(read.bounding_box()["y"] - before) < 2, 5)


def test_an_error_is_under_its_text_also_after_a_reload(app, either_lab):
    app.open(either_lab, agent="solo").chat(
        either_lab.script({"text": "It starts well", "error": "The provider broke"})
    )
    app.shows(re.compile("It starts well.*The provider broke", re.S))
    app.reload()
    app.shows(re.compile("It starts well.*The provider broke", re.S))
    app.button("Retry").click()
    expect(app.transcript.get_by_role("alert")).to_have_count(2)


def test_a_message_that_was_not_sent_is_back_in_the_composer(app, proxy):
    app.open(proxy, agent="solo")
    app.page.get_by_label("Files to attach").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"}
    )
    expect(app.button("Remove a.txt")).to_be_visible()
    proxy.cut()
    app.send("Do not lose me")
    expect(app.page.get_by_role("main")).to_contain_text("is not known")
    expect(app.status).to_contain_text("Not answering")
    proxy.mend()
    expect(app.page.get_by_role("main").get_by_role("alert")).to_contain_text("Not sent")
    expect(app.status).to_contain_text("Connected")
    expect(app.message).to_have_value("Do not lose me")
    expect(app.button("Remove a.txt")).to_be_visible()
    expect(app.transcript.get_by_role("article")).to_have_count(0)


def test_a_phone_has_the_sessions_in_a_drawer(app, lab):
    app.page.set_viewport_size({"width": 320, "height": 640})
    prompt = app.open(lab, agent="solo").chat(lab.script({"calls": [["echo", {"text": "x" * 400}]]}, {"text": "Small"}))
    app.unfold("Tool echo")
    assert app.page.evaluate(
        "[...document.querySelectorAll('header *, main *')].every(e => e.getBoundingClientRect().right <= 320)"
    )
    expect(app.sessions).to_be_hidden()
    app.button("Menu").click()
    expect(app.row(prompt)).to_be_in_viewport()
    app.page.keyboard.press("Escape")
    expect(app.sessions).to_be_hidden()
