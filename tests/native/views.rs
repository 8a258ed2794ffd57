//! The projections behind process cards, results and the timeline.

use runlane::agno::event::Event;
use runlane::agno::registry::Registry;
use runlane::agno::reply::Page;
use runlane::agno::workflow::{Form, Plan};
use runlane::json::{Fields, parse_as};
use runlane::model::views::{ArtifactKind, BarKind, Node, RowKind};
use runlane::model::{Run, RunId, Status};

use crate::captures::{Played, V3, read};

fn no_servers(_: &Run, _: &str) -> Option<String> {
    None
}

impl Played {
    fn root(&self) -> RunId {
        self.conversation[self.turn].root
    }

    fn rows(&self) -> Vec<String> {
        let all = &self.conversation;
        let rows = all.timeline(self.root()).into_iter().map(|row| {
            let what = match row.kind {
                RowKind::Started => "starts".into(),
                RowKind::Thinking(_) => format!("thinks x{}", row.repeats),
                RowKind::Handoff(_) => "gets work".into(),
                RowKind::Tool(part) => all[part].tool().unwrap().name.clone(),
                RowKind::Retrieval(..) => "retrieves".into(),
                RowKind::Message(_) => "says".into(),
                RowKind::Pause(_) => "asks".into(),
                RowKind::Ended => "ends".into(),
            };
            let status = match row.status {
                Status::Completed => String::new(),
                Status::Failed(_) => " (Failed)".into(),
                other => format!(" ({other:?})"),
            };
            format!("{} {what}{status}", all[row.run].name)
        });
        rows.collect()
    }

    fn artifacts(&self) -> Vec<(ArtifactKind, bool)> {
        let all = &self.conversation;
        all.artifacts(self.root()).into_iter().map(|one| (all.open_artifact(one).1, all.is_incomplete(one))).collect()
    }
}

#[test]
fn a_timeline_has_handoffs_in_order_live_and_from_history() {
    assert_eq!(
        Played::live(V3, "team-delegate").rows().join(", ").replace("Team Delegate", "Lead"),
        "Lead starts, Lead thinks x1, Lead says, Researcher gets work, Researcher thinks x1, Researcher says, \
         Researcher get_weather, Researcher thinks x1, Researcher says, Lead thinks x1, Lead says, Lead ends"
    );
    for name in ["team-delegate", "team-nested", "team-member-error", "agent-mcp", "agent-cancel", "workflow-fail"] {
        assert_eq!(Played::stored(V3, name).rows(), Played::live(V3, name).rows(), "{name}");
    }
}

#[test]
fn consecutive_thoughts_are_one_row() {
    assert_eq!(Played::live(V3, "agent-tools-think").rows()[2..5], ["Tools says", "Tools thinks x3", "Tools says"]);
}

#[test]
fn what_was_running_shares_the_fate_of_its_run() {
    assert_eq!(Played::live(V3, "agent-error-midstream").rows()[1..], ["Flaky says (Failed)", "Flaky ends (Failed)"]);
    let rows = Played::live(V3, "team-cancel").rows();
    assert!(rows.last().unwrap().ends_with("ends (Cancelled)") && !rows.concat().contains("Running"), "{rows:?}");
}

#[test]
fn mcp_calls_are_grouped_by_server_and_a_failed_one_shows() {
    let servers = Registry::of(parse_as::<Page<_>>(&read(V3, "get-registry.json")).unwrap().data);
    let played = Played::live(V3, "agent-mcp");
    let groups =
        played.conversation.mcp_groups(played.turn, &|_, tool| servers.servers_of(tool, None).pop().map(String::from));
    let [group, unnamed] = groups.as_slice() else { panic!("{groups:?}") };
    assert_eq!((group.server.as_str(), group.calls.len()), ("inventory", 2));
    assert!(matches!((&group.status, &unnamed.status), (Status::Failed(_), Status::Completed)));
    assert_eq!(
        played.conversation.summary(played.root()).issues[0].text,
        "reserve_part: Error executing tool reserve_part"
    );
}

#[test]
fn a_summary_has_each_member_its_errors_and_all_tokens() {
    let played = Played::live(V3, "team-member-error");
    let all = &played.conversation;
    let summary = played.conversation.summary(played.root());
    assert!(summary.issues.iter().any(|issue| issue.is_error && summary.members.contains(&issue.run)));
    assert_eq!(all[played.root()].status, Status::Completed);

    let played = Played::live(V3, "team-nested");
    let all = &played.conversation;
    let summary = played.conversation.summary(played.root());
    assert!(summary.members.len() > all.top_cards(played.root()));
    assert!(summary.tokens > all[played.root()].metrics.total_tokens);
}

#[test]
fn artifacts_have_kinds_and_outlive_a_failure() {
    let kinds = |name| Played::live(V3, name).artifacts().into_iter().map(|(kind, _)| kind).collect::<Vec<_>>();
    let found = [kinds("agent-tools-formats"), kinds("agent-tools-media")].concat();
    use ArtifactKind::{File, Image, Json, Markdown, Text};
    assert!([Text, Markdown, Json, File, Image].iter().all(|kind| found.contains(kind)), "{found:?}");

    let mut events = crate::captures::decode(&read(V3, "agent-tools-formats.sse"), 1);
    events.truncate(events.len() - 4);
    let kept = Played::new("agent").then(events).artifacts();
    assert!(!kept.is_empty() && kept.iter().all(|(_, is_incomplete)| *is_incomplete));
    assert!(Played::live(V3, "agent-tools-formats").artifacts().iter().all(|(_, is_incomplete)| !is_incomplete));
}

#[test]
fn a_waterfall_has_a_bar_for_each_call_function_and_wait() {
    let bars = |name| {
        let played = Played::live(V3, name);
        let bars = played.conversation.waterfall(played.turn, &no_servers).bars;
        bars.iter()
            .map(|bar| format!("{} {:?}", played.conversation[bar.run].name, bar.kind))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(
        ["team-delegate", "workflow-fail", "agent-hitl-confirm"].map(bars),
        [
            "Team Delegate Model, Researcher Model, Researcher Tool, Researcher Model, Team Delegate Model",
            "prepare Tool, break Failed, report Tool",
            "Hitl Model, Hitl Waiting"
        ]
    );
}

/// Each event is its second, its name and its data.
fn timed(events: &[(f64, &str, &str)]) -> Played {
    let mut played = Played::new("agent");
    for (second, name, data) in events {
        played.conversation.apply(played.turn, Event::read(name, &Fields::parse(data).unwrap()), second * 1000.0);
    }
    played
}

#[test]
fn the_slowest_of_a_batch_is_critical_and_a_long_wait_is_drawn_short() {
    let call =
        |id: u32| format!(r#"{{"tool": {{"tool_call_id": "{id}", "result": "", "metrics": {{"duration": {id}}}}}}}"#);
    let played = timed(&[
        (0.0, "ModelRequestStarted", "{}"),
        (1.0, "ModelRequestCompleted", "{}"),
        (1.0, "ToolCallStarted", &call(1)),
        (1.0, "ToolCallStarted", &call(6)),
        (1.0, "ToolCallStarted", &call(2)),
        (7.0, "ToolCallCompleted", &call(1)),
        (7.0, "ToolCallCompleted", &call(6)),
        (7.0, "ToolCallCompleted", &call(2)),
        (7.0, "RunPaused", "{}"),
        (3_607.0, "RunContinued", "{}"),
        (3_607.0, "ModelRequestStarted", "{}"),
        (3_608.0, "RunCompleted", "{}"),
    ]);
    let waterfall = played.conversation.waterfall(played.turn, &no_servers);
    let bars: Vec<_> =
        waterfall.bars.iter().map(|bar| ((bar.span.end.unwrap() - bar.span.start) / 1000.0, bar.is_critical)).collect();
    assert_eq!(bars, [(1.0, true), (1.0, false), (6.0, true), (2.0, false), (3_600.0, true), (1.0, true)]);
    assert_eq!((waterfall.bars[4].kind, waterfall.totals(None)), (BarKind::Waiting, (8_000.0, 3_600_000.0)));
    let axis = waterfall.axis(None, 4);
    assert!(axis.share(7_000.0) > 0.7 && axis.share(3_607_000.0) < 0.9 && axis.share(3_608_000.0) == 1.0);
    assert_eq!(waterfall.weightiest(2), [waterfall.bars[2].of, waterfall.bars[4].of]);
}

#[test]
fn a_wait_from_history_stays_behind_the_call_that_asked() {
    let call = r#"{"tool": {"tool_call_id": "1", "result": "", "metrics": {"duration": 1.5}}}"#;
    // The tool ends half a second after the rounded start of what follows it.
    let mut played = timed(&[
        (0.0, "ToolCallStarted", call),
        (1.0, "ToolCallCompleted", call),
        (1.0, "ModelRequestStarted", "{}"),
        (1.0, "ModelRequestCompleted", "{}"),
        (1.0, "RunPaused", "{}"),
        (5.0, "RunContinued", "{}"),
        (5.0, "RunCompleted", "{}"),
    ]);
    played.conversation.mark_coarse(played.turn);
    let bars = played.conversation.waterfall(played.turn, &no_servers).bars;
    assert_eq!(
        bars.iter().map(|bar| (bar.kind, bar.span.start)).collect::<Vec<_>>(),
        [(BarKind::Tool, 0.0), (BarKind::Model, 1_500.0), (BarKind::Waiting, 1_500.0)]
    );
    assert_eq!(bars[2].span.end, Some(5_000.0));
}

#[test]
fn an_approved_call_from_history_works_after_its_wait() {
    let played = Played::stored(V3, "agent-hitl-confirm.continue");
    let bars = played.conversation.waterfall(played.turn, &no_servers).bars;
    let kinds: Vec<_> = bars.iter().map(|bar| bar.kind).collect();
    assert_eq!(kinds, [BarKind::Model, BarKind::Waiting, BarKind::Tool, BarKind::Model]);
}

#[test]
fn a_step_that_held_its_events_back_is_timed_by_their_stamps() {
    let stamped = |second: u32| format!(r#"{{"step_id": "a", "created_at": {second}}}"#);
    let played = timed(&[(7.5, "StepStarted", &stamped(1)), (7.5, "StepCompleted", &stamped(7))]);
    let step = played.conversation[played.root()].children()[0];
    assert_eq!(played.conversation.elapsed(step), runlane::model::views::Elapsed::WholeSeconds(5.5));
}

/// `name×runs`, with `~` before what was passed over.
fn drawn(node: &Node) -> String {
    let all = |nodes: &[Node]| nodes.iter().map(drawn).collect::<Vec<_>>().join(" ");
    let inside = [all(&node.parts), all(&node.otherwise)].join("|");
    let inside = if inside == "|" { String::new() } else { format!("({})", inside.trim_end_matches('|')) };
    format!("{}{}×{}{inside}", if node.is_passed_over { "~" } else { "" }, node.name, node.runs.len())
}

#[test]
fn a_graph_lays_a_run_on_its_plan_and_adds_what_the_plan_lacks() {
    let plan = |name: &str, form, parts: Vec<Plan>| Plan { name: name.into(), form, parts, ..Plan::default() };
    let step = |name| plan(name, Form::Step, Vec::new());
    let check = Plan { otherwise: vec![step("verify")], ..plan("check", Form::Condition, vec![step("verify")]) };
    let known =
        vec![step("gone"), step("research"), check, plan("route", Form::Router, vec![step("short"), step("long")])];
    let plan = plan("w", Form::Workflow, known);
    for played in [Played::live(V3, "workflow-pipeline"), Played::stored(V3, "workflow-pipeline")] {
        assert_eq!(
            drawn(&played.conversation.graph(played.root(), Some(&plan))),
            "w×1(~gone×0 research×1 check×1(verify×1|~verify×0) route×1(~short×0 long×1) \
             fan-out×1(draft×1 count×1) polish×1(revise×2) finish×1(sign-off×1))"
        );
    }
}

#[test]
fn only_a_providers_own_list_of_sources_is_numbered() {
    let numbers = |citations: &str| {
        let event = format!(r#"{{"content": "So [1]", "citations": {citations}}}"#);
        let played = timed(&[(0.0, "RunContent", &event), (0.0, "RunContent", &event)]);
        played.conversation.sources(played.root()).iter().map(|(_, source)| source.number).collect::<Vec<_>>()
    };
    let urls = r#""urls": [{"url": "https://a.example"}, {"url": "https://a.example"}]"#;
    assert_eq!(numbers(&format!("{{{urls}}}")), [Some(1), Some(2)]);
    assert_eq!(numbers(&format!(r#"{{{urls}, "raw": []}}"#)), [None]);
}
