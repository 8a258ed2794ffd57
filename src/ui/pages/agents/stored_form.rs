//! The form of a stored agent or team.

use std::sync::Arc;

use leptos::prelude::*;

use super::stored_fields::StoredFields;
use crate::agno::component::{self, Blueprint, Caution, Loss, Version};
use crate::agno::entity::Kind;
use crate::state::{App, IdUse, Inventory, Saving};
use crate::ui::managing::CurrentInventory;
use crate::ui::managing::saving::save;
use crate::ui::widgets::{Attempt, Check, FormDialog, Notice, Tone, button};
use crate::words::{t, t_view};

pub enum Start {
    Blank,
    Copy {
        lost: Vec<Loss>,
    },
    /// An edit of this version.
    Version(u64),
}

#[derive(Clone, Copy)]
struct StoredForm {
    app: App,
    attempt: Attempt,
    fields: StoredFields,
    /// The number of the version that is being edited.
    edited: RwSignal<Option<u64>>,
    /// The id that was last refused because something deleted has it.
    deleted_id: RwSignal<Option<String>>,
    on_close: Callback<()>,
}

pub fn stored_form(mut blueprint: Blueprint, start: Start, on_close: Callback<()>) -> AnyView {
    let inventory = CurrentInventory::get().get_untracked();
    let registry = inventory.registry.clone().unwrap_or_default();
    let (title, edited, lost) = match start {
        Start::Blank if blueprint.key.kind == Kind::Team => (t!(agents.new_team).into(), None, Vec::new()),
        Start::Blank => (t!(agents.new_agent).into(), None, Vec::new()),
        Start::Copy { lost } => (t!(agents.duplicate_name, name = blueprint.name), None, lost),
        Start::Version(number) => (t!(common.edit_name, name = blueprint.name), Some(number), Vec::new()),
    };
    let is_new = edited.is_none();
    if is_new && !blueprint.name.is_empty() {
        blueprint.name = t!(agents.name_of_copy, name = blueprint.name);
        blueprint.key.id.clear();
    }
    if blueprint.model.id.is_empty() {
        blueprint.model = registry.models.first().cloned().unwrap_or_default();
    }
    let teams = inventory.teams_of(&blueprint.key).join(", ");
    let pinning = (!teams.is_empty()).then(|| {
        let text = t!(agents.team_keeps_version, teams);
        view! { <small>{text}</small> }
    });
    let form = StoredForm {
        app: App::get(),
        attempt: Attempt::default(),
        fields: StoredFields::default(),
        edited: RwSignal::new(edited),
        deleted_id: RwSignal::new(None),
        on_close,
    };
    form.fields.show(blueprint);

    let is_cautious = RwSignal::new(true);
    let in_doubt = Memo::new(move |_| {
        let doubtful = form.fields.tools.get().into_iter().filter(|tool| tool.is_in_doubt(&registry));
        doubtful.map(|tool| tool.id).collect::<Vec<_>>().join(", ")
    });
    let has_doubts = Memo::new(move |_| !in_doubt.with(String::is_empty));
    let for_saving = Arc::clone(&inventory);
    let on_submit = Callback::new(move |()| {
        let caution = match is_cautious.get() {
            false => Caution::Waived,
            true if for_saving.catalog.is_v3() => Caution::Taken,
            true => Caution::TakenForAll,
        };
        form.submit(caution, Arc::clone(&for_saving));
    });
    view! {
        <FormDialog title action=t!(common.save) attempt=form.attempt on_submit on_close>
            {losses(lost)}
            {move || form.fields.view(&inventory, is_new)}
            {move || has_doubts.get().then(|| doubts(in_doubt, is_cautious))}
            {pinning}
            {move || form.restore_offer()}
        </FormDialog>
    }
    .into_any()
}

fn losses(lost: Vec<Loss>) -> AnyView {
    let rows = lost.into_iter().map(|loss| view! { <li>{loss.to_string()}</li> }).collect_view();
    let notice = (!rows.is_empty()).then(|| {
        view! {
            <Notice tone=Tone::Warning>
                <b>{t!(agents.not_carried_over)}</b>
                <ul class="affected">{rows}</ul>
            </Notice>
        }
    });
    notice.into_any()
}

fn doubts(tools: Memo<String>, is_cautious: RwSignal<bool>) -> AnyView {
    view! {
        <div class="box hint">
            <Check label=t!(agents.ask_for_approval) value=is_cautious />
            <small>{t_view!(agents.approval_unknown, tools = move || tools.get(), <code> = <code />)}</small>
        </div>
    }
    .into_any()
}

impl StoredForm {
    fn submit(self, caution: Caution, inventory: Arc<Inventory>) {
        let Self { app, attempt, .. } = self;
        let blueprint = self.fields.read();
        let edited = self.edited.get();
        let flaws = blueprint.flaws(edited.is_none());
        if !flaws.is_empty() {
            return attempt
                .mistakes
                .set(flaws.iter().map(|(field, flaw)| (field.to_string(), flaw.to_string())).collect());
        }
        attempt.run(async move {
            match edited {
                Some(edited) => match app.save_stored(&blueprint, edited, caution).await? {
                    Saving::Done => _ = self.on_close.try_run(()),
                    Saving::Overtaken(newer) => self.catch_up(&newer),
                },
                None => match app.create_stored(&blueprint, caution, &inventory).await? {
                    None => _ = self.on_close.try_run(()),
                    Some(taken) => self.refuse_id(blueprint.key.id, taken),
                },
            }
            Ok(())
        });
    }

    fn refuse_id(self, id: String, taken: IdUse) {
        let why = match taken {
            IdUse::Deleted => {
                self.deleted_id.try_set(Some(id));
                t!(agents.id_was_deleted)
            }
            IdUse::Remote => t!(agents.id_is_remote),
            IdUse::Present => t!(agents.id_is_taken),
        };
        self.attempt.object("id", why);
    }

    fn restore_offer(self) -> Option<AnyView> {
        let id = self.deleted_id.get().filter(|id| id == self.fields.id.get().trim())?;
        let label = t!(agents.restore_the_deleted, id);
        let restore = move || self.attempt.run(save(self.app, component::restore(&id), self.on_close));
        Some(
            view! { <div class="row wrap">{button("", label, restore)}<small>{t!(agents.restores_as_it_was)}</small></div> }
            .into_any(),
        )
    }

    /// Puts what the user has changed on top of a version that was saved meanwhile.
    fn catch_up(self, newer: &Version) {
        if self.edited.try_set(Some(newer.number)).is_some() {
            return;
        }
        let (merged, clashes) = untrack(|| self.fields.read()).rebased(&newer.blueprint);
        self.fields.show(merged);
        self.app.discover();
        let number = newer.number;
        for (field, theirs) in clashes {
            let why = match theirs.is_empty() {
                true => t!(agents.clash_with_nothing, number),
                false => t!(agents.clash, number, theirs),
            };
            self.attempt.object(field, why);
        }
        self.attempt.object("", t!(agents.overtaken, number));
    }
}
