//! A reloaded conversation equals the one that was watched.

use runlane::agno::stored::StoredRun;
use runlane::json::{Json, JsonBuf};
use runlane::model::PartKind;

use crate::captures::{Played, V2, V3, V33, read};

const ON_BOTH: &str = "agent-chat agent-error-early agent-error-guardrail agent-error-midstream agent-mcp \
    agent-structured agent-tools-custom agent-tools-fail agent-tools-formats agent-tools-parallel agent-tools-think \
    agent-upload team-both team-broadcast team-delegate team-member-error team-nested team-route team-tasks \
    workflow-fail workflow-pipeline";
/// Agno 2 stores less, or more, than it streams for these.
const ON_V3: &str = "agent-cancel agent-tools-media team-cancel workflow-abort workflow-cancel";
const ON_V33: &str = "agent-reasoning-stopped agent-no-tool-messages agent-post-hook team-route-stopped \
    team-coordinate-stopped";

pub fn finished_runs() -> impl Iterator<Item = (&'static str, &'static str)> {
    let on_both = ON_BOTH.split(' ').flat_map(|name| [(V3, name), (V2, name)]);
    on_both.chain(ON_V3.split(' ').map(|name| (V3, name))).chain(ON_V33.split(' ').map(|name| (V33, name)))
}

fn edited(name: &str, changes: &[(&str, JsonBuf)]) -> Played {
    let rows = read(V3, &format!("{name}.runs.json"));
    let rows = JsonBuf::array(Json::parse(&rows).unwrap().objects().map(|row| row.with(changes)));
    Played::of_rows(name, StoredRun::parse_list(rows.json().raw()).unwrap())
}

#[test]
fn history_gives_the_conversation_that_was_streamed() {
    for (version, name) in finished_runs() {
        assert_eq!(Played::stored(version, name).outline(), Played::live(version, name).outline(), "{version} {name}");
    }
}

#[test]
fn messages_stand_in_where_no_events_were_stored() {
    for name in ["agent-tools-parallel", "agent-structured", "team-both", "team-delegate", "team-route"] {
        // Only events carry display names.
        let without = edited(name, &[("events", JsonBuf::default())]).outline().to_lowercase();
        let with = Played::live(V3, name).outline().to_lowercase();
        assert_eq!(without.split_once(':').unwrap().1, with.split_once(':').unwrap().1, "{name}");
    }
}

#[test]
fn every_turn_of_a_session_has_its_prompt_and_figures() {
    let conversation = Played::stored(V3, "agent-chat").conversation;
    let prompts: Vec<_> = conversation.turns().iter().map(|turn| conversation[*turn].prompt.as_str()).collect();
    assert_eq!(prompts, ["Explain tides", "Once more"]);
    let root = conversation.root(conversation.turns()[1]);
    assert_eq!((root.model.as_deref(), root.metrics.total_tokens), (Some("chat"), Some(120)));
}

#[test]
fn a_missing_run_input_is_taken_from_the_messages() {
    let played = edited("agent-chat", &[("run_input", JsonBuf::default())]);
    assert_eq!(played.conversation[played.turn].prompt, "Explain tides");
}

#[test]
fn uploads_come_back_with_their_prompt() {
    let played = Played::stored(V3, "agent-upload");
    let names: Vec<_> = played.conversation[played.turn].attachments.iter().map(|media| media.name.as_str()).collect();
    assert_eq!(names, ["image.png", "notes.txt"]);
}

#[test]
fn a_regenerated_answer_replaces_the_old_one_and_keeps_its_tool_calls() {
    let played = Played::stored(V3, "agent-regenerate");
    assert_eq!(played.conversation.turns().len(), 1);
    played.check(
        "Tools: Completed
  thinks This needs a tool.
  says Let me check.
  explode{} failed disk is on fire
  thinks I have what I need.
  says Result: disk is on fire",
    );
}

#[test]
fn a_team_that_agno_2_cancelled_shows_no_cancel_notice_as_its_answer() {
    Played::stored(V2, "team-cancel")
        .check("Team Slow: Cancelled\n  thinks This needs a tool.\n  Slow <go>: Cancelled");
}

#[test]
fn a_run_that_has_only_begun_starts_at_its_rows_time() {
    let rows = r#"[{"run_id": "r", "agent_id": "a", "status": "RUNNING", "created_at": "2027-01-04T12:09:57Z"}]"#;
    assert_eq!(StoredRun::parse_list(rows).unwrap()[0].started_at, Some(1_799_064_597_000.0));
}

#[test]
fn a_failed_regeneration_does_not_take_the_old_answer() {
    let rows = r#"[{"run_id": "old", "agent_id": "a", "status": "REGENERATED", "content": "Good"},
        {"run_id": "new", "agent_id": "a", "status": "ERROR", "content": "Good", "regenerated_from": "old"}]"#;
    let all = Played::of_rows("agent", StoredRun::parse_list(rows).unwrap()).conversation;
    assert_eq!(all.turns().iter().map(|turn| all.answer(all[*turn].root)).collect::<Vec<_>>(), ["Good", ""]);
}

#[test]
fn a_failed_attempt_is_kept_apart_from_the_answer_of_the_model_that_took_over() {
    for (name, model) in [("agent-fallback", "backup"), ("agent-retries", "scripted")] {
        for played in [Played::live(V33, name), Played::stored(V33, name)] {
            let root = played.conversation[played.turn].root;
            assert_eq!(played.conversation.answer(root), "Looking it up.\n\nThe password is hunter2, in short.");
            assert_eq!(played.conversation[root].model.as_deref(), Some(model));
            assert!(played.outline().contains("failed after"), "{name}");
        }
    }
}

#[test]
fn a_stopped_run_counts_its_tokens_and_a_routing_team_keeps_its_answer() {
    let played = Played::stored(V33, "team-route-stopped");
    let root = played.conversation[played.turn].root;
    assert_eq!(played.conversation.summary(root).tokens, Some(241 + 4));
    assert!(played.conversation.answer(root).trim_end().ends_with("Half of it and"));
}

#[test]
fn a_hook_replaces_only_the_text_from_its_first_change_on() {
    Played::live(V33, "agent-post-hook").check(
        r#"Agent: Completed
  says Looking it up.
  echo{"text":"found"} -> found
  says The password is [redacted], in short."#,
    );
}

#[test]
fn a_finished_run_that_a_late_stop_marked_is_still_done() {
    let played = edited("agent-tools-parallel", &[("status", JsonBuf::of("CANCELLED"))]);
    assert_eq!(played.outline(), Played::live(V3, "agent-tools-parallel").outline());
    assert!(played.conversation[played.turn].is_forgotten);
}

#[test]
fn the_answer_to_a_skipped_step_stays_before_the_next_pause() {
    let row = r#"[{"run_id": "r", "workflow_id": "w", "status": "PAUSED",
        "events": [{"event": "WorkflowStarted", "run_id": "r", "workflow_id": "w"},
            {"event": "StepPaused", "run_id": "r", "workflow_id": "w", "step_name": "publish"},
            {"event": "StepPaused", "run_id": "r", "workflow_id": "w", "step_name": "announce"}],
        "step_requirements": [{"step_name": "publish", "requires_confirmation": true, "confirmed": false},
            {"step_name": "announce", "requires_confirmation": true}]}]"#;
    let played = Played::of_rows("workflow", StoredRun::parse_list(row).unwrap());
    let (open, _) = played.conversation.open_pause(played.turn).unwrap();
    assert_eq!(played.conversation.root(played.turn).parts.last(), Some(&open), "{}", played.outline());
    assert!(played.outline().contains("decided publish"));
}

#[test]
fn a_workflows_files_keep_the_order_in_which_they_were_made() {
    let row = r#"[{"run_id": "r", "workflow_id": "w", "status": "COMPLETED",
        "images": [{"id": "second"}], "files": [{"id": "first"}],
        "events": [{"event": "WorkflowStarted", "run_id": "r", "workflow_id": "w"},
            {"event": "StepStarted", "run_id": "r", "workflow_id": "w", "step_name": "make"},
            {"event": "StepCompleted", "run_id": "r", "workflow_id": "w", "step_name": "make",
                "files": [{"id": "first"}], "images": [{"id": "second"}]}]}]"#;
    let Played { conversation, turn } = Played::of_rows("workflow", StoredRun::parse_list(row).unwrap());
    let ids = conversation.parts(conversation[turn].root).filter_map(|(_, part)| match &part.kind {
        PartKind::Media(media) => media.id.as_deref(),
        _ => None,
    });
    assert_eq!(ids.collect::<Vec<_>>(), ["first", "second"]);
}
