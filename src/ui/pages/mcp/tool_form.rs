//! Calling a server's tool by hand, in a form made from its schema.

use leptos::prelude::*;

use crate::agno::error::ApiError;
use crate::agno::manage::{Parameter, Server, ToolOutcome, call_tool};
use crate::agno::tool::error_words;
use crate::model::Status;
use crate::state::App;
use crate::ui::run::content::{MediaView, ValueView};
use crate::ui::widgets::{Attempt, Control, CopyButton, Field, FormDialog, Intent, Look, StatusTag};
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
    let entries = StoredValue::new(Vec::<(Parameter, RwSignal<String>)>::new());
    let server_name = server.name.clone();
    let fields = move || {
        let tool = server.tools.iter().find(|tool| tool.name == chosen.get())?;
        let parameters = Parameter::all_in(tool.parameters.json());
        entries.set_value(parameters.into_iter().map(|parameter| (parameter, RwSignal::default())).collect());
        attempt.mistakes.set(Vec::new());
        let fields =
            entries.with_value(|all| all.iter().map(|(parameter, typed)| field(parameter, *typed)).collect_view());
        Some(view! {
            <p class="muted verbatim" dir="auto">
                {tool.description.clone()}
            </p>
            {fields}
        })
    };
    let on_submit = Callback::new(move |()| {
        let entries = entries.get_value();
        let mut arguments = Vec::new();
        let mut mistakes = Vec::new();
        for (parameter, typed) in &entries {
            match parameter.parse(&typed.get()) {
                Ok(value) => arguments.extend(value.map(|value| (parameter.name.as_str(), value))),
                Err(why) => mistakes.push((field_name(parameter), why.to_string())),
            }
        }
        if !mistakes.is_empty() {
            return attempt.mistakes.set(mistakes);
        }
        let tool = chosen.get();
        let call = call_tool(&server_name, &tool, &arguments);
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

/// Apart from the names of the form's own fields.
fn field_name(parameter: &Parameter) -> String {
    format!("arguments.{}", parameter.name)
}

fn field(parameter: &Parameter, value: RwSignal<String>) -> AnyView {
    let is_json = matches!(parameter.type_name.as_str(), "array" | "object");
    let control = if !parameter.choices.is_empty() {
        let options = parameter.choices.iter().map(|choice| (choice.json().raw().to_owned(), choice.json().display()));
        Control::Choice([Default::default()].into_iter().chain(options).collect())
    } else if is_json {
        Control::Lines
    } else {
        Control::Growing
    };
    let mut hints = vec![if is_json { format!("JSON {}", parameter.type_name) } else { parameter.type_name.clone() }];
    match &parameter.default {
        Some(default) => hints.push(t!(mcp.if_empty, value = default.json().raw())),
        None if !parameter.is_required => hints.push(t!(common.optional_hint).into()),
        None => {}
    }
    hints.push(parameter.description.clone());
    hints.retain(|hint| !hint.is_empty());
    view! { <Field label=parameter.name.clone() name=field_name(parameter) value control hint=hints.join(" · ") /> }
        .into_any()
}

fn result(tool: String, outcome: ToolOutcome) -> AnyView {
    let ToolOutcome { result, has_failed, seconds, media } = outcome;
    let look = Look::of_run(&if has_failed { Status::Failed(String::new()) } else { Status::Completed });
    let text = result.json().display();
    let body = match has_failed {
        true => view! { <p class="mistake verbatim">{error_words(&result)}</p> }.into_any(),
        false => view! { <ValueView value=result /> }.into_any(),
    };
    view! {
        <section class="box hint" aria-label=t!(common.result)>
            <div class="row">
                <StatusTag look />
                <code class="cut">{tool}</code>
                <small class="end">{duration(seconds)}</small>
                <CopyButton label=t!(common.copy_result) text=move || text.clone() />
            </div>
            {body}
            {media.into_iter().map(|media| view! { <MediaView media /> }).collect_view()}
        </section>
    }
    .into_any()
}
