"""Nothing that the user has typed or attached is lost."""

from playwright.sync_api import expect

NOTES = {"name": "notes é.txt", "mimeType": "text/plain", "buffer": b"a"}


def attach(app):
    app.page.get_by_label("Files to attach").set_input_files(NOTES)


def test_a_draft_outlasts_another_tab_sending_its_own(new_tab, lab):
    one, two = (new_tab().open(lab, agent="solo") for _ in range(2))
    one.message.fill("Still thinking")
    two.chat(lab.script({"text": "Done"}))
    one.page.reload()
    expect(one.message).to_have_value("Still thinking")


def test_an_attachment_outlasts_a_reload_and_keeps_its_name_and_the_line_ends(app, lab):
    attach(app.open(lab, agent="solo"))
    expect(app.button("Remove notes é.txt")).to_be_visible()
    app.page.reload()
    expect(app.button("Remove notes é.txt")).to_be_visible()
    prompt = lab.script({"text": "Got it"})
    app.send(f"{prompt}\nsecond line")
    app.shows("Got it")
    app.settles()
    assert lab.requests(prompt)[0]["messages"][-1]["text"] == f"{prompt}\nsecond line"
    app.reload()
    app.shows("notes é.txt")


def test_enter_waits_for_a_file_that_is_being_read(app, lab):
    app.page.add_init_script("""
        const read = Blob.prototype.arrayBuffer;
        const allowed = new Promise(allow => window.allowReading = allow);
        File.prototype.arrayBuffer = function () { return allowed.then(() => read.call(this)); };
    """)
    attach(app.open(lab, agent="solo"))
    app.send(lab.script({"text": "Got it"}))
    app.page.evaluate("allowReading()")
    app.shows("Got it")
    expect(app.transcript).to_contain_text("notes é.txt")


def test_what_is_typed_into_a_pause_outlasts_another_chat_and_a_reload(app, lab):
    prompt = app.open(lab, agent="solo").chat(lab.script({"calls": [["transfer", {"account": "A"}]]}))
    app.page.get_by_label("memo").fill("For the rent")
    app.choose("Other")
    app.row(prompt).get_by_role("link").click()
    expect(app.page.get_by_label("memo")).to_have_value("For the rent")
    app.reload()
    expect(app.page.get_by_label("memo")).to_have_value("For the rent")


def test_a_stopped_turn_says_that_the_model_will_not_see_it_and_can_be_quoted(app, lab):
    prompt = app.open(lab, agent="mindful").send(lab.script({"text": "Chapter one ⏸ goes on"}))
    app.shows("Chapter one")
    app.stop_and_release(lab, prompt)
    app.shows("The model will not see this turn")
    app.message.fill("Go on")
    app.button("Quote it in my message").click()
    app.message.press("Enter")
    expect(app.transcript.get_by_role("article")).to_have_count(2)
    app.pumps_until(lambda: len(lab.requests(prompt)) == 2)
    told = lab.requests(prompt)[1]["messages"][-1]["text"]
    assert "Chapter one" in told and told.endswith("Go on")
    lab.release(prompt)
