"""Many runs at once, and runs that outlive their page, their connection or their server."""

import re

from playwright.sync_api import expect
from proxy import Proxy
from servers import Lab, delegate, until

HIDE = """hidden => {
  Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
  window.requestAnimationFrame = () => 0;
  document.dispatchEvent(new Event('visibilitychange'));
}"""
GUARD_FIRES = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"


def counting(start, end):
    return "".join(f"{number} " for number in range(start, end))


def answer(app):
    return app.transcript.locator(".markdown").last


def start_many(app, lab, count):
    prompts = [lab.script({"text": f"Start-{number} ⏸ end-{number}"}) for number in range(count)]
    for prompt in prompts:
        app.button("New chat").click()
        expect(app.transcript.get_by_role("article")).to_have_count(0)
        app.send(prompt)
        expect(app.row(prompt)).to_contain_text("Live")
        app.shows(re.compile("Start-|Queued"))
    return prompts


def test_eight_chats_run_at_once_and_stop_and_the_list_still_answer(app, lab):
    prompts = start_many(app.open(lab, agent="solo"), lab, 8)
    expect(app.page).to_have_title("(8 live) Runlane")
    expect(app.page.get_by_text("8 live chats. Safe to reload.")).to_be_visible()
    assert not app.page.evaluate(GUARD_FIRES)
    lab.add_session("Made meanwhile")
    app.button("Refresh sessions").click()
    expect(app.row("Made meanwhile")).to_be_visible()
    with app.page.expect_response(re.compile("/cancel")):
        app.button("Stop").click()
    # The first was detached to make room, and is seen to end while the others still hold every stream.
    lab.release(prompts[0])
    expect(app.row(prompts[0])).to_contain_text("New response")
    for prompt in prompts[1:]:
        lab.release(prompt)
    app.shows(re.compile("Start-7.*Stopped", re.S))
    expect(app.page).to_have_title("(7 new response) Runlane")
    expect(app.page.get_by_text("live chat")).to_have_count(0)
    for number, prompt in enumerate(prompts[:7]):
        app.row(prompt).get_by_role("link").click()
        expect(answer(app)).to_have_text(f"Start-{number} end-{number}")
    expect(app.page).to_have_title("Runlane")


def test_agno_2_queues_a_fifth_run_and_warns_of_a_reload(app, lab2):
    prompts = start_many(app.open(lab2, agent="solo"), lab2, 5)
    app.shows("Queued")
    expect(app.page.get_by_text("A reload interrupts 5 of them")).to_be_visible()
    assert app.page.evaluate(GUARD_FIRES)
    for prompt in prompts:
        lab2.release(prompt)
    app.shows("Start-4 end-4")
    expect(app.page).to_have_title("(4 new response) Runlane")
    assert not app.page.evaluate(GUARD_FIRES)


def test_marks_follow_the_state_and_survive_a_reload_a_filter_and_collapsing(app, lab):
    asking = app.open(lab, agent="solo").chat(lab.script({"calls": [["delete_file", {"path": "a"}]]}))
    expect(app.row(asking)).not_to_contain_text("Input needed")
    app.choose("Other")
    slow = app.send(lab.script({"text": "Begun ⏸ finished"}))
    app.shows("Begun")
    app.choose("Crew")
    app.page.reload()
    app.page.get_by_label("Filter sessions").fill("matches nothing")
    expect(app.row(asking)).to_contain_text("Input needed")
    expect(app.row(slow)).to_contain_text("Live")
    lab.release(slow)
    expect(app.page.get_by_role("link", name="Chat Input needed: 1 New response: 1")).to_be_visible()
    app.button("Sidebar").click()
    app.page.reload()
    app.page.get_by_role("link", name=f"New response: {slow}").click()
    app.shows("Begun finished")
    expect(app.page).to_have_title("(1 input needed) Runlane")


def test_a_hidden_tab_keeps_up_and_notifies_if_asked(context, app, lab):
    context.grant_permissions(["notifications"])
    app.page.add_init_script(
        "window.Notification = class { static requestPermission = async () => 'granted';"
        " constructor(title) { window.told = title } }"
    )
    app.open(lab, agent="solo").button("Desktop notifications").click()
    prompt = app.send(lab.script({"text": "Seen ⏸ unseen"}))
    app.shows("Seen")
    app.page.evaluate(HIDE, True)
    lab.release(prompt)
    expect(app.page).to_have_title("(1 new response) Runlane")
    assert app.page.evaluate("told") == "New response"
    app.page.evaluate(HIDE, False)
    expect(answer(app)).to_have_text("Seen unseen")
    expect(app.page).to_have_title("Runlane")


def test_stop_keeps_the_text_also_after_a_reload(app, lab, lab2):
    for server in (lab, lab2):
        prompt = app.open(server, agent="solo").send(
            server.script({"text": f"Kept ⏸ {counting(0, 500)}", "seconds_per_word": 0.02})
        )
        app.shows("Kept")
        with app.page.expect_response(re.compile("/cancel")):
            app.button("Stop").click()
        app.shows("Stopping")
        server.release(prompt)
        app.settles()
        app.reload()
        app.shows(re.compile("Kept.*Stopped", re.S))


def test_a_run_is_stopping_until_the_server_has_stopped_it(app, lab):
    app.page.clock.install()
    app.open(lab, agent="solo").send(lab.script({"calls": [["hold", {"gate": "unconfirmed"}]]}))
    expect(app.card("Tool hold")).to_be_visible()
    app.button("Stop").click()
    app.shows("Stopping")
    app.page.clock.fast_forward(60_000)
    app.reload()
    app.shows("Stopping")
    lab.release("unconfirmed")
    app.shows("Stopped")
    app.settles()


def test_a_reload_or_a_new_tab_in_mid_answer_loses_and_doubles_nothing(new_tab, lab):
    app = new_tab().open(lab, team="crew")
    member = lab.script({"text": f"{counting(0, 20)}⏸ {counting(20, 40)}"})
    prompt = app.send(lab.script({"calls": [delegate("alpha", member)]}, {"text": "Lead ⏸ ends"}))
    app.shows("18 19")
    app.reload()
    expect(app.unfold("Alpha")).to_contain_text(counting(0, 20).strip())
    lab.release(member)
    expect(app.card("Alpha").locator(".markdown")).to_have_text(counting(0, 40))
    app.shows("Lead")
    address = app.page.url
    app.page.close()
    app = new_tab()
    app.page.goto(address)
    expect(app.button("Stop")).to_be_visible()
    lab.release(prompt)
    expect(answer(app)).to_have_text("Lead ends")
    app.settles()


def test_a_cut_connection_resumes(app, lab, proxy):
    prompt = app.open(proxy, agent="solo").send(
        lab.script({"text": f"{counting(0, 20)}⏸ {counting(20, 40)}⏸ {counting(40, 60)}"})
    )
    app.shows("18 19")
    proxy.cut()
    app.shows("Reconnecting")
    lab.release(prompt)
    proxy.mend()
    app.shows("38 39")
    expect(app.transcript).not_to_contain_text("Reconnecting")
    lab.release(prompt)
    app.settles()
    expect(answer(app)).to_have_text(counting(0, 60))


def test_a_gap_is_marked_and_then_filled_from_history(app, lab, proxy):
    words = counting(0, 10_100)
    script = [{"text": f"Start ⏸ {words}", "calls": [["context", {}]], "seconds_per_word": 0}, {"text": "Waits ⏸ ends"}]
    prompt = app.open(proxy, agent="solo").send(lab.script(*script))
    app.shows("Start")
    proxy.cut()
    before = len(lab.effects(""))
    lab.release(prompt)
    until(lambda: len(lab.effects("")) > before)
    proxy.mend()
    app.shows("Some of this run was missed")
    lab.release(prompt)
    app.settles()
    expect(app.transcript.locator(".markdown").first).to_have_text(f"Start {words}")
    expect(app.transcript).not_to_contain_text("was missed")


def test_a_run_whose_server_died_is_interrupted_and_keeps_its_text(app, origins, tmp_path):
    lab = Lab(tmp_path, origins)
    try:
        app.open(lab, agent="solo").send(lab.script({"text": "Written before", "calls": [["hold", {"gate": "never"}]]}))
        expect(app.card("Tool hold")).to_be_visible()
        lab.stop()
        app.shows("Reconnecting")
        lab.start()
        app.shows(re.compile("Written before.*Interrupted", re.S))
        app.settles()
        app.reload()
        app.shows("Interrupted")
        app.button("Retry").click()
        app.shows("No script.")
    finally:
        lab.stop()


def test_on_agno_2_a_cut_connection_keeps_the_text_and_offers_retry(app, lab2):
    proxy = Proxy(lab2.port)
    app.open(proxy, agent="solo").send(lab2.script({"text": "Written before ⏸ never"}))
    app.shows("Written before")
    proxy.stop()
    app.shows(re.compile("Written before.*Interrupted.*Retry", re.S))
    app.settles()


def test_an_agent_without_a_database_runs_in_the_foreground(app, secured):
    app.open(secured, agent="bare").give_token(secured.key)
    prompt = app.send(secured.script({"text": "In front ⏸ and done"}))
    app.shows("In front")
    expect(app.page.get_by_text("A reload interrupts it")).to_be_visible()
    secured.release(prompt)
    app.shows("In front and done")


def test_a_workflow_is_resumed_stopped_and_reopened(app, lab):
    prompt = app.open(lab, workflow="flow").send(
        lab.script({"text": f"Drafting ⏸ {counting(0, 500)}", "seconds_per_word": 0.02})
    )
    expect(app.card("Draft")).to_contain_text(re.compile("Running.*Drafting", re.S))
    app.reload()
    expect(app.card("Drafter")).to_contain_text("Drafting")
    with app.page.expect_response(re.compile("/cancel")):
        app.button("Stop").click()
    lab.release(prompt)
    app.settles()
    app.reload()
    expect(app.card("Draft")).to_contain_text("Cancelled")
    assert not lab.effects(prompt)
