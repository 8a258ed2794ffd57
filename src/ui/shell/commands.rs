//! What the palette lists, and what choosing it does.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::state::{App, Focus, ListPhase, Listing, Route, RunDialog, SessionList, Theme, is_match};
use crate::ui::pages::PAGES;
use crate::ui::run::workbench::Shown;
use crate::ui::widgets::{aria, note, pick_recording, search_note, waiting};
use crate::words::figures::clip;
use crate::words::t;

const MAX_SHOWN: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum Open {
    Palette,
    Shortcuts,
}

#[derive(Clone, PartialEq)]
enum Action {
    Go(Route),
    Find,
    Inspect,
    Export,
    OpenRecording,
    PlayDemo,
    Sidebar,
    Panel,
    Theme(Theme),
    Shortcuts,
}

#[derive(Clone, PartialEq)]
struct Command {
    label: String,
    kind: &'static str,
    keywords: String,
    action: Action,
}

fn actions(app: App, focus: Option<Focus>) -> Vec<Command> {
    let has_run = focus.is_some_and(|focus| focus.turn().is_some());
    let actions = [
        (app.catalog().is_some(), t!(common.new_chat), Action::Go(app.route_to(app.list.scope.get(), None))),
        (has_run, t!(common.find_in_conversation), Action::Find),
        (has_run, t!(shell.inspect_run), Action::Inspect),
        (has_run, t!(common.export_run), Action::Export),
        (true, t!(shell.open_recording), Action::OpenRecording),
        (true, t!(common.watch_the_demo), Action::PlayDemo),
        (true, t!(shell.show_or_hide_the_sidebar), Action::Sidebar),
        (focus.is_some(), t!(shell.show_or_hide_run_details), Action::Panel),
        (true, t!(shell.light_theme), Action::Theme(Theme::Light)),
        (true, t!(shell.dark_theme), Action::Theme(Theme::Dark)),
        (true, t!(shell.system_theme), Action::Theme(Theme::System)),
        (true, t!(shell.keyboard_shortcuts), Action::Shortcuts),
    ];
    let command = |kind, label: &str, action| Command { label: label.into(), kind, keywords: String::new(), action };
    let pages = PAGES
        .iter()
        .map(|page| command(t!(shell.kind_page), (page.label)(), Action::Go(app.route.get().on_page(page.address))));
    pages
        .chain(
            actions
                .into_iter()
                .filter(|it| it.0)
                .map(|(_, label, action)| command(t!(shell.kind_action), label, action)),
        )
        .collect()
}

fn perform(action: Action, app: App, focus: Option<Focus>, open: RwSignal<Option<Open>>) -> Option<()> {
    open.set(None);
    match action {
        Action::Go(route) => app.go(route),
        Action::Find => focus?.sought.set(Some(String::new())),
        Action::Inspect => focus?.dialog.set(Some(RunDialog::Inspect(focus?.root()?))),
        Action::Export => focus?.dialog.set(Some(RunDialog::Export(focus?.turn()?))),
        Action::OpenRecording => pick_recording(),
        Action::PlayDemo => app.play_demo(),
        Action::Sidebar => app.settings.sidebar_collapsed.set(!app.settings.sidebar_collapsed.get()),
        Action::Panel => app.settings.panel_collapsed.set(!app.settings.panel_collapsed.get()),
        Action::Theme(theme) => app.settings.theme.set(theme),
        Action::Shortcuts => open.set(Some(Open::Shortcuts)),
    }
    Some(())
}

#[component]
pub fn Commands(open: RwSignal<Option<Open>>, typed: RwSignal<String>) -> impl IntoView {
    let app = App::get();
    let focus = expect_context::<Shown>().focus();
    let input = NodeRef::<leptos::html::Input>::new();
    let at = RwSignal::new(0_usize);
    let inventory = app.use_inventory();
    Effect::new(move |_| input.get().map(|input| input.focus()));
    let sessions = SessionList::new(Signal::stored(None), typed);
    sessions.keep_current(app);
    Effect::watch(move || typed.track(), move |(), _, _| at.set(0), false);
    let commands = Memo::new(move |_| {
        let listings = inventory.value().map(|inventory| inventory.listings()).unwrap_or_default();
        let entities =
            app.catalog().map(|catalog| catalog.entities.clone()).unwrap_or_default().into_iter().map(|entity| {
                let listing = listings.iter().find(|listing| listing.entity.key == entity.key);
                let keywords = listing.map_or_else(|| entity.key.id.clone(), Listing::aliases);
                let kind = entity.key.kind.word();
                Command { label: entity.name, kind, keywords, action: Action::Go(app.route_to(Some(entity.key), None)) }
            });
        let sessions = sessions.matching().into_iter().map(|entry| {
            let action = Action::Go(app.route_to(Some(entry.entity), Some(entry.id)));
            Command { label: clip(&entry.name, 200), kind: t!(shell.kind_session), keywords: String::new(), action }
        });
        let is_wanted =
            |it: &Command| typed.with(|typed| is_match(&[&it.label, it.kind, &it.keywords].join(" "), typed));
        entities.chain(actions(app, focus)).chain(sessions).filter(is_wanted).take(MAX_SHOWN).collect::<Vec<_>>()
    });
    let choose =
        move |index: usize| _ = commands.get().get(index).map(|it| perform(it.action.clone(), app, focus, open));
    let on_key = move |event: KeyboardEvent| {
        let total = commands.with(Vec::len).max(1);
        match event.key().as_str() {
            "ArrowDown" => at.set((at.get() + 1) % total),
            "ArrowUp" => at.set((at.get() + total - 1) % total),
            "Enter" if !event.is_composing() => choose(at.get()),
            _ => return,
        }
        event.prevent_default();
        document()
            .get_element_by_id(&format!("command-{}", at.get()))
            .inspect(|option| option.scroll_into_view_with_bool(false));
    };
    let option = move |(index, command): (usize, Command)| {
        view! {
            <li
                id=format!("command-{index}")
                class="item row"
                role="option"
                aria-selected=aria(move || at.get() == index)
                on:click=move |_| choose(index)
            >
                <span class="cut" dir="auto">
                    {command.label}
                </span>
                <small class="end">{command.kind}</small>
            </li>
        }
    };
    let is_empty = move || commands.with(Vec::is_empty);
    let foot = move || match sessions.phase.get() {
        ListPhase::Loading if app.catalog().is_some() => {
            sessions.is_searching().then(|| waiting(t!(shell.searching_the_sessions)))
        }
        ListPhase::Failed(error) => Some(note(t!(shell.sessions_could_not_be_searched, error))),
        _ => search_note(sessions).or_else(|| is_empty().then(|| note(t!(common.nothing_matches_that)))),
    };
    view! {
        <input
            node_ref=input
            role="combobox"
            aria-label=t!(shell.search_and_commands)
            placeholder=t!(shell.palette_hint)
            autofocus
            aria-expanded=aria(move || !is_empty())
            aria-controls="commands"
            aria-activedescendant=move || (!is_empty()).then(|| format!("command-{}", at.get()))
            bind:value=typed
            on:keydown=on_key
        />
        <ul id="commands" role="listbox" aria-label=t!(shell.matches) hidden=is_empty>
            {move || commands.get().into_iter().enumerate().map(option).collect_view()}
        </ul>
        {foot}
    }
}
