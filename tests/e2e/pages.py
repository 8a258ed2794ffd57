"""Using the Agents and MCP pages."""

import re

from playwright.sync_api import expect


def go(app, page):
    app.page.get_by_role("navigation", name="Pages").get_by_role("link", name=page).click()


def listing(app, name):
    return app.page.get_by_role("article", name=name, exact=True)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def fill(app, **fields):
    form = app.dialog().last
    for label, text in fields.items():
        form.get_by_label(label.replace("_", " "), exact=True).fill(text)
    return form


def save(app, dialogs_left=0):
    press(app.dialog().last, "Save")
    expect(app.dialog()).to_have_count(dialogs_left)


def store(app, kind, name, *picks):
    go(app, "Agents")
    app.button(f"New {kind}").click()
    form = fill(app, Name=name)
    for pick in picks:
        form.get_by_role("checkbox", name=re.compile(f"^{pick}")).check()
    save(app)
    listing(app, name).get_by_role("link", name="Start chat").click()


def details(app, name):
    go(app, "Agents")
    press(listing(app, name), "Details")
    return app.dialog(name).first


def result_of(app, server, tool, **arguments):
    """Has the chat's agent call a tool. Returns what the model was then told."""
    prompt = app.chat(server.calling(tool, **arguments))
    app.pumps_until(lambda: len(server.requests(prompt)) == 2)
    app.settles()
    return server.requests(prompt)[-1]["messages"][-1]["text"]
