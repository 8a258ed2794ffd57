"""Remakes the pictures in docs/, and the bundled recording, from the demo."""

import tempfile

from conftest import App
from playwright.sync_api import sync_playwright
from servers import BROWSER, ROOT, Runlane


def main(site, browser):
    for scheme in ("light", "dark"):
        page = browser.new_page(viewport={"width": 1440, "height": 900}, color_scheme=scheme, reduced_motion="reduce")
        app = App(page, site.origin).open(team="release-crew")
        app.chat("Is 2.4 ready to ship?")
        app.transcript.evaluate("transcript => transcript.scrollTo(0, 0)")
        page.screenshot(path=ROOT / f"docs/workbench-{scheme}.png")
    app.export().save_as(ROOT / "static/demo.runlane.json")


with tempfile.TemporaryDirectory() as data, sync_playwright() as playwright:
    demo = Runlane("--demo", "--data", data)
    try:
        main(demo, playwright.chromium.launch(**BROWSER))
    finally:
        demo.stop()
