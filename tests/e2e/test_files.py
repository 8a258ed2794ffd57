"""Files that go to a run, and those that come from it."""

import json
import re
import uuid

from playwright.sync_api import expect

GIVE_FILE = """(target, [type, name]) => {
  const data = new DataTransfer();
  data.items.add(new File(['text'], name));
  const Event = type === 'drop' ? DragEvent : ClipboardEvent;
  target.dispatchEvent(new Event(type, {dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true}));
}"""


def file(name, mime, content):
    return {"name": name, "mimeType": mime, "buffer": content}


def test_files_are_attached_by_button_drop_and_paste_and_bad_ones_are_named(app, lab, tmp_path):
    tag = uuid.uuid4().hex
    prompt = lab.script({"calls": [["context", {}]]}, {"text": "Got them"})
    app.open(lab, agent="solo").message.fill(prompt)
    with app.page.expect_file_chooser() as chooser:
        app.button("Attach files").click()
    chooser.value.set_files(
        [file(f"{tag}.ts", "video/mp2t", b"let a = 1"), file("tool.exe", "application/x-msdownload", b"MZ\0")]
    )
    expect(app.page.get_by_role("alert")).to_contain_text("tool.exe is of a type")
    (huge := tmp_path / "huge.txt").write_bytes(b"a" * (26 << 20))
    app.page.get_by_label("Files to attach").set_input_files(huge)
    expect(app.page.get_by_role("alert")).to_contain_text("huge.txt is larger than 25 MB")
    app.transcript.evaluate(GIVE_FILE, ["drop", "dropped.rs"])
    app.message.evaluate(GIVE_FILE, ["paste", "pasted.md"])
    app.button("Remove pasted.md").click()
    expect(app.message).to_have_value(prompt)
    app.chat(prompt)
    assert f"['{tag}.ts text/plain', 'dropped.rs text/plain']" in lab.effects(tag)[0]
    app.reload()
    expect(app.button("Download dropped.rs")).to_be_visible()


def test_media_from_a_tool_shows_and_downloads_live_and_from_history(app, lab):
    app.open(lab, agent="solo").chat(lab.script({"calls": [["create", {}]]}, {"text": "Made"}))
    for _ in ("live", "stored"):
        expect(app.transcript.get_by_role("img", name="image.png")).to_have_js_property("naturalWidth", 1)
        expect(app.transcript.get_by_role("button", name="Load from other.example")).to_be_visible()
        with app.page.expect_download() as download:
            app.transcript.get_by_role("button", name="Download data.csv").click()
        assert download.value.path().read_text() == "x,y\n1,2\n"
        app.reload()


def test_downloads_are_what_their_names_say(app, lab):
    app.open(lab, agent="solo").chat(lab.script({"calls": [["odd_files", {}]]}, {"text": "Made"}))

    def download(name):
        with app.page.expect_download() as started:
            app.page.get_by_role("button", name=re.compile(f"^Download {name}")).first.click()
        return started.value

    for _ in ("live", "stored"):
        assert download("names.csv").path().read_bytes() == "name\ncafé\n".encode("cp1252")
        assert download("image").suggested_filename.endswith(".png")
        app.tab("Results")
        result = download("odd_files")
        assert result.suggested_filename.endswith(".json")
        assert json.loads(result.path().read_text()) == {"ok": True, "missing": None}
        app.reload()
