//! The card of an MCP server.

use icondata_lu::LuPlug;
use leptos::prelude::*;

use super::RunName;
use super::frame::{CancelButton, CardHead};
use crate::model::TurnId;
use crate::model::views::Elapsed;
use crate::model::views::McpGroup;
use crate::model::{PartId, Status};
use crate::state::{Chat, Focus, Scope};
use crate::ui::run::content::excerpt::call_line;
use crate::ui::run::turn::ToolCard;
use crate::ui::widgets::{Folded, Icon, Paged, elapsed_text};
use crate::words::t;

const LATEST_CALLS: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct McpGroups(pub TurnId, pub Memo<Vec<McpGroup>>);

/// One MCP server, with every call that this turn made to it.
#[component]
pub fn McpCard(server: String) -> impl IntoView {
    let chat = Chat::get();
    let focus = Focus::get();
    let McpGroups(turn, groups) = expect_context();
    let server = StoredValue::new(server);
    let group = Memo::new(move |_| {
        groups.with(|groups| groups.iter().find(|group| group.server == server.get_value()).cloned())
    });
    let status = Memo::new(move |_| group.get().map_or(Status::Completed, |group| group.status));
    let calls = Memo::new(move |_| group.get().map(|group| group.calls).unwrap_or_default());
    let time = move || {
        let group = group.get()?;
        let running = group.calls.iter().find_map(|call| {
            chat.peek(|all| (all.part_status(*call) == Status::Running).then(|| all[*call].span.start))
        });
        let so_far = group.seconds.unwrap_or(0.0) * 1000.0;
        Some(elapsed_text(running.map(|start| Elapsed::Since(start - so_far)).or(group.seconds.map(Elapsed::Seconds))?))
    };
    let open = RwSignal::new(false);
    let scope = move || Scope::Mcp(Some(server.get_value()));
    let latest = move || calls.with(|calls| calls[calls.len().saturating_sub(LATEST_CALLS)..].to_vec());
    let caller = move |part: PartId| view! { <RunName run=chat.peek(|all| all[part].run) /> }.into_any();
    let line = move |part: PartId| view! { <code class="cut">{move || chat.part(part, |part| part.tool().map(call_line))}</code> };
    view! {
        <div
            class="card mcp"
            class:open=open
            class:picked=move || focus.scope.get() == scope() && focus.turn() == Some(turn)
            role="group"
            aria-label=server.get_value()
        >
            <CardHead turn scope=scope() open status time=time.into_any()>
                <span class="face">
                    <Icon icon=LuPlug />
                </span>
                <b class="cut">{server.get_value()}</b>
                <span class="tag">"MCP"</span>
            </CardHead>
            <Folded open>
                <Paged
                    items=calls
                    page=50
                    from_end=true
                    item=move |part| view! { <ToolCard part caller=caller(part) /> }.into_any()
                />
            </Folded>
            <Show when=move || !open.get()>
                <div class="preview calls">
                    <For each=latest key=|part| *part children=line />
                </div>
            </Show>
            <div class="row card-foot">
                <small class="cut">{move || t!(counts.calls, count = calls.with(Vec::len))}</small>
                <CancelButton turn status />
            </div>
        </div>
    }
}
