//! Saves a run or a session, after showing what the file will hold.

use leptos::prelude::*;

use crate::agno::error::ApiError;
use crate::agno::export::Included;
use crate::agno::secret::without_token;
use crate::agno::slug::slug;
use crate::browser::files::{download, download_blob, gather};
use crate::model::{Recorded, RunFile, TurnId};
use crate::state::{Archive, Chat};
use crate::ui::run::process::Directory;
use crate::ui::widgets::{Attempt, Check, Control, Field, FormDialog, Intent};
use crate::words::t;

pub fn export_dialog(turn: TurnId, on_close: Callback<()>) -> AnyView {
    let chat = Chat::get();
    let directory = Directory::get();
    let attempt = Attempt::default();
    let Some(archive) = Archive::find().map(StoredValue::new_local) else { return ().into_any() };
    let form = RwSignal::new("run".to_owned());
    let system_prompts = RwSignal::new(false);
    let attachments = RwSignal::new(false);
    let is_markdown = Memo::new(move |_| form.get() == "markdown");
    let turns = move || if form.get() == "run" { vec![turn] } else { chat.turns(<[_]>::to_vec) };
    let contents = move || {
        let recorded: Vec<_> = turns().into_iter().map(|turn| archive.get_value().peek(turn)).collect();
        let events: usize = recorded.iter().map(|turn| turn.log.borrow().entries().len()).sum();
        let stored = recorded.iter().filter(|turn| !turn.is_watched()).count();
        let lines = [
            Some(t!(export.includes_messages, messages = t!(counts.messages, count = recorded.len()))),
            (!is_markdown.get()).then(|| t!(export.includes_state).into()),
            (!is_markdown.get() && events > 0)
                .then(|| t!(export.includes_events, events = t!(counts.events, count = events))),
            (!is_markdown.get() && stored > 0)
                .then(|| t!(export.includes_rows, runs = t!(counts.runs, count = stored))),
        ];
        lines.into_iter().flatten().map(|line| view! { <li>{line}</li> }).collect_view()
    };
    let on_submit = Callback::new(move |()| {
        let archive = archive.get_value();
        let turns = turns();
        let prompt = chat.peek(|all| turns.first().map(|turn| without_token(&all[*turn].prompt, &archive.token())));
        let first = prompt.map(|prompt| slug(&prompt.chars().take(48).collect::<String>()));
        let name = first.filter(|name| !name.is_empty()).unwrap_or_else(|| "run".into());
        if is_markdown.get() {
            download(
                &format!("{name}.md"),
                without_token(&chat.peek(|all| all.to_markdown()), &archive.token()).as_bytes(),
            );
            return on_close.run(());
        }
        let included = Included { system_prompts: system_prompts.get(), attachments: attachments.get() };
        let mcp_tools = chat.peek(|all| all.mcp_tools(&turns, &directory.server_of()));
        let entity = chat.peek(|all| all.root(turn).entity().cloned());
        let plans = Vec::from_iter(entity.and_then(|key| Some((key.clone(), directory.plan(&key)?))));
        attempt.run(async move {
            let at_hand: Vec<_> = turns.iter().map(|turn| archive.peek(*turn)).collect();
            let needs_rows = included.system_prompts || !at_hand.iter().all(Recorded::is_watched);
            let turns = if needs_rows { archive.fetch(&turns).await? } else { at_hand };
            let file = RunFile { turns, mcp_tools, plans, ..RunFile::default() };
            let watched = || file.turns.iter().filter(|turn| turn.is_watched()).count();
            let watched_before = watched();
            let blob = gather(file.write(included, &archive.token())).await.ok_or(ApiError::TooLarge)?;
            let refusal = match RunFile::check_size(blob.size()) {
                Ok(()) if watched() < watched_before => Some(t!(export.events_dropped).into()),
                Ok(()) => (watched_before == 0 && file.turns.iter().all(|turn| turn.rows.is_empty()))
                    .then(|| t!(export.nothing_to_save).into()),
                Err(why) => Some(t!(export.too_large, why)),
            };
            match refusal {
                Some(why) => _ = attempt.mistakes.try_set(vec![(String::new(), why)]),
                None => {
                    download_blob(&format!("{name}.runlane.json"), &blob);
                    on_close.try_run(());
                }
            }
            Ok(())
        });
    });
    let forms = [
        ("run", t!(export.run_as_recording)),
        ("session", t!(export.session_as_recording)),
        ("markdown", t!(export.session_as_markdown)),
    ];
    let forms = Control::Choice(forms.map(|(value, label)| (value.into(), label.into())).into());
    view! {
        <FormDialog
            title=t!(export.export).to_owned()
            action=t!(common.save)
            intent=Intent::Act
            attempt
            on_submit
            on_close
        >
            <Field label=t!(export.what_to_save) name="form" value=form control=forms />
            <div class="markdown export-contents">
                <b>{t!(export.the_file_includes)}</b>
                <ul>{contents}</ul>
            </div>
            {move || {
                (!is_markdown.get())
                    .then(|| {
                        view! {
                            <Check label=t!(export.include_system_prompts) value=system_prompts />
                            <Check label=t!(export.include_attachments) value=attachments />
                            <Show when=move || system_prompts.get()>
                                <small>{t!(export.prompts_warning)}</small>
                            </Show>
                        }
                    })
            }}
            <small>{t!(export.never_the_token)}</small>
        </FormDialog>
    }
    .into_any()
}
