use icondata_lu::LuX;
use leptos::prelude::*;

use super::focus_composer;
use crate::agno::upload::Upload;
use crate::ui::content::Thumbnail;
use crate::ui::widgets::IconButton;
use crate::ui::widgets::figures::size;

#[component]
pub fn Attachments(files: RwSignal<Vec<Upload>>) -> impl IntoView {
    let chip = move |(at, file): (usize, Upload)| {
        let remove = move |_| {
            files.update(|files| drop(files.remove(at)));
            focus_composer();
        };
        view! {
            <li class="chip">
                <Thumbnail media=file.media() />
                <span class="lines-2"><span class="cut">{file.name.clone()}</span><small>{size(file.bytes.len())}</small></span>
                <IconButton icon=LuX label=format!("Remove {}", file.name) on:click=remove />
            </li>
        }
    };
    view! { <ul class="chips" aria-label="Attachments">{files.get().into_iter().enumerate().map(chip).collect_view()}</ul> }
}
