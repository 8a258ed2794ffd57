//! Cards side by side.

use leptos::prelude::*;

use super::card::{RunCard, StepCard};
use super::container::StepContainer;
use super::mcp::{McpCard, McpGroups};
use super::{Directory, TaskList};
use crate::agno::step::StepKind;
use crate::model::views::McpGroup;
use crate::model::{PartId, PartKind, RunId, Source, TurnId};
use crate::state::Chat;
use crate::ui::widgets::note;
use crate::words::t;

fn mcp_groups(turn: TurnId) -> Memo<Vec<McpGroup>> {
    let chat = Chat::get();
    let directory = Directory::get();
    Memo::new(move |_| chat.outline(turn, |all| all.mcp_groups(turn, &directory.server_of())))
}

/// Worked out once for a turn, for all the lanes in it.
pub fn provide_mcp_groups(turn: TurnId) {
    provide_context(McpGroups(turn, mcp_groups(turn)));
}

pub fn process_count(turn: TurnId) -> Memo<usize> {
    let chat = Chat::get();
    let groups = mcp_groups(turn);
    Memo::new(move |_| chat.outline(turn, |all| all.top_cards(all[turn].root)) + groups.with(Vec::len))
}

fn servers_at(anchor: PartId) -> Memo<Vec<String>> {
    let McpGroups(_, groups) = expect_context();
    Memo::new(move |_| {
        groups.with(|groups| {
            groups.iter().filter(|group| group.anchor == anchor).map(|group| group.server.clone()).collect()
        })
    })
}

/// The runs of a `PartKind::Lane`, and the MCP servers that they were the first to call.
#[component]
pub fn Lane(part: PartId) -> impl IntoView {
    let chat = Chat::get();
    let servers = servers_at(part);
    let runs =
        move || chat.part(part, |part| if let PartKind::Lane(runs) = &part.kind { runs.clone() } else { Vec::new() });
    let card = move |run: RunId| match chat.peek(|all| all[run].source.clone()) {
        Source::Entity(_) => view! { <RunCard run /> }.into_any(),
        Source::Step(StepKind::Step) => view! { <StepCard step=run /> }.into_any(),
        Source::Step(kind) => view! { <StepContainer run kind /> }.into_any(),
    };
    view! {
        <div class="lane">
            <For each=runs key=|run| *run children=card />
            <For each=move || servers.get() key=Clone::clone let:server>
                <McpCard server />
            </For>
        </div>
    }
}

/// The card of the server that the tool call `part` was the first to call.
#[component]
pub fn McpLane(part: PartId) -> impl IntoView {
    let chat = Chat::get();
    let directory = Directory::get();
    // Other calls do not follow the groups, or each new call would wake all before it.
    let is_mcp = Memo::new(move |_| {
        chat.part(part, |_| chat.peek(|all| all.mcp_server(part, &directory.server_of())).is_some())
    });
    let servers = servers_at(part);
    move || {
        is_mcp.get().then(|| servers.get().pop()).flatten().map(|server| {
            view! {
                <div class="lane">
                    <McpCard server />
                </div>
            }
        })
    }
}

/// All the cards of a turn, without the text between them.
#[component]
pub fn ProcessList(turn: TurnId) -> impl IntoView {
    let chat = Chat::get();
    provide_mcp_groups(turn);
    let count = process_count(turn);
    let root = Memo::new(move |_| chat.turn(turn, |turn| turn.root));
    let lane = move |part: PartId| match chat
        .peek(|all| (matches!(all[part].kind, PartKind::Lane(_)), all[part].tool().is_some()))
    {
        (true, _) => view! { <Lane part /> }.into_any(),
        (_, true) => view! { <McpLane part /> }.into_any(),
        _ => ().into_any(),
    };
    view! {
        {move || view! { <TaskList run=root.get() /> }}
        <For each=move || chat.run(root.get(), |run| run.parts.clone()) key=|part| *part children=lane />
        <Show when=move || { count.get() == 0 }>{note(t!(process.no_cards_yet))}</Show>
    }
}
