//! The files that go with the next message.

use icondata_lu::LuX;
use leptos::prelude::*;

use crate::state::{Attachment, SessionHandle};
use crate::ui::run::content::Thumbnail;
use crate::ui::widgets::IconButton;
use crate::ui::widgets::focus_composer;
use crate::words::figures::size;
use crate::words::t;

#[component]
pub fn Attachments(session: SessionHandle) -> impl IntoView {
    let chip = move |Attachment { id, upload: file }| {
        let remove = move |_| {
            session.get().draft.remove_file(&id);
            focus_composer();
        };
        view! {
            <li class="chip">
                <Thumbnail media=file.media() />
                <span class="lines-2">
                    <span class="cut">{file.name.clone()}</span>
                    <small>{size(file.bytes.len())}</small>
                </span>
                <IconButton icon=LuX label=t!(chat.remove_name, name = file.name) on_click=remove />
            </li>
        }
    };
    view! {
        <ul class="chips" aria-label=t!(common.attachments)>
            {session.get().draft.files.get().into_iter().map(chip).collect_view()}
        </ul>
    }
}
