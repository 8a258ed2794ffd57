//! Calling a server's tool by hand, in a form made from its schema.

use leptos::prelude::*;

use crate::agno::error::ApiError;
use crate::agno::input::{Input, InputKind};
use crate::agno::manage::{Server, ToolOutcome, call_tool};
use crate::agno::tool::error_words;
use crate::browser::focus::{focus_first_mistake, submit_focused_form};
use crate::json::{Json, JsonBuf};
use crate::model::Status;
use crate::state::App;
use crate::ui::run::content::{MediaView, ValueView, raw_toggle};
use crate::ui::widgets::{
    Attempt, Binding, Control, CopyButton, Field, FormDialog, Intent, Look, StatusTag, input_members,
};
use crate::words::figures::duration;
use crate::words::t;

/// It opens on the tool named `first`.
pub fn tool_form(server: Server, first: String, on_close: Callback<()>) -> AnyView {
    let app = App::get();
    let attempt = Attempt::default();
    let chosen = RwSignal::new(first);
    let outcome = RwSignal::new(None::<(String, ToolOutcome)>);
    let title = t!(mcp.call_a_tool_of, name = server.name);
    let names = Control::Choice(server.tools.iter().map(|tool| (tool.name.clone(), tool.name.clone())).collect());
    let arguments = StoredValue::new((Input::default(), JsonBuf::default()));
    let is_checked = RwSignal::new(false);
    let binding = Binding {
        on_change: Callback::new(move |changed| arguments.update_value(|(_, value)| *value = changed)),
        is_checked: is_checked.into(),
        on_enter: Some(Callback::new(|()| submit_focused_form())),
    };
    let server_name = server.name.clone();
    let fields = move || {
        let tool = server.tools.iter().find(|tool| tool.name == chosen.get())?;
        let input = Input::of_schema(tool.parameters.json());
        let members = if let InputKind::Object(members) = &input.kind { members.clone() } else { Vec::new() };
        let first = if members.is_empty() { Json::EMPTY.into() } else { input.initial() };
        arguments.set_value((input, first.clone()));
        is_checked.set(false);
        attempt.mistakes.set(Vec::new());
        Some(view! {
            <p class="muted verbatim" dir="auto">
                {tool.description.clone()}
            </p>
            {untrack(|| input_members(members, first, binding))}
        })
    };
    let on_submit = Callback::new(move |()| {
        let (input, arguments) = arguments.get_value();
        is_checked.set(true);
        if input.check_all(arguments.json()).is_err() {
            return focus_first_mistake();
        }
        let tool = chosen.get();
        let call = call_tool(&server_name, &tool, arguments);
        outcome.set(None);
        attempt.run(async move {
            match app.current_client()?.download(&call).await {
                Ok(reply) => {
                    let read = ToolOutcome::parse(&String::from_utf8_lossy(&reply))
                        .ok_or(ApiError::Foreign { status: 200 })?;
                    outcome.try_set(Some((tool, read)));
                }
                Err(error) => attempt.object("", error.explain(t!(mcp.not_called), t!(mcp.maybe_not_called))),
            }
            Ok(())
        });
    });
    view! {
        <FormDialog title action=t!(mcp.call) intent=Intent::Act attempt on_submit on_close>
            <Field label=t!(common.tool) name="tool" value=chosen control=names hint=t!(mcp.it_really_runs) />
            {fields}
            <div role="status">{move || outcome.get().map(|(tool, outcome)| result(tool, outcome))}</div>
        </FormDialog>
    }
    .into_any()
}

fn result(tool: String, outcome: ToolOutcome) -> AnyView {
    let ToolOutcome { result, has_failed, seconds, media } = outcome;
    let look = Look::of_run(&if has_failed { Status::Failed(String::new()) } else { Status::Completed });
    let text = result.json().display();
    let is_raw = RwSignal::new(false);
    let body = match has_failed {
        true => view! { <p class="mistake verbatim">{error_words(&result)}</p> }.into_any(),
        false => view! { <ValueView value=result is_raw /> }.into_any(),
    };
    view! {
        <section class="box hint" aria-label=t!(common.result)>
            <div class="row">
                <StatusTag look />
                <code class="cut">{tool}</code>
                <small class="end">{duration(seconds)}</small>
                {(!has_failed).then(|| raw_toggle(is_raw))}
                <CopyButton label=t!(common.copy_result) text=move || text.clone() />
            </div>
            {body}
            {media.into_iter().map(|media| view! { <MediaView media /> }).collect_view()}
        </section>
    }
    .into_any()
}
