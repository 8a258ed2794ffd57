//! The list of a team that works in tasks.

use leptos::prelude::*;

use crate::agno::event::{Task, TaskStatus};
use crate::model::{RunId, Status};
use crate::state::Chat;
use crate::ui::widgets::{Look, StatusTag};
use crate::words::t;

/// The list that a team in tasks mode works through.
#[component]
pub fn TaskList(run: RunId) -> impl IntoView {
    let chat = Chat::get();
    let list = Memo::new(move |_| chat.run(run, |run| (run.tasks.clone(), run.status.clone())));
    move || {
        let (tasks, team) = list.get();
        let title = |task: &Task| task.title.clone().unwrap_or_else(|| task.id.clone());
        let item = |task: &Task| {
            let after: Vec<_> = task
                .dependencies
                .iter()
                .map(|id| tasks.iter().find(|other| other.id == *id).map_or(id.clone(), title))
                .collect();
            let look = match task.status.unwrap_or(TaskStatus::Pending) {
                TaskStatus::Completed => Look::of_run(&Status::Completed),
                TaskStatus::Failed => Look::of_run(&Status::Failed(String::new())),
                TaskStatus::Cancelled => Look::of_run(&Status::Cancelled),
                TaskStatus::InProgress if team == Status::Completed => Look::of_run(&Status::Interrupted),
                TaskStatus::InProgress => Look::of_run(&team),
                TaskStatus::Blocked => Look::of_run(&Status::Queued).called(t!(process.blocked)),
                TaskStatus::Pending if team.has_ended() => {
                    Look::of_run(&Status::Queued).called(t!(process.not_started))
                }
                TaskStatus::Pending => Look::of_run(&Status::Queued),
            };
            view! {
                <li class="row wrap">
                    <span>{title(task)}</span>
                    {task.assignee.clone().map(|name| view! { <span class="tag agent">{name}</span> })}
                    {(!after.is_empty())
                        .then(|| view! { <small>{t!(process.after_tasks, tasks = after.join(", "))}</small> })}
                    <span class="end row">
                        <StatusTag look />
                    </span>
                </li>
            }
        };
        (!tasks.is_empty()).then(|| {
            view! {
                <ul class="task-list" aria-label=t!(process.tasks)>
                    {tasks.iter().map(item).collect_view()}
                </ul>
            }
        })
    }
}
