//! Choosing a stored agent's tools, or a team's members.

use leptos::prelude::*;

use crate::agno::component::Pick;
use crate::state::is_match;
use crate::ui::widgets::{Attempt, search_box};
use crate::words::t;

/// More options than this get a search box.
const FEW: usize = 8;

pub struct Labels {
    pub title: &'static str,
    pub search: &'static str,
    pub field: &'static str,
}

/// A checkbox for each option, and for whatever was picked and is not on offer.
pub fn picker(labels: Labels, offered: Vec<(Pick, String)>, picked: RwSignal<Vec<Pick>>) -> AnyView {
    let typed = RwSignal::new(String::new());
    let search = (offered.len() > FEW).then(|| search_box(labels.search, t!(agents.search), typed));
    let options = Memo::new(move |earlier: Option<&Vec<(Pick, String)>>| {
        let mut options = earlier.unwrap_or(&offered).clone();
        for pick in picked.get() {
            if !options.iter().any(|(option, _)| *option == pick) {
                options.push((pick.clone(), t!(agents.not_available, id = pick.id)));
            }
        }
        options
    });
    let option = move |(pick, label): (Pick, String)| {
        let words = format!("{label} {}", pick.group);
        let group = pick.group.clone();
        let title = label.clone();
        let pick = StoredValue::new(pick);
        let is_picked = move || picked.with(|all| pick.with_value(|pick| all.contains(pick)));
        let toggle = move |event| {
            let pick = pick.get_value();
            picked.update(|all| {
                all.retain(|other| *other != pick);
                if event_target_checked(&event) {
                    all.push(pick);
                }
            });
        };
        view! {
            <label class="check" title=title hidden=move || !is_match(&words, &typed.get())>
                <input type="checkbox" prop:checked=is_picked on:change=toggle />
                <span class="cut">{label}" "<small>{group}</small></span>
            </label>
        }
    };
    view! {
        <fieldset class="question">
            <legend>{labels.title}</legend>
            {search}
            <div class="picks">{move || options.get().into_iter().map(option).collect_view()}</div>
            {move || options.with(Vec::is_empty).then(|| view! { <small>{t!(agents.registry_has_none)}</small> })}
            {expect_context::<Attempt>().mistake(labels.field)}
        </fieldset>
    }
    .into_any()
}
