//! Streams, recorded and made up, folded into a conversation.

use runlane::agno::event::Event;
use runlane::agno::frames::{Frame, FrameDecoder};
use runlane::model::{Change, Status};

use crate::captures::{Played, V2, V3, decode, read};
use crate::history::finished_runs;

pub fn made_up(events: &[(&str, &str)]) -> Vec<Event> {
    decode(&events.iter().map(|(name, data)| format!("event: {name}\ndata: {data}\n\n")).collect::<String>(), 9)
}

#[test]
fn where_the_network_cuts_makes_no_difference() {
    for (version, name) in finished_runs() {
        let stream = read(version, &format!("{name}.sse"));
        let whole = Played::live(version, name).outline();
        for seed in 0..4 {
            assert_eq!(Played::new(name).then(decode(&stream, seed * 3)).outline(), whole, "{version} {name} {seed}");
        }
    }
}

#[test]
fn characters_survive_cuts_crlf_and_comments() {
    let stream = ": keepalive\r\n\r\nevent: RunContent\r\n: note\r\ndata: {\"content\": \"é 你 👩‍💻\"}\r\n\r\n";
    Played::new("agent").then(decode(stream, 0)).check("unknown: Interrupted\n  says é 你 👩‍💻");
}

#[test]
fn deltas_are_appended_and_the_final_text_is_not() {
    let delta = |text| ("RunContent", text);
    let ha = delta(r#"{"content": "ha"}"#);
    let one = delta(r#"{"content": "1"}"#);
    let events =
        [ha, ha, ha, one, one, delta(r#"{"content": "."}"#), one, ("RunCompleted", r#"{"content": "hahaha11.1"}"#)];
    Played::new("agent").then(made_up(&events)).check("unknown: Completed\n  says hahaha11.1");
}

#[test]
fn members_nest_and_keep_the_order_of_their_parts() {
    for version in [V3, V2] {
        Played::live(version, "team-nested").check(
            r#"
            Team Nested: Completed
              thinks This needs a tool.
              says Let me check.
              Team Delegate <Weather in Oslo>: Completed
                thinks This needs a tool.
                says Let me check.
                Researcher <Weather in Oslo>: Completed
                  thinks This needs a tool.
                  says Let me check.
                  get_weather{"city":"Oslo"} -> {"city":"Oslo","celsius":4,"sky":"clear"}
                  thinks I have what I need.
                  says Result: {"city": "Oslo", "celsius": 4, "sky": "clear"}
                thinks I have what I need.
                says Result: Let me check. Result: {"city": "Oslo", "celsius": 4, "sky":
              thinks I have what I need.
              says Result: Let me check. Let me check. Result: {"city": "Oslo", "celsiu"#,
        );
    }
}

#[test]
fn members_share_a_lane_only_when_they_run_at_the_same_time() {
    for (name, side_by_side) in [("team-both", 2), ("team-broadcast", 2), ("team-tasks", 0)] {
        let outline = Played::live(V3, name).outline();
        assert_eq!(outline.lines().filter(|line| line.starts_with("  | ")).count(), side_by_side, "{outline}");
        assert!(outline.contains("Researcher <") && outline.contains("Writer <") && !outline.contains("delegate_task"));
    }
}

#[test]
fn a_routed_answer_belongs_to_the_team_and_to_its_member() {
    let outline = Played::live(V3, "team-route").outline();
    assert_eq!(outline.matches(r#"Result: {"city": "Oslo""#).count(), 2, "{outline}");
}

#[test]
fn failures_show_where_they_happened() {
    for (name, line) in [
        ("agent-error-midstream", "Flaky: Failed(\"The scripted model broke down\")\n  says This answer starts well"),
        ("agent-tools-fail", "explode{} failed disk is on fire"),
        ("agent-mcp", "reserve_part{\"sku\":\"B-6\"} failed Error from MCP tool"),
        ("team-member-error", "  Flaky <go>: Failed(\"The scripted model broke down\")"),
        ("workflow-fail", "  break: Failed(\"step broke\")\n  report: Completed"),
        ("agent-cancel", "Slow: Cancelled\n  says tick0 tick1 tick2 tick3"),
    ] {
        let outline = Played::live(V3, name).outline();
        assert!(outline.contains(line), "{outline}");
    }
}

#[test]
fn structured_output_progress_and_media_have_parts_of_their_own() {
    for (name, line) in [
        ("agent-structured", r#"gives {"city":"Oslo","days":2,"stops":["Opera","Fjord"]}"#),
        ("agent-tools-custom", r#"report_progress{}{"percent":50} ->"#),
        ("agent-tools-media", "shows data.csv\n  shows data.json\n  shows image.png\n  thinks"),
    ] {
        let outline = Played::live(V3, name).outline();
        assert_eq!(outline.matches(line).count(), 1, "{outline}");
    }
}

#[test]
fn media_that_only_a_member_has_shows_with_the_answer() {
    let member = r#"{"run_id": "m", "parent_run_id": "t", "agent_id": "a", "images": [{"id": "i", "format": "png", "content": "AA=="}]}"#;
    let team = r#"{"run_id": "t", "team_id": "t"}"#;
    let events = made_up(&[("TeamRunStarted", team), ("RunCompleted", member), ("TeamRunCompleted", team)]);
    Played::new("team").then(events).check("t: Completed\n  a: Completed\n    shows image.png\n  shows image.png");
}

#[test]
fn a_workflow_is_a_tree_of_steps() {
    let outline = Played::live(V3, "workflow-pipeline").outline();
    let runs: Vec<_> = outline.lines().filter_map(|line| line.strip_suffix(": Completed")).collect();
    let expected = "Wf Pipeline,  research,    Researcher,  fan-out,    | draft,        Writer,    | count,  \
        polish <OutOfRounds(2)>,    Iteration(1),      revise,    Iteration(2),      revise,  check <ConditionMet>,    verify,  \
        route <Chose(\"long\")>,    long,  finish,    sign-off,      Team Delegate,        Researcher <long done>";
    assert_eq!(runs.join(","), expected);
}

#[test]
fn a_stream_that_closes_during_a_tool_is_no_success() {
    let events = made_up(&[("ToolCallStarted", r#"{"tool": {"tool_name": "wait", "tool_args": {}}}"#)]);
    Played::new("agent").then(events).check("unknown: Interrupted\n  wait{} Interrupted");
}

#[test]
fn events_dropped_repeated_or_shuffled_leave_nothing_running() {
    for (seed, (version, name)) in (0..).zip(finished_runs()) {
        let events = decode(&read(version, &format!("{name}.sse")), 9);
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..20 {
            let near = |at: usize| (at + random.usize(0..8)).saturating_sub(4).min(events.len() - 1);
            let played = Played::new(name).then((0..events.len()).map(near).map(|at| events[at].clone()).collect());
            let outline = played.outline();
            assert!(!outline.contains(" Running\n") && !outline.contains(" Queued\n"), "{name}: {outline}");
        }
    }
}

#[test]
fn a_token_changes_one_part_and_nothing_else() {
    let mut played = Played::new("agent");
    for event in made_up(&[("RunContent", r#"{"run_id": "r", "agent_id": "a", "agent_name": "A", "content": "x"}"#); 2])
    {
        played.conversation.take_changes();
        played.conversation.apply(played.turn, event, 0.0);
    }
    let root = played.conversation.root(played.turn);
    assert_eq!(root.status, Status::Running);
    let part = root.parts[0];
    assert_eq!(Vec::from_iter(played.conversation.take_changes()), [Change::Part(part)]);
}

#[test]
fn memory_updates_and_followups_show() {
    let played = Played::new("agent").then(made_up(&[
        ("MemoryUpdateStarted", "{}"),
        ("MemoryUpdateCompleted", r#"{"memories": [{"memory": "tea"}]}"#),
        ("FollowupsCompleted", r#"{"followups": ["Which tea?"]}"#),
        ("RunCompleted", "{}"),
    ]));
    played.check("unknown: Completed\n  UpdateMemory{} -> [{\"memory\":\"tea\"}]");
    assert_eq!(played.conversation.root(played.turn).followups, ["Which tea?"]);
}

#[test]
fn events_after_a_large_one_hold_no_more_memory_than_their_text() {
    let event = |text: &str| format!("event: RunContent\r\ndata: {{\"content\": \"{text}\"}}\r\n\r\n");
    let stream = event(&"x".repeat(1_000_000)) + &event("y").repeat(100);
    let mut decoder = FrameDecoder::default();
    let mut bytes = stream.as_bytes();
    let mut held = Vec::new();
    while let Some(Frame::Event(_, raw)) = decoder.next(&mut bytes) {
        held.push(raw.data.capacity());
    }
    assert_eq!(held.len(), 101);
    assert!(held.iter().sum::<usize>() < stream.len());
}
