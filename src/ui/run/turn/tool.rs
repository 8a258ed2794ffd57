//! One call of a tool, with its arguments and result.

use leptos::prelude::*;

use super::reports::{Progress, reports_view};
use crate::agno::tool::error_words;
use crate::json::JsonBuf;
use crate::markdown::terminal;
use crate::model::{PartId, Status, Tool, ToolState};
use crate::state::{Chat, Focus};
use crate::ui::run::content::excerpt::one_line;
use crate::ui::run::content::{ValueView, raw_toggle};
use crate::ui::widgets::{Chevron, CopyButton, FoldHead, Folded, Look, StatusIcon, aria};
use crate::words::figures::{clip, duration};
use crate::words::t;

/// How many colours `style/turn.css` has for names.
const HUES: u32 = 6;

/// `caller` is named where the card stands outside its caller's transcript.
#[component]
pub fn ToolCard(part: PartId, #[prop(optional)] caller: Option<AnyView>) -> impl IntoView {
    let chat = Chat::get();
    let tool = Memo::new(move |_| chat.part(part, |part| part.tool().cloned()));
    let read = move |field: fn(&Tool) -> Option<JsonBuf>| Memo::new(move |_| tool.with(|tool| field(tool.as_ref()?)));
    let name = tool.with_untracked(|tool| tool.as_ref().map(|tool| tool.name.clone()).unwrap_or_default());
    let hue = name.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) % HUES;
    let label = t!(turn.tool_name, name);
    let look =
        Memo::new(move |_| tool.with(|tool| tool.as_ref().map_or(Look::of_run(&Status::Interrupted), Look::of_tool)));
    let is_chore = tool.with_untracked(|tool| tool.as_ref().is_some_and(|tool| tool.is_chore));
    let args = read(|tool| (!tool.is_chore).then(|| tool.args.clone()));
    let reports =
        Memo::new(move |_| tool.with(|tool| tool.as_ref().map(|tool| tool.reports.clone()).unwrap_or_default()));
    let progress = read(|tool| tool.progress.clone().filter(|_| tool.state.is_open()));
    let result = read(|tool| tool.state.outcome().cloned());
    let seconds = move || tool.with(|tool| Some(duration(tool.as_ref()?.seconds?)));
    let remark = move || {
        let text = tool.with(|tool| match &tool.as_ref()?.state {
            ToolState::Failed { error } => Some(clip(terminal::plain(&error_words(error)).trim(), 200)),
            ToolState::Done { .. } => tool.as_ref()?.reported_error.as_ref().map(|text| clip(text, 200)),
            ToolState::Rejected { note: Some(note) } => Some(t!(common.rejected_note, note)),
            ToolState::Rejected { note: None } => Some(t!(turn.rejected_it_did_not_run).into()),
            ToolState::NotRun => Some(t!(turn.approved_but_not_run).into()),
            ToolState::Interrupted => Some(t!(turn.call_interrupted).into()),
            _ => None,
        });
        text.map(|text| view! { <p class="tool-remark clamp">{text}</p> })
    };
    let open = RwSignal::new(false);
    Focus::get().open_when_found(part, open);
    view! {
        <div
            class=move || format!("tool {} {}", look.get().tone, if is_chore { "chore" } else { "" })
            role="group"
            aria-label=label
            aria-busy=aria(move || look.get().tone == "busy")
        >
            <FoldHead open>
                <StatusIcon look />
                <code class=format!("tool-name hue-{hue}")>{name}</code>
                {caller.map(|caller| view! { <span class="tag agent">{caller}</span> })}
                <code class="cut muted">{move || args.get().map(|args| one_line(&args))}</code>
                <small class="end">{seconds}</small>
                <Chevron />
            </FoldHead>
            {move || progress.get().map(|report| view! { <Progress report /> })}
            {move || progress.with(Option::is_none).then(|| reports_view(reports))}
            {remark}
            <Folded open>
                {move || {
                    args.get()
                        .map(|value| {
                            view! { <Section title=t!(turn.arguments) copy_label=t!(turn.copy_arguments) value /> }
                        })
                }}
                {move || {
                    result
                        .get()
                        .map(|value| {
                            view! {
                                <Section title=t!(common.result) copy_label=t!(common.copy_result) value has_raw=true />
                            }
                        })
                }}
            </Folded>
        </div>
    }
}

#[component]
fn Section(
    title: &'static str,
    copy_label: &'static str,
    value: JsonBuf,
    #[prop(optional)] has_raw: bool,
) -> impl IntoView {
    let open = RwSignal::new(true);
    let is_raw = RwSignal::new(false);
    let value = StoredValue::new(value);
    // A string is copied as the text that it holds, and anything else as it was sent.
    let original =
        move || value.with_value(|value| value.json().present().map_or("null".into(), |json| json.display()));
    view! {
        <div class="tool-section">
            <div class="row">
                <FoldHead open>
                    <Chevron />
                    {title}
                </FoldHead>
                {has_raw.then(|| raw_toggle(is_raw))}
                <CopyButton label=copy_label text=original />
            </div>
            <Folded open>
                <ValueView value=value.get_value() is_raw />
            </Folded>
        </div>
    }
}
