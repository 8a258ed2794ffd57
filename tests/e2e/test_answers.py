"""What an answer shows, and how it says that its work went."""

import re
import time

from playwright.sync_api import expect
from servers import Lab


def test_maths_footnotes_tasks_and_alerts_render_and_maths_loads_on_demand(app, lab):
    requests = []
    app.page.on("request", lambda request: requests.append(request.url))
    app.open(lab, agent="solo").chat(
        lab.script({"text": "It costs $5, or $10.[^1]\n\n- [x] Paid\n\n> [!TIP]\n> Wait\n\n[^1]: Net"})
    )
    expect(app.transcript.get_by_role("checkbox", name="Done")).to_be_checked()
    app.shows(re.compile(r"\$5, or \$10\.1.*TipWait.*1Net", re.S))
    assert not [url for url in requests if "temml" in url]
    app.chat(
        lab.script({"text": r"\(x^2\) and $$\frac{\color{red}a}{b}$$ but $\nonsense{$ $\href{javascript:a}{b}$ $\bad$"})
    )
    expect(app.transcript.locator("math msup, math mfrac")).to_have_count(2)
    app.shows(r"\bad")
    expect(app.transcript.locator("[href]")).to_have_count(0)


def test_an_approval_shows_all_and_spells_out_what_would_hide(app, lab):
    path = "safe\u202etxt.exe\u200b\u3164" + "x" * 3000 + "END"
    app.open(lab, agent="solo").chat(lab.script({"calls": [["delete_file", {"path": path}]]}))
    form = app.page.get_by_role("form", name="Input needed")
    expect(form).to_contain_text("safe⟨U+202E⟩txt.exe⟨U+200B⟩⟨U+3164⟩" + "x" * 3000 + "END")


def test_a_message_and_small_results_are_shown_as_what_they_are(app, lab):
    calls = [["echo", {"text": text}] for text in ("", "0", "false", "null")]
    typed = f"  # *{lab.script({'calls': calls}, {'text': 'End'})}*"
    app.open(lab, agent="solo").chat(typed)
    assert app.transcript.locator(".bubble").inner_text() == typed
    for at, shown in enumerate(("Empty text", "0", "false", "null")):
        card = app.card("Tool echo").nth(at)
        card.get_by_role("button").first.click()
        expect(card.locator(".tool-section > .fold-body").last).to_have_text(shown)


def test_long_blocks_keep_their_order_and_can_be_found(app, lab):
    table = "|n|\n|-|\n" + "".join(f"|row-{n}|\n" for n in range(260))
    text = f"{table}\n" + "".join(f"1. item-{n}\n" for n in range(260))
    app.open(lab, agent="solo").chat(lab.script({"text": text, "seconds_per_word": 0}))
    for _ in ("live", "stored"):
        app.shows("item-259")
        assert app.transcript.locator("td, li").all_text_contents() == re.findall(r"\w+-\d+", text)
        assert app.transcript.locator("li[value]").evaluate_all("all => all.map(li => li.value)") == [
            101,
            151,
            201,
            251,
        ]
        app.page.keyboard.press("Control+f")
        app.page.keyboard.type("row-170")
        expect(app.transcript.get_by_text("row-170", exact=True).first).to_be_in_viewport()
        app.reload()


def test_what_a_post_hook_redacts_is_replaced(app, lab):
    app.open(lab, agent="censor").chat(lab.script({"text": "The password is hunter2, I think"}))
    for _ in ("live", "stored"):
        app.shows("The password is [redacted], I think")
        expect(app.page.get_by_role("main")).not_to_contain_text("hunter2")
        app.reload()


def test_an_error_that_a_tool_returns_gets_no_tick(app, lab):
    calls = [["echo", {"text": '{"error": "Division by zero"}'}]]
    app.open(lab, agent="solo").chat(lab.script({"calls": calls}, {"text": "End"}))
    expect(app.card("Tool echo").get_by_role("img", name="Reported an error")).to_be_visible()


def test_a_failed_attempt_is_no_part_of_the_answer(app, origins, tmp_path):
    lab = Lab(tmp_path, origins, program="matrix_os.py")
    try:
        failing = {"text": "Wire it to account 11", "error": "Dropped out"}
        app.open(lab, agent="agent-fallback").chat(lab.script({"text": "Do not wire the money.", "first": failing}))
        expect(app.transcript.locator(".markdown")).to_have_text("Do not wire the money.")
        expect(app.transcript.locator(".badge")).to_contain_text("backup")
        app.button("Failed attempt").click()
        app.shows("Wire it to account 11")
    finally:
        lab.stop()


def test_a_wrong_clock_does_not_lengthen_a_run(app, lab):
    app.page.clock.install(time=time.time() + 600)
    prompt = app.open(lab, agent="solo").send(lab.script({"text": "Begun ⏸ ended", "calls": [["stamp", {}]]}, {}))
    app.shows("Begun")
    app.reload()
    app.shows("Begun")
    lab.release(prompt)
    app.button("Approve").click()
    expect(app.transcript.locator(".badge")).to_have_text(re.compile(r"^(<1|[\d.]+) m?s ·"))


def test_a_member_whose_task_is_blocked_is_not_called_done(app, lab):
    first = ["create_task", {"title": "First", "assignee": "alpha"}]
    second = ["create_task", {"title": "Second", "assignee": "beta", "depends_on": ["$TASK"]}]
    too_early = ["execute_task", {"task_id": "$LAST_TASK", "member_id": "beta"}]
    done = ["mark_all_complete", {"summary": "Given up"}]
    app.open(lab, team="board").chat(lab.script(*({"calls": [call]} for call in (first, second, too_early, done)), {}))
    for _ in ("live", "stored"):
        expect(app.card("Beta")).to_contain_text(re.compile("Error.*blocked", re.S))
        app.reload()
