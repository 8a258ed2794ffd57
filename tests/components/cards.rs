//! Cards and pauses, fed by the real reducer.

use runlane::agno::entity::Kind;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::stage::Playing;

#[wasm_bindgen_test]
async fn a_tool_card_tells_its_state_and_mounts_its_body_only_when_open() {
    let turn = Playing::new(Kind::Agent);
    turn.send("ToolCallStarted", r#"{"tool": {"tool_call_id": "1", "tool_name": "find", "tool_args": {"q": 1}}}"#);
    turn.stage.find("[aria-label='Tool find'][aria-busy='true'] [aria-label='Running']").await;
    turn.send("ToolCallCompleted", r#"{"tool": {"tool_call_id": "1", "tool_name": "find", "result": "needle"}}"#);
    turn.stage.find("[aria-busy='false'] [aria-label='Done']").await;
    assert!(!turn.stage.text().contains("needle"));

    let head = turn.stage.find(".tool button[aria-expanded='false']").await;
    head.click();
    turn.stage.shows("needle").await;
    assert_eq!(head.get_attribute("aria-expanded").unwrap(), "true");
    head.click();
    turn.stage.until(|stage| !stage.text().contains("needle")).await;
}

#[wasm_bindgen_test]
async fn a_folded_member_shows_its_latest_words_and_then_its_error() {
    let turn = Playing::new(Kind::Team);
    let member = r#""run_id": "m", "parent_run_id": "t", "agent_id": "a", "agent_name": "Ada""#;
    turn.send("TeamRunStarted", r#"{"run_id": "t", "team_id": "top"}"#);
    turn.send("RunContent", &format!(r#"{{{member}, "content": "Reading **now**"}}"#));
    turn.stage.find("[role='group'][aria-label='Ada'] [aria-expanded='false']").await;
    turn.stage.shows("Reading now").await;
    turn.send("RunError", &format!(r#"{{{member}, "content": "Out of quota"}}"#));
    turn.stage.shows("Out of quota").await;
    assert_eq!(turn.stage.count("[aria-label='Ada'] .spinner"), 0);
}

#[wasm_bindgen_test]
async fn growing_text_keeps_the_nodes_that_it_has() {
    let turn = Playing::new(Kind::Agent);
    turn.send("RunContent", r#"{"content": "First block.\n\nSec"}"#);
    let frozen = turn.stage.find(".markdown p").await;
    let open = turn.stage.find(".markdown p + p").await;
    let open_text = open.first_child().unwrap();
    turn.send("RunContent", r#"{"content": "ond <p>block</p>.\n\nThird"}"#);
    turn.stage.shows("Second <p>block</p>.Third").await;
    assert!(frozen.is_connected() && open_text.is_connected());
}

#[wasm_bindgen_test]
async fn a_token_touches_as_few_nodes_in_a_long_answer_and_conversation_as_in_short_ones() {
    let mut touched = Vec::new();
    for (rows, earlier_turns) in [(3, 0), (600, 40)] {
        let turn = Playing::after(earlier_turns, Kind::Agent);
        let text = format!("{}|a|\\n|-|\\n{}|end", "Block.\\n\\n".repeat(rows), "|row|\\n".repeat(rows));
        turn.send("RunContent", &format!(r#"{{"content": "{text}"}}"#));
        turn.stage.shows("rowend").await;
        let changes = turn.stage.count_changes();
        turn.send("RunContent", r#"{"content": "ing|\n|next"}"#);
        turn.stage.shows("rowendingnext").await;
        assert_eq!(turn.stage.count("tbody tr") as usize, rows + 2);
        touched.push(changes.get());
    }
    assert!(touched[0] > 0 && touched[1] <= touched[0] + 1, "{touched:?}");
}

#[wasm_bindgen_test]
async fn a_list_that_comes_with_many_items_at_once_goes_on_in_order() {
    let turn = Playing::new(Kind::Agent);
    let items = |numbers: std::ops::Range<u32>| numbers.map(|number| format!("1. n{number}\\n")).collect::<String>();
    for (text, end) in [(items(0..110), "n109"), (items(110..120) + "1. la", "n119la"), ("st".into(), "n119last")] {
        turn.send("RunContent", &format!(r#"{{"content": "{text}"}}"#));
        turn.stage.shows(end).await;
    }
    assert!(turn.stage.text().contains(&(0..120).map(|number| format!("n{number}")).collect::<String>()));
    assert_eq!(turn.stage.count("li[value='101']"), 1);
}
