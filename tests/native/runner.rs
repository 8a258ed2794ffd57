//! Runs are sent, resumed, stopped and answered with no browser, over a network that fails.

use std::rc::Rc;

use runlane::agno::error::ApiError;
use runlane::agno::options::RunOptions;
use runlane::agno::pause::Answer;
use runlane::agno::routes::{Body, Call};
use runlane::model::{Link, PartKind, Status, TurnId};
use runlane::runner::{Delivery, Host, Message, NotAnswered, Report, Runner};
use serde_json::{Value, json};

use crate::fake_host::{FakeHost, STAYS_OPEN};

const PROMPT: &str = "Count";

/// The events of a run with these numbers: its start, a word each, and at 4 its end.
fn events(numbers: impl IntoIterator<Item = usize>) -> String {
    let event = |index| match index {
        0 => frame("RunStarted", index, json!({})),
        1..=3 => frame("RunContent", index, json!({"content": (["one ", "two ", "three"][index - 1])})),
        _ => frame("RunCompleted", index, json!({"content": "one two three"})),
    };
    numbers.into_iter().map(event).collect()
}

fn frame(name: &str, index: usize, mut data: Value) -> String {
    data["run_id"] = json!("run");
    data["agent_id"] = json!("agent");
    data["event_index"] = json!(index);
    format!("event: {name}\ndata: {data}\n\n")
}

fn row(status: &str) -> Value {
    json!({"run_id": "run", "agent_id": "agent", "status": status, "run_input": PROMPT})
}

fn waiting_call(id: &str) -> Value {
    json!([{"tool_call_id": id, "tool_name": "pay", "tool_args": {}, "requires_confirmation": true}])
}

fn field<'a>(call: &'a Call, name: &str) -> Option<&'a str> {
    let Body::Form { fields, .. } = &call.body else { return None };
    fields.iter().find(|(other, _)| *other == name).map(|(_, value)| value.as_str())
}

fn send(host: &Rc<FakeHost>) -> (TurnId, Delivery) {
    let call = host.target().start(PROMPT, Vec::new(), &RunOptions::default());
    let message = Message {
        text: PROMPT.into(),
        files: Vec::new(),
        call,
        needs: Vec::new(),
        key: "key".into(),
        is_repeat: false,
    };
    let (turn, delivery) = Runner(Rc::clone(host)).send(message);
    (turn, host.finish(delivery))
}

fn shown(host: &FakeHost, turn: TurnId) -> (Status, String) {
    let conversation = host.conversation();
    let texts = conversation.parts(conversation[turn].root).filter_map(|(_, part)| match &part.kind {
        PartKind::Text(text) => Some(text.as_str()),
        _ => None,
    });
    (conversation.root(turn).status.clone(), texts.collect())
}

fn approve(host: &Rc<FakeHost>, turn: TurnId) -> Result<(), NotAnswered> {
    let asked = host.conversation().open_pause(turn).unwrap().1.identity();
    let runner = Runner(Rc::clone(host));
    let yes = [Answer::Confirm { approved: true, note: None, edited: None }];
    host.finish(async move { runner.answer(turn, asked, &yes, RunOptions::default()).await })
}

#[test]
fn a_cut_stream_is_resumed_and_no_word_shows_twice() {
    let host = FakeHost::new(|name, call| match name {
        "runs" => Ok(events(0..=2)),
        "resume" => {
            assert_eq!(field(call, "last_event_index"), Some("2"));
            Ok(events(1..=4))
        }
        _ => Ok("[]".into()),
    });
    let (turn, delivery) = send(&host);
    assert_eq!(delivery, Delivery::Accepted);
    assert_eq!(shown(&host, turn), (Status::Completed, "one two three".into()));
    assert_eq!(host.reports.borrow().last(), Some(&Report::Ended { has_news: true }));
}

#[test]
fn a_silent_stream_is_opened_again() {
    let host = FakeHost::new(|name, _| match name {
        "runs" => Ok(events(0..=1) + STAYS_OPEN),
        "resume" => Ok(events(2..=4)),
        _ => Ok("[]".into()),
    });
    let (turn, _) = send(&host);
    assert_eq!(shown(&host, turn), (Status::Running, "one ".into()));
    host.run_for(100_000.0);
    assert_eq!(shown(&host, turn), (Status::Completed, "one two three".into()));
}

#[test]
fn a_run_outlasts_an_outage_of_an_hour() {
    let host = FakeHost::new(|name, _| if name == "runs" { Ok(events(0..=1)) } else { Err(ApiError::Unreachable) });
    let (turn, _) = send(&host);
    host.run_for(3_600_000.0);
    assert_eq!(shown(&host, turn).0, Status::Running);
    assert_eq!(host.conversation()[turn].link, Link::Reconnecting);
}

#[test]
fn a_message_whose_reply_was_lost_is_found_and_not_sent_again() {
    let host = FakeHost::new(|name, _| match name {
        "runs" => Err(ApiError::from_reply(502, "")),
        "resume" => Ok(events(0..=4)),
        _ => Ok(json!([row("RUNNING")]).to_string()),
    });
    let (turn, delivery) = send(&host);
    assert_eq!(delivery, Delivery::Accepted);
    assert_eq!(shown(&host, turn), (Status::Completed, "one two three".into()));
    assert_eq!(host.io().times_of("runs").len(), 1);
}

#[test]
fn a_message_is_called_unsent_only_if_the_server_shows_that() {
    let answering = FakeHost::new(|name, _| if name == "runs" { Err(ApiError::Unreachable) } else { Ok("[]".into()) });
    assert_eq!(send(&answering).1, Delivery::Refused(ApiError::Unreachable));
    assert!(answering.conversation().turns().is_empty());

    let silent = FakeHost::new(|_, _| Err(ApiError::Unreachable));
    assert_eq!(send(&silent).1, Delivery::Unknown(ApiError::Unreachable));
}

#[test]
fn stop_waits_as_long_as_it_is_told_and_reads_as_stopping_until_confirmed() {
    let mut is_limited = true;
    let host = FakeHost::new(move |name, _| match name {
        "runs" => Ok(events(0..=1) + STAYS_OPEN),
        "cancel" if std::mem::take(&mut is_limited) => Err(ApiError::from_reply(429, "").with_retry_after(Some(7_000))),
        _ => Ok("[]".into()),
    });
    let (turn, _) = send(&host);
    Runner(Rc::clone(&host)).stop();
    host.run_for(10_000.0);
    assert_eq!(host.io().times_of("cancel"), [60_000.0, 67_000.0]);
    assert_eq!((shown(&host, turn).0, host.conversation()[turn].link), (Status::Running, Link::Stopping));

    host.io().end_stream(frame("RunCancelled", 2, json!({})));
    host.run_for(0.0);
    assert_eq!(shown(&host, turn), (Status::Cancelled, "one ".into()));
}

#[test]
fn a_stop_that_is_never_confirmed_can_be_given_up() {
    let host = FakeHost::new(|name, _| match name {
        "runs" => Ok(events(0..=1) + STAYS_OPEN),
        "run" => Ok(row("RUNNING").to_string()),
        _ => Ok("[]".into()),
    });
    let (turn, _) = send(&host);
    let runner = Runner(Rc::clone(&host));
    runner.stop();
    runner.stop();
    host.run_for(20_000.0);
    assert_eq!((shown(&host, turn).0, host.conversation()[turn].link), (Status::Running, Link::StopOverdue));

    runner.stop();
    host.run_for(5_000.0);
    assert_eq!(shown(&host, turn), (Status::Interrupted, "one ".into()));
}

/// A server whose run pauses at the call `first`, and whose row then waits for the call `stored`.
fn pausing(stored: &'static str) -> Rc<FakeHost> {
    FakeHost::new(move |name, _| match name {
        "runs" => Ok(events([0]) + &frame("RunPaused", 1, json!({"tools": waiting_call("first")}))),
        "run" => {
            let mut paused = row("PAUSED");
            paused["tools"] = waiting_call(stored);
            Ok(paused.to_string())
        }
        "continue" => Ok(frame("RunContinued", 2, json!({})) + &events(3..=4)),
        _ => Ok("[]".into()),
    })
}

#[test]
fn an_answer_continues_the_pause_that_was_seen() {
    let host = pausing("first");
    let (turn, _) = send(&host);
    assert_eq!(approve(&host, turn), Ok(()));
    assert_eq!(shown(&host, turn).0, Status::Completed);
    assert_eq!(host.io().times_of("continue").len(), 1);
}

#[test]
fn an_answer_never_goes_to_a_later_pause() {
    let host = pausing("second");
    let (turn, _) = send(&host);
    assert_eq!(approve(&host, turn), Err(NotAnswered::Overtaken));
    assert!(host.io().times_of("continue").is_empty());
}
