//! The form of a stored agent or team.

use leptos::prelude::*;

use super::Stock;
use super::actions::save;
use crate::agno::component::{Blueprint, Pick, TEAM_MODES, slug};
use crate::agno::entity::Kind;
use crate::agno::registry::Model;
use crate::state::{App, is_match};
use crate::ui::widgets::{Attempt, Control, Field, FormDialog, search_box};

/// More options than this get a search box.
const FEW: usize = 8;

/// An id that follows a name, until the user types one.
pub(super) fn id_field(id: RwSignal<String>, name: RwSignal<String>, is_new: bool) -> AnyView {
    Effect::new(move |before: Option<String>| {
        if is_new && id.get_untracked() == before.unwrap_or_default() {
            id.set(slug(&name.get_untracked()));
        }
        slug(&name.get())
    });
    view! { <Field label="Id" name="id" value=id control=if is_new { Control::Line } else { Control::Fixed } /> }
        .into_any()
}

pub fn stored_form(blueprint: Blueprint, is_new: bool, on_close: Callback<()>) -> AnyView {
    let (app, inventory, attempt) = (App::get(), Stock::get().get_untracked(), Attempt::default());
    let (kind, registry) = (blueprint.key.kind, inventory.registry.clone().unwrap_or_default());
    let title = if is_new { format!("New {}", kind.name()) } else { format!("Edit {}", blueprint.name) };

    let written = |model: &Model| format!("{}:{}", model.provider, model.id);
    let known = Some(&blueprint.model).filter(|model| !model.id.is_empty()).into_iter().chain(&registry.models);
    let mut models: Vec<(String, String)> = Vec::new();
    for option in known.map(|model| (written(model), format!("{} ({})", model.id, model.provider))) {
        models.extend((!models.contains(&option)).then_some(option));
    }
    let model = RwSignal::new(models.first().map(|(value, _)| value.clone()).unwrap_or_default());
    let (model_control, model_hint) = match registry.models.is_empty() {
        true => (Control::Line, "The registry has none. Write provider:id, such as OpenAI:gpt-5"),
        false => (Control::Choice(models), ""),
    };

    // The registry goes on listing a disabled stdio server.
    let is_disabled = |name: &String| {
        inventory
            .managed
            .iter()
            .flat_map(|it| &it.servers)
            .any(|server| server.name == *name && !server.standing.is_enabled)
    };
    let all_tools =
        registry.toolkits.iter().filter(|toolkit| !is_disabled(&toolkit.name)).flat_map(|toolkit| {
            toolkit.tools.iter().map(move |tool| (Pick::of_tool(toolkit, tool), tool.name.clone()))
        });
    let all_tools: Vec<_> = all_tools.collect();
    // A team cannot hold itself, also by way of another team.
    let can_join = |listing: &&crate::state::Listing| {
        listing.can_join && (is_new || listing.entity.find(&blueprint.key.id).is_none())
    };
    let all_members: Vec<_> = inventory
        .listings()
        .iter()
        .filter(can_join)
        .map(|one| (Pick::of_member(&one.entity.key), one.entity.name.clone()))
        .collect();

    let teams = Some(inventory.teams_of(&blueprint.key).join(", ")).filter(|teams| !teams.is_empty());
    let pinning = teams.map(|teams| {
        format!("A team keeps the version that it was saved with. To use this edit in {teams}, save that again.")
    });
    let [name, id, description, instructions, mode] =
        [&blueprint.name, &blueprint.key.id, &blueprint.description, &blueprint.instructions, &blueprint.mode]
            .map(|text| RwSignal::new(text.clone()));
    let (tools, members) = (RwSignal::new(blueprint.tools.clone()), RwSignal::new(blueprint.members.clone()));
    let on_submit = Callback::new(move |()| {
        let mut edited = blueprint.clone();
        let typed = model.get();
        let (provider, model_id) = typed.trim().split_once(':').unwrap_or(("", typed.trim()));
        edited.model = Model { provider: provider.into(), id: model_id.into() };
        (edited.name, edited.key.id, edited.mode) = (name.get(), id.get().trim().into(), mode.get());
        (edited.description, edited.instructions) = (description.get(), instructions.get());
        (edited.tools, edited.members) = (tools.get(), members.get());
        let mut mistakes = edited.mistakes(is_new);
        if is_new && inventory.catalog.find(&edited.key).is_some() {
            mistakes.push(("id".into(), "Another agent, team or workflow has this id.".into()));
        }
        if mistakes.is_empty() {
            save(app, attempt, edited.save(is_new), on_close)
        } else {
            attempt.mistakes.set(mistakes)
        }
    });
    let modes = Control::Choice(TEAM_MODES.map(|mode| (mode.into(), mode.into())).into());
    view! {
        <FormDialog title action="Save" attempt on_submit on_close>
            <div class="pair"><Field label="Name" name="name" value=name />{id_field(id, name, is_new)}</div>
            <Field label="Description" name="description" value=description />
            <Field label="Model" name="model" value=model control=model_control hint=model_hint />
            <Field label="Instructions" name="instructions" value=instructions control=Control::Lines />
            {(kind == Kind::Team).then(|| view! {
                <Field label="Mode" name="mode" value=mode control=modes />
                {picker("Members", all_members, members, attempt.mistake("members"))}
            })}
            {picker("Tools", all_tools, tools, attempt.mistake("tools"))}
            {pinning.map(|text| view! { <small>{text}</small> })}
        </FormDialog>
    }
    .into_any()
}

/// A checkbox for each option, and for whatever was picked before and is no longer on offer.
fn picker(
    title: &'static str,
    mut options: Vec<(Pick, String)>,
    picked: RwSignal<Vec<Pick>>,
    mistake: AnyView,
) -> AnyView {
    for pick in picked.get_untracked() {
        if !options.iter().any(|(option, _)| option.is(&pick)) {
            options.push((pick.clone(), format!("{} (not in the registry)", pick.id)));
        }
    }
    let typed = RwSignal::new(String::new());
    let search = (options.len() > FEW)
        .then(|| search_box(if title == "Tools" { "Search tools" } else { "Search members" }, "Search", typed));
    let is_empty = options.is_empty();
    let option = move |(pick, label): (Pick, String)| {
        let (words, group) = (format!("{label} {}", pick.group), pick.group.clone());
        let is_picked = picked.with_untracked(|all| all.iter().any(|other| other.is(&pick)));
        let toggle = move |event| {
            picked.update(|all| {
                all.retain(|other| !other.is(&pick));
                all.extend(event_target_checked(&event).then(|| pick.clone()));
            });
        };
        view! {
            <label class="check" hidden=move || !is_match(&words, &typed.get())>
                <input type="checkbox" checked=is_picked on:change=toggle /><span class="cut">{label}" "<small>{group}</small></span>
            </label>
        }
    };
    view! {
        <fieldset class="question">
            <legend>{title}</legend>
            {search}
            <div class="picks">{options.into_iter().map(option).collect_view()}</div>
            {is_empty.then(|| view! { <small>"The server's registry has none."</small> })}
            {mistake}
        </fieldset>
    }
    .into_any()
}
