//! Pauses are answered as in the recordings, and read the same after a reload.

use runlane::agno::event::{Event, EventKind};
use runlane::agno::pause::{Answer, AskKind, InputField, Reply};
use runlane::json::{Fields, JsonBuf};

use crate::captures::{Played, V2, V3, decode, read};
use crate::streams::made_up;

fn confirm(approved: bool, note: Option<&str>) -> Answer {
    Answer::Confirm { approved, note: note.map(Into::into), edited: None }
}

impl Played {
    fn reply(&self, answers: &[Answer]) -> Reply {
        let (_, pause) = self.conversation.open_pause(self.turn).unwrap();
        assert_eq!(pause.asks.len(), answers.len());
        pause.reply(answers)
    }

    fn answer(self, answers: &[Answer], stream: Vec<Event>) -> Self {
        let decisions = self.reply(answers).decisions().into_iter().map(EventKind::Decided);
        let own = decisions.chain([EventKind::Continued]).map(|kind| Event::new(Default::default(), kind));
        self.then(own.chain(stream).collect())
    }
}

/// Each round of `answers` must decide what the recorded request did, live and after a reload.
#[track_caller]
fn check(version: &str, name: &str, rounds: &[&[Answer]]) -> String {
    let mut live = Played::live(version, name);
    let mut stored = Played::stored(version, name);
    for (answers, suffix) in rounds.iter().zip(["continue", "continue-2"]) {
        assert_eq!(stored.outline(), live.outline(), "{name} before {suffix}");
        let request = read(version, &format!("{name}.{suffix}.request.json"));
        for reply in [live.reply(answers), stored.reply(answers)] {
            let sent = Fields::parse(&request).unwrap().get("form").get(reply.field).text();
            let recorded = Reply { value: JsonBuf::parse(&sent).unwrap(), ..reply };
            let compact =
                |reply: &Reply| format!("{:?}", reply.decisions()).replace(' ', "").replace(char::is_numeric, "");
            assert_eq!(compact(&reply), compact(&recorded), "{name}");
        }
        live = live.answer(answers, decode(&read(version, &format!("{name}.{suffix}.sse")), 9));
        stored = Played::stored(version, &format!("{name}.{suffix}"));
    }
    assert_eq!(stored.outline(), live.outline(), "{name} at the end");
    live.outline()
}

#[test]
fn an_agent_is_confirmed_or_rejected() {
    for version in [V3, V2] {
        assert!(check(version, "agent-hitl-confirm", &[&[confirm(true, None)]]).contains("-> deletedreport.txt"));
        let rejected = check(version, "agent-hitl-reject", &[&[confirm(false, Some("Keep that file"))]]);
        assert!(rejected.contains("Rejected { note: Some(\"Keep that file\") }"), "{rejected}");
    }
}

#[test]
fn several_calls_are_answered_in_one_reply() {
    let outline = check(V3, "agent-hitl-mixed", &[&[confirm(true, None), Answer::Result("clipboard text".into())]]);
    assert!(outline.contains("-> deletedreport.txt\n  read_clipboard{} -> clipboardtext"), "{outline}");
}

#[test]
fn questions_show_their_answers() {
    let chosen = Answer::Choices(vec![vec!["Small".into()], vec!["Backups".into(), "Alerts".into()]]);
    let outline = check(V3, "agent-hitl-feedback", &[&[chosen]]);
    assert!(outline.contains(r#"-> {"Whichsize?":["Small"],"Whichextras?":["Backups","Alerts"]}"#), "{outline}");
}

#[test]
fn a_member_and_a_leader_are_answered_through_their_team() {
    for name in ["team-hitl-confirm", "team-hitl-leader"] {
        let outline = check(V3, name, &[&[confirm(true, None)]]);
        assert!(outline.contains("-> deletedreport.txt") && !outline.contains("Paused"), "{outline}");
    }
}

#[test]
fn an_external_result_is_repeated_on_its_requirement() {
    let reply = Played::live(V3, "team-hitl-external").reply(&[Answer::Result("copied".into())]);
    assert_eq!(reply.value.json().items()[0].get("external_execution_result").text(), "copied");
}

#[test]
fn a_workflow_pauses_twice_and_shows_both_answers() {
    let outline =
        check(V3, "workflow-pause", &[&[confirm(true, None)], &[Answer::Values(vec![JsonBuf::of("cheerful")])]]);
    assert!(outline.contains("decided publish: Approved") && outline.contains(r#"announce: {"tone":"cheerful"}"#));
}

#[test]
fn a_workflow_takes_a_route_and_answers_for_its_agent() {
    assert!(check(V3, "workflow-choose", &[&[Answer::Choices(vec![vec!["long".into()]])]]).contains("long: Completed"));
    assert!(check(V3, "workflow-agent-pause", &[&[confirm(true, None)]]).contains("-> deletedreport.txt"));
}

#[test]
fn a_review_shows_the_output_to_review() {
    let played = Played::live(V3, "workflow-output-review");
    let kind = &played.conversation.open_pause(played.turn).unwrap().1.asks[0].kind;
    assert!(matches!(kind, AskKind::Review { output } if output.starts_with("Oslo is cold")));
}

#[test]
fn an_approved_tool_that_never_ran_is_no_success() {
    let played =
        Played::live(V3, "agent-hitl-confirm").answer(&[confirm(true, None)], made_up(&[("RunCompleted", "{}")]));
    assert!(played.outline().ends_with("delete_file{\"path\":\"report.txt\"} NotRun\n"), "{}", played.outline());
}

#[test]
fn typed_values_take_the_type_of_their_field() {
    let parse = |type_name: &str, typed| {
        let field = InputField {
            name: "f".into(),
            type_name: type_name.into(),
            description: None,
            required: Some(true),
            is_fixed: false,
            value: JsonBuf::default(),
        };
        field.parse(typed).ok().map(|value| value.json().raw().to_owned())
    };
    assert_eq!(parse("int", " +03 ").as_deref(), Some("3"));
    assert_eq!(parse("float", ".5").as_deref(), Some("0.5"));
    assert_eq!(parse("str", " 3").as_deref(), Some("\" 3\""));
    assert_eq!(parse("List[str]", "['a']").as_deref(), Some("[\"a\"]"));
    for (type_name, typed) in [("int", "2.5"), ("float", "1,5"), ("float", "inf"), ("dict", "[]"), ("str", " ")] {
        assert_eq!(parse(type_name, typed), None, "{type_name} {typed}");
    }
}
