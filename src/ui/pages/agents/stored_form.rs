//! The form of a stored agent or team.

use std::sync::Arc;

use leptos::prelude::*;

use super::stored_fields::StoredFields;
use crate::agno::component::{self, Blueprint, Caution, Version};
use crate::state::{App, IdUse, Inventory, Saving};
use crate::ui::managing::CurrentInventory;
use crate::ui::managing::saving::save;
use crate::ui::widgets::{Attempt, Check, FormDialog, Notice, Tone, button};

pub enum Start {
    Blank,
    /// `lost` has a sentence for each thing of the original that the copy lacks.
    Copy {
        lost: Vec<String>,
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
        Start::Blank => (format!("New {}", blueprint.key.kind.name()), None, Vec::new()),
        Start::Copy { lost } => (format!("Duplicate {}", blueprint.name), None, lost),
        Start::Version(number) => (format!("Edit {}", blueprint.name), Some(number), Vec::new()),
    };
    let is_new = edited.is_none();
    if is_new && !blueprint.name.is_empty() {
        blueprint.name += " copy";
        blueprint.key.id.clear();
    }
    if blueprint.model.id.is_empty() {
        blueprint.model = registry.models.first().cloned().unwrap_or_default();
    }
    let teams = inventory.teams_of(&blueprint.key).join(", ");
    let pinning = (!teams.is_empty()).then(|| {
        let text =
            format!("A team keeps the version that it was saved with. To use this edit in {teams}, save that again.");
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
        <FormDialog title action="Save" attempt=form.attempt on_submit on_close>
            {losses(lost)}
            {move || form.fields.view(&inventory, is_new)}
            {move || has_doubts.get().then(|| doubts(in_doubt, is_cautious))}
            {pinning}
            {move || form.restore_offer()}
        </FormDialog>
    }
    .into_any()
}

fn losses(lost: Vec<String>) -> AnyView {
    let rows = lost.into_iter().map(|sentence| view! { <li>{sentence}</li> }).collect_view();
    let notice = (!rows.is_empty()).then(|| {
        view! {
            <Notice tone=Tone::Warning>
                <b>"Not carried over"</b>
                <ul class="affected">{rows}</ul>
            </Notice>
        }
    });
    notice.into_any()
}

fn doubts(tools: Memo<String>, is_cautious: RwSignal<bool>) -> AnyView {
    view! {
        <div class="box hint">
            <Check label="Ask for approval wherever the code may" value=is_cautious />
            <small>
                "This server does not say whether "<code>{tools}</code>
                " must be approved. Untick this only if the code has no " <code>"@approval"</code>" there. Under "
                <code>"runlane.mount"</code>", the code decides."
            </small>
        </div>
    }
    .into_any()
}

impl StoredForm {
    fn submit(self, caution: Caution, inventory: Arc<Inventory>) {
        let Self { app, attempt, .. } = self;
        let blueprint = self.fields.read();
        let edited = self.edited.get();
        let mistakes = blueprint.mistakes(edited.is_none());
        if !mistakes.is_empty() {
            return attempt.mistakes.set(mistakes);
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
                "AgentOS keeps what was deleted under this id. Choose another id, or restore that below."
            }
            IdUse::Remote => "A remote agent has this id, even while it is disabled.",
            IdUse::Present => "Another agent, team or workflow has this id.",
        };
        self.attempt.object("id", why);
    }

    fn restore_offer(self) -> Option<AnyView> {
        let id = self.deleted_id.get().filter(|id| id == self.fields.id.get().trim())?;
        let label = format!("Restore the deleted {id}");
        let restore = move || self.attempt.run(save(self.app, component::restore(&id), self.on_close));
        Some(
            view! {
                <div class="row wrap">
                    {button("", label, restore)}<small>"As it was, without this form's changes"</small>
                </div>
            }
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
            let theirs = if theirs.is_empty() { "nothing".into() } else { format!("“{theirs}”") };
            self.attempt.object(field, format!("Version {number} has {theirs} here. Saving again replaces that."));
        }
        let advice = "The form now has its changes as well as yours. Look it over, and save again.";
        self.attempt
            .object("", format!("Not saved. Version {number} became current after you opened this form. {advice}"));
    }
}
