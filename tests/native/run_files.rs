//! Export, import and replay.

use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use runlane::agno::export::Included;
use runlane::agno::frames::{Frame, FrameDecoder};
use runlane::agno::inspect::{model_calls, state_changes};
use runlane::json::{Json, JsonBuf};
use runlane::markdown::{inert, render, to_html};
use runlane::model::views::{align, word_diff};
use runlane::model::{Conversation, EventFilter, EventLog, FileFault, Recorded, Replay, RunFile, Status};

use crate::captures::{Played, V3, entity, read};
use crate::history::finished_runs;

pub fn read_file(text: &str) -> Result<RunFile, FileFault> {
    match pin!(RunFile::read(text, &mut async || {})).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(file) => file,
        Poll::Pending => panic!("nothing waits"),
    }
}

fn watched(version: &str, name: &str) -> RunFile {
    let stream = read(version, &format!("{name}.sse"));
    let mut decoder = FrameDecoder::default();
    let mut log = EventLog::default();
    let mut bytes = stream.as_bytes();
    while let Some(Frame::Event(event, raw)) = decoder.next(&mut bytes) {
        log.add_event(10.0 * log.entries().len() as f64, &event, raw);
    }
    RunFile {
        turns: vec![Recorded { entity: entity(name), log: Rc::new(log.into()), ..Recorded::default() }],
        ..RunFile::default()
    }
}

fn stored(version: &str, name: &str) -> RunFile {
    let mut rows = JsonBuf::parse(&read(version, &format!("{name}.runs.json"))).unwrap().children();
    rows.truncate(if name == "agent-chat" { 1 } else { usize::MAX });
    let rows = rows.into_iter().map(|(_, row)| row).collect();
    RunFile { turns: vec![Recorded { entity: entity(name), rows, ..Recorded::default() }], ..RunFile::default() }
}

/// Plays a file to its end, after jumping about in it.
fn open(text: &str, seed: u64) -> Played {
    let mut replay = Replay::new(Rc::new(read_file(text).unwrap()));
    let mut conversation = Conversation::default();
    let mut random = fastrand::Rng::with_seed(seed);
    for share in [random.f64(), random.f64(), random.f64(), 1.0] {
        if replay.has_passed(share * replay.length()) {
            replay.rewind();
            conversation = Conversation::default();
        }
        replay.play_to(&mut conversation, share * replay.length());
    }
    Played { turn: conversation.turns()[0], conversation }
}

#[test]
fn export_then_import_gives_the_same_conversation_for_every_capture() {
    for (seed, (version, name)) in (0..).zip(crate::captures::all_streams()) {
        let live = Played::live(version, &name).outline();
        assert_eq!(
            open(&watched(version, &name).write(Included::ALL, "").collect::<String>(), seed).outline(),
            live,
            "{version} {name}"
        );
    }
    for (seed, (version, name)) in (0..).zip(finished_runs()) {
        let live = Played::live(version, name).outline();
        assert_eq!(open(&read(version, &format!("{name}.sse")), seed).outline(), live, "{version} {name}");
        for included in [Included::ALL, Included::default()] {
            assert_eq!(
                open(&stored(version, name).write(included, "").collect::<String>(), seed).outline(),
                live,
                "{version} {name}"
            );
        }
    }
}

#[test]
fn system_prompts_and_attachments_are_left_out_unless_included() {
    for file in [watched(V3, "team-nested"), stored(V3, "team-nested")] {
        assert!(file.write(Included::ALL, "").collect::<String>().contains("<your_role>"));
        assert!(
            !file
                .write(Included { attachments: true, system_prompts: false }, "")
                .collect::<String>()
                .contains("<your_role>")
        );
    }
    let mut with_uploads = watched(V3, "agent-upload");
    let played = Played::stored(V3, "agent-upload");
    with_uploads.turns[0].attachments.clone_from(&played.conversation[played.turn].attachments);
    for file in [with_uploads, stored(V3, "agent-upload")] {
        assert!(
            file.write(Included { attachments: true, system_prompts: false }, "").collect::<String>().contains("iVBOR")
        );
        let without = file.write(Included { attachments: false, system_prompts: true }, "").collect::<String>();
        assert!(!without.contains("iVBOR") && !without.contains("notes.txt"));
    }
}

#[test]
fn a_version_1_file_opens_also_when_an_editor_saved_it_again() {
    let text = include_str!("../run-files/version-1.runlane.json");
    let resaved = format!("{:#}", serde_json::from_str::<serde_json::Value>(text).unwrap()).replace('\n', "\r\n");
    for text in [text, &resaved] {
        let mut played = open(text, 0);
        played.check("Operator: Completed\n  says That needs your approval.\n  deploy{\"version\":\"2.4.0\"} -> live\n  says Done.");
        played.turn = played.conversation.turns()[1];
        played.check("operator: Completed\n  says A table.");
        assert_eq!(played.conversation[played.turn].attachments[0].text(), Some("a,b"));
    }
}

#[test]
fn a_cut_stream_opens_as_far_as_it_goes() {
    let stream = read(V3, "team-delegate.sse");
    assert!(!read_file(stream.trim_end()).unwrap().is_cut);
    assert!(!read_file(&stream.replace("Completed\n", "Completed \r\n")).unwrap().is_cut);
    assert_eq!(read_file(&stream.replacen("data: {", "data: ", 2)).unwrap().skipped, 2);
    for cut in (600..stream.len() - 10).step_by(997).map(|at| &stream[..stream.floor_char_boundary(at)]) {
        assert!(read_file(cut).unwrap().is_cut);
        let played = open(cut, 1);
        assert_eq!(played.conversation.root(played.turn).status, Status::Interrupted);
    }
}

#[test]
fn a_file_that_cannot_be_opened_is_told_why() {
    for (text, cause) in [
        (" \n", "Empty"),
        (r#"{"name": "package"}"#, "Foreign"),
        ("data: {\"choices\": []}\n\n", "Foreign"),
        ("%PDF-1.7", "Foreign"),
        (r#"{"format": "runlane-run", "version": 2}"#, "NewerVersion(2)"),
        (r#"{"format": "runlane-run", "version": 1, "turns": [{"#, "Damaged"),
        (r#"{"format": "runlane-run", "version": 1, "turns": 3}"#, "NoRun"),
    ] {
        assert!(format!("{:?}", read_file(text).unwrap_err()).starts_with(cause), "{text}");
    }
    assert_eq!(RunFile::check_size(2e8), Err(FileFault::TooLarge));
}

#[test]
fn stored_rows_play_step_by_step() {
    let mut replay = Replay::new(Rc::new(stored(V3, "team-delegate")));
    let mut conversation = Conversation::default();
    replay.play_to(&mut conversation, replay.length() / 2.0);
    let outline = Played { turn: conversation.turns()[0], conversation }.outline();
    assert!(outline.contains("Researcher <Weather in Oslo>: Running"), "{outline}");
}

#[test]
fn the_log_folds_each_members_deltas_and_finds_words_across_them() {
    let file = watched(V3, "team-both");
    let log = file.turns[0].log.borrow();
    let found = log.filter(&EventFilter {
        kind: "RunContent".into(),
        agent: "Researcher".into(),
        words: "NEEDS A TOOL".into(),
    });
    let [group] = found[..] else { panic!("{found:?}") };
    assert!(log.groups()[group].entries.len() > 1);
}

#[test]
fn the_messages_of_a_nested_member_are_found_inside_its_teams_events() {
    let played = Played::stored(V3, "team-nested");
    let file = stored(V3, "team-nested");
    let deepest = played.conversation.subtree(played.conversation[played.turn].root).pop().unwrap();
    let rows: Vec<_> = file.turns[0].rows.iter().map(JsonBuf::json).collect();
    let calls = model_calls(&rows, &played.conversation[deepest].wire_id);
    let roles: Vec<Vec<_>> =
        calls.iter().map(|call| call.added.iter().map(|one| one.role.as_str()).collect()).collect();
    assert_eq!(roles, [vec!["system", "user"], vec!["tool"]]);
    assert_eq!(calls[0].reply.as_ref().unwrap().calls[0].0, "get_weather");
}

#[test]
fn state_changes_are_added_changed_or_removed_keys() {
    let [before, after] = [r#"{"same": 1, "old": 2, "n": 1}"#, r#"{"same": 1, "n": 2, "new": null}"#]
        .map(|text| Json::parse(text).unwrap());
    let changes: Vec<_> = state_changes(before, after)
        .into_iter()
        .map(|(key, old, new)| format!("{key} {} {}", old.is_some(), new.is_some()))
        .collect();
    assert_eq!(changes, ["n true true", "new false true", "old true false"]);
}

#[test]
fn steps_are_aligned_and_words_are_marked() {
    let [one, both] = ["agent-tools-fail", "agent-tools-parallel"]
        .map(|name| Played::live(V3, name))
        .map(|run| run.conversation.digest(run.turn));
    let more = [one.steps.clone(), both.steps.clone()].concat();
    assert_eq!(align(&both.steps, &more)[..2], [[None, Some(0)], [Some(0), Some(1)]]);
    let marked = word_diff("It is 4 degrees, 你好.", "It is 14 degrees, 你们.")
        .map(|side| side.into_iter().filter(|piece| piece.0).map(|piece| piece.1).collect::<Vec<_>>());
    assert_eq!(marked, [["4", "好"], ["14", "们"]]);
}

#[test]
fn find_reaches_into_members_and_tool_results() {
    let played = Played::live(V3, "team-nested");
    let hits = played.conversation.find(" CELSIUS ");
    assert!(
        hits.iter().any(|hit| played.conversation[hit.part.unwrap()].tool().is_some() && hit.excerpt[1] == "celsius")
    );
    assert!(played.conversation.find(" ").is_empty());
}

#[test]
fn exported_markdown_runs_and_fetches_nothing() {
    assert_eq!(inert("**Bold** `<b>` [a](https://a.example)"), "**Bold** `<b>` [a](https://a.example)");
    assert_eq!(inert("```py\nx = 1"), "```py\nx = 1\n```");
    for source in [
        "<div>\n![x](https://a.example/p)\n\\<script>",
        "[x](javascript:a) <javascript:b>",
        "![x]\n\n[x]: https://a.example",
    ] {
        let text = inert(source);
        for event in pulldown_cmark::Parser::new(&text) {
            let shown = format!("{event:?}");
            assert!(
                !["Html(", "Image {", "Link { link_type: Inline, dest_url: Borrowed(\"java"]
                    .iter()
                    .any(|live| shown.contains(live)),
                "{text}"
            );
        }
        assert!(to_html(&render(&text)).contains('x'));
    }
    let document = Played::live(V3, "team-member-error").conversation.to_markdown();
    assert!(document.starts_with("## You\n\n```\nprompt\n```") && document.contains("RunFailedLabel"), "{document}");
}
