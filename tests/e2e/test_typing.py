"""Forms, the keys of the message box, touch screens and the microphone."""

import json
import re

from conftest import App
from playwright.sync_api import expect
from servers import until


def inputs_sent(app, server):
    app.settles()
    return [json.loads(row["run_input"]) for row in until(lambda: server.runs(app.session_id()))]


def test_an_input_schema_is_a_form_on_every_turn(app, gallery):
    form = app.open(gallery, agent="concierge").page.get_by_role("group", name="Input", exact=True)
    expect(form.get_by_label("nights")).to_have_value("2")
    form.get_by_label("nights").fill("20")
    app.button("Send").click()
    mistakes = ["Fill this in.", "Enter 14 or less.", "Choose an answer.", "Fill this in."]
    expect(form.get_by_role("alert")).to_have_text(mistakes)
    expect(form.get_by_label("city")).to_be_focused()

    form.get_by_label("city").press_sequentially("São Paulo")
    form.get_by_label("nights").fill("3")
    form.get_by_label("pace").select_option("brisk")
    for number, sight in enumerate(["Park", "Zoo", "007"], 1):
        app.button("Add to sights").click()
        form.get_by_role("textbox", name=f"sights {number}").fill(sight)
    app.button("Remove sights 2").click()
    form.get_by_role("group", name="lead").get_by_label("name").fill("Ada")
    app.page.reload()
    app.button("JSON").click()
    booking = {"city": "São Paulo", "nights": 3, "pace": "brisk", "sights": ["Park", "007"], "lead": {"name": "Ada"}}
    assert json.loads(form.get_by_label("JSON").input_value()) == booking
    app.button("Form").click()
    form.get_by_label("city").press("Enter")
    app.shows("No script.")
    expect(app.row("São Paulo · 3 · brisk")).to_be_visible()
    assert inputs_sent(app, gallery)[0].items() >= {"city": "São Paulo", "sights": ["Park", "007"]}.items()

    expect(form.get_by_label("city")).to_have_value("")
    app.message.press("ArrowUp")
    expect(form.get_by_label("city")).to_have_value("São Paulo")


def test_a_workflow_and_a_factory_have_forms_too(app, gallery):
    app.open(gallery, workflow="intake").page.get_by_label("name", exact=True).fill("Ada")
    app.button("Send").click()
    app.shows("Register done")
    assert inputs_sent(app, gallery)[0]["name"] == "Ada"

    form = app.open(gallery, agent="maker").page.get_by_role("group", name="Factory input")
    expect(form).to_be_visible()
    app.send(gallery.script({"text": "Made for you."}))
    expect(form.get_by_role("alert")).to_have_text("Fill this in.")
    form.get_by_label("name").fill("Bo")
    app.button("Send").click()
    app.shows("Made for you.")


def test_text_that_is_no_json_is_kept_and_not_sent_to_a_form(app, gallery):
    app.open(gallery, agent="concierge").page.get_by_label("city", exact=True).fill("Oslo")
    app.send("Two nights in Rome")
    expect(app.page.get_by_role("alert").first).to_contain_text("not a JSON object")
    expect(app.message).to_have_value("Two nights in Rome")
    app.button("Use the form instead").click()
    expect(app.message).to_have_value(re.compile('^{"city":"Oslo"'))


def test_a_touch_screen_breaks_lines_and_has_large_targets_with_words(browser, site, gallery):
    with browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True) as phone:
        app = App(phone.new_page(), site.origin).open(gallery, agent="analyst")
        app.send("One")
        expect(app.message).to_have_value("One\n")
        app.button("Send").tap()
        app.shows("No script.")
        app.settles()
        expect(app.button("Results")).to_be_visible()
        expect(app.page.get_by_text("Process (0)")).to_have_count(0)
        for button in app.page.get_by_role("button").filter(visible=True).all():
            box = button.bounding_box()
            assert min(box["width"], box["height"]) >= 44, button.inner_html()
        words = app.button("Regenerate").evaluate("button => getComputedStyle(button, '::after').content")
        assert "Regenerate" in words


def test_the_microphone_records_a_message_as_wav(app, gallery):
    app.page.context.grant_permissions(["microphone"])
    app.open(gallery, agent="narrator").button("Record a voice message").click()
    expect(app.page.locator(".composer")).to_contain_text(re.compile("Recording ?[1-9]"))
    app.button("Stop recording").click()
    expect(app.page.get_by_role("list", name="Attachments")).to_contain_text("message.wav")
    app.button("Send").click()
    app.shows("Good morning")
    assert gallery.effects("heard") == ["heard wav b'RIFF'"]


def test_a_refused_microphone_says_so(app, gallery):
    app.open(gallery, agent="narrator").button("Record a voice message").click()
    expect(app.page.get_by_role("alert")).to_contain_text("The microphone could not be used")
