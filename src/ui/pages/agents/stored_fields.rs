//! The fields of a stored agent or team, and what each offers.

use leptos::prelude::*;

use super::picker::{Labels, picker};
use crate::agno::component::{Blueprint, DEFAULT_MEMORY, Pick, TEAM_MODES};
use crate::agno::entity::Kind;
use crate::agno::registry::{Model, Registry};
use crate::agno::slug::id_for;
use crate::state::Inventory;
use crate::ui::widgets::{Control, Field};
use crate::words::t;

const HISTORY_TURNS: [u64; 4] = [1, 3, 10, 30];

/// An id that follows a name, until the user types one.
pub fn id_field(id: RwSignal<String>, name: RwSignal<String>, is_new: bool) -> AnyView {
    Effect::new(move |before: Option<String>| {
        let suggested = id_for(&String::from(js_sys::JsString::from(name.get()).normalize("NFKD")));
        if is_new && id.get_untracked() == before.unwrap_or_default() {
            id.set(suggested.clone());
        }
        suggested
    });
    view! { <Field label=t!(agents.id) name="id" value=id control=if is_new { Control::Line } else { Control::Fixed } /> }
        .into_any()
}

#[derive(Clone, Copy, Default)]
pub struct StoredFields {
    base: RwSignal<Blueprint>,
    pub id: RwSignal<String>,
    name: RwSignal<String>,
    description: RwSignal<String>,
    instructions: RwSignal<String>,
    model: RwSignal<String>,
    mode: RwSignal<String>,
    knowledge: RwSignal<String>,
    memory: RwSignal<String>,
    history_turns: RwSignal<String>,
    pub tools: RwSignal<Vec<Pick>>,
    members: RwSignal<Vec<Pick>>,
}

fn written(model: &Model) -> String {
    if model.id.is_empty() { String::new() } else { format!("{}:{}", model.provider, model.id) }
}

/// A choice that also holds the field's present value, which a config may have from elsewhere.
fn choice(offered: impl IntoIterator<Item = (String, String)>, present: RwSignal<String>) -> Control {
    let present = present.get_untracked();
    let mut options: Vec<(String, String)> = Vec::new();
    for option in offered.into_iter().chain([(present.clone(), present)]) {
        if !options.iter().any(|(value, _)| *value == option.0) {
            options.push(option);
        }
    }
    Control::Choice(options)
}

impl StoredFields {
    pub fn show(self, blueprint: Blueprint) {
        self.id.set(blueprint.key.id.clone());
        self.name.set(blueprint.name.clone());
        self.description.set(blueprint.description.clone());
        self.instructions.set(blueprint.instructions.clone());
        self.model.set(written(&blueprint.model));
        self.mode.set(blueprint.mode.clone());
        self.knowledge.set(blueprint.knowledge.clone());
        self.memory.set(blueprint.memory.clone());
        self.history_turns.set(blueprint.history_turns.to_string());
        self.tools.set(blueprint.tools.clone());
        self.members.set(blueprint.members.clone());
        self.base.set(blueprint);
    }

    pub fn read(self) -> Blueprint {
        let mut blueprint = self.base.get();
        let model = self.model.get();
        let (provider, id) = model.trim().split_once(':').unwrap_or(("", model.trim()));
        blueprint.model = Model { provider: provider.into(), id: id.into() };
        blueprint.key.id = self.id.get().trim().into();
        blueprint.name = self.name.get();
        blueprint.description = self.description.get();
        blueprint.instructions = self.instructions.get();
        blueprint.mode = self.mode.get();
        blueprint.knowledge = self.knowledge.get();
        blueprint.memory = self.memory.get();
        blueprint.history_turns = self.history_turns.get().parse().unwrap_or_default();
        blueprint.tools = self.tools.get();
        blueprint.members = self.members.get();
        blueprint
    }

    /// Drawn again after each `show`, which may bring values that were not on offer.
    pub fn view(self, inventory: &Inventory, is_new: bool) -> AnyView {
        let registry = inventory.registry.clone().unwrap_or_default();
        let key = self.base.get().key;
        let (model, model_hint) = match registry.models.is_empty() {
            true => (Control::Line, t!(agents.model_hint)),
            false => {
                let option = |model: &Model| (written(model), format!("{} ({})", model.id, model.provider));
                (choice(registry.models.iter().map(option), self.model), "")
            }
        };
        let team = (key.kind == Kind::Team).then(|| {
            let modes = choice(TEAM_MODES.map(|mode| (mode.into(), mode.into())), self.mode);
            let mut members = inventory.listings();
            // A team cannot hold itself, also by way of another team.
            members.retain(|listing| listing.can_join && (is_new || listing.entity.find(&key.id).is_none()));
            let members = members.into_iter().map(|one| (Pick::of_member(&one.entity.key), one.entity.name)).collect();
            view! {
                <Field label=t!(agents.mode) name="mode" value=self.mode control=modes />
                {picker(
                    Labels {
                        title: t!(agents.members),
                        search: t!(agents.search_members),
                        field: "members",
                    },
                    members,
                    self.members,
                )}
            }
        });
        let tools = offered_tools(inventory, &registry);
        view! {
            <div class="pair">
                <Field label=t!(common.name) name="name" value=self.name />
                {id_field(self.id, self.name, is_new)}
            </div>
            <Field label=t!(agents.description) name="description" value=self.description />
            <Field label=t!(common.model) name="model" value=self.model control=model hint=model_hint />
            <Field label=t!(agents.instructions) name="instructions" value=self.instructions control=Control::Lines />
            {self.context(&registry)}
            {team}
            {picker(
                Labels {
                    title: t!(agents.tools),
                    search: t!(common.search_tools),
                    field: "tools",
                },
                tools,
                self.tools,
            )}
        }
        .into_any()
    }

    /// What the model is told besides the instructions.
    fn context(self, registry: &Registry) -> AnyView {
        let none = |value: &str| [(value.to_owned(), t!(agents.none).to_owned())].into_iter();
        let bases = registry.knowledge.iter().map(|name| (name.clone(), name.clone()));
        let knowledge = choice(none("").chain(bases), self.knowledge);
        let default_manager = (DEFAULT_MEMORY.into(), t!(agents.agnos_default).into());
        let memory = choice(none("").chain([default_manager]).chain(registry.memory_managers.clone()), self.memory);
        let mut turns = Vec::from(HISTORY_TURNS);
        turns.extend(self.history_turns.get_untracked().parse::<u64>());
        let turns = turns.into_iter().map(|turns| (turns.to_string(), t!(agents.last_turns, count = turns)));
        let history = choice(none("0").chain(turns), self.history_turns);
        view! {
            <div class="pair three">
                <Field label=t!(agents.knowledge) name="knowledge" value=self.knowledge control=knowledge />
                <Field label=t!(agents.memory) name="memory" value=self.memory control=memory />
                <Field label=t!(agents.history) name="history_turns" value=self.history_turns control=history />
            </div>
        }
        .into_any()
    }
}

fn offered_tools(inventory: &Inventory, registry: &Registry) -> Vec<(Pick, String)> {
    // The registry goes on listing a disabled stdio server.
    let servers = inventory.managed.iter().flat_map(|managed| &managed.servers);
    let disabled: Vec<_> = servers.filter(|server| !server.state.is_enabled).map(|server| &server.name).collect();
    let mut tools = Vec::new();
    for toolkit in registry.toolkits.iter().filter(|toolkit| !disabled.contains(&&toolkit.name)) {
        for tool in &toolkit.tools {
            let option = (Pick::of_tool(toolkit, tool), tool.name.clone());
            if !tools.contains(&option) {
                tools.push(option);
            }
        }
    }
    tools
}
