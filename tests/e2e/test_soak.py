import pytest
from playwright.sync_api import expect
from servers import delegate

pytestmark = pytest.mark.soak

KEEP_MEMORY = """const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (...given) => instantiate(...given).then(made => (window.memory ??= made.instance.exports.memory, made))"""  # noqa: E501
# Real typing fills the browser's undo stack, which keeps nodes of its own.
TYPE = "(field, text) => (field.focus(), field.value = text, field.dispatchEvent(new Event('input', {bubbles: true})))"
# The app reserves more than it uses, so its size would hide a leak.
TOUCHED_BYTES = """() => { const words = new Uint32Array(memory.buffer); let pages = 0;
    for (let at = 0; at < words.length; at += 1024) pages += words.subarray(at, at + 1024).some(Boolean);
    return pages * 4096 }"""


def test_500_runs_and_switches_leave_memory_nodes_and_listeners_flat(app, context, lab):
    app.page.add_init_script(KEEP_MEMORY)
    task = lab.script({"calls": [["echo", {"text": "x" * 20_000}]]}, {"text": "```py\nx = 1\n```\n\n" * 5})
    prompt = lab.script({"reasoning": "Hm", "calls": [delegate("alpha", task)]}, {"text": "**Done** $x$"})
    # By CSS, since a search by role keeps every node that it has seen.
    page, browser, samples = app.open(lab, team="crew").page, context.new_cdp_session(app.page), []
    for session in range(1, 101):
        for run in range(5):
            page.locator("#message").evaluate(TYPE, f"{prompt} {run}")
            page.keyboard.press("Enter")
            expect(page.locator(".turn", has_text=f"{prompt} {run}").locator(".footer")).to_be_visible()
            expect(page.locator(".send")).to_have_text("Send")
            page.locator(".new-chat").click()
            expect(page.locator(".turn")).to_have_count(0)
            page.locator(".session > a").first.click()
            expect(page.locator(".turn").last).to_be_visible()
        page.locator(".new-chat").click()
        if session % 25 == 0:
            page.locator("[aria-label='Refresh sessions']").click()
            expect(page.locator(".session")).to_have_count(25)
            for _ in range(3):
                browser.send("HeapProfiler.collectGarbage")
            counts = browser.send("Memory.getDOMCounters")
            heap, wasm = browser.send("Runtime.getHeapUsage")["usedSize"], page.evaluate(TOUCHED_BYTES)
            samples.append((counts["nodes"], counts["jsEventListeners"], heap >> 10, wasm >> 10))
            print(session * 5, "runs: nodes, listeners, heap kB, WebAssembly kB", samples[-1])
    assert all(last <= early * 1.2 for early, last in zip(samples[1], samples[-1], strict=True)), samples
