//! The projections behind process cards, results and the timeline.

use runlane::agno::registry::Registry;
use runlane::agno::reply::Page;
use runlane::json::parse_as;
use runlane::model::views::{ArtifactKind, Bar, BarKind, RowKind, Waterfall};
use runlane::model::{Run, RunId, Span, Status};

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
fn a_waterfall_has_a_lane_for_each_agent_and_function() {
    let lanes = |name| {
        let played = Played::live(V3, name);
        let waterfall = played.conversation.waterfall(played.turn, &no_servers);
        let lane = |(run, bars): &(RunId, Vec<Bar>)| {
            let count = |kind| bars.iter().filter(|bar| bar.kind == kind).count();
            let kinds = [BarKind::Model, BarKind::Tool, BarKind::Waiting, BarKind::Failed];
            format!("{} {:?}", played.conversation[*run].name, kinds.map(count))
        };
        waterfall.lanes.iter().map(lane).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        ["team-delegate", "workflow-fail", "agent-hitl-confirm"].map(lanes),
        [
            "Team Delegate [2, 0, 0, 0], Researcher [2, 1, 0, 0]",
            "Wf Fail [0, 0, 0, 0], prepare [0, 1, 0, 0], break [0, 0, 0, 1], report [0, 1, 0, 0]",
            "Hitl [1, 0, 1, 0]"
        ]
    );
}

#[test]
fn bars_that_touch_are_drawn_as_one_and_an_open_one_reaches_the_end() {
    let bar = |kind, start, end| Bar { kind, span: Span { start, end } };
    let tools =
        [(0.0, Some(100.0)), (100.0, Some(250.0)), (500.0, None)].map(|(from, to)| bar(BarKind::Tool, from, to));
    let run = Played::new("agent").root();
    let lanes = vec![(run, vec![bar(BarKind::Model, 0.0, Some(10.0))]), (run, tools.into())];
    let path = Waterfall { lanes, ..Waterfall::default() }.path(BarKind::Tool, (0.0, 1_000.0));
    assert_eq!(path, "M0 29H100v4H0zM200 29H400v4H200z");
}
