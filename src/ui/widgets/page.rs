//! The frame of a page other than the chat.

use icondata_lu::LuRefreshCw;
use leptos::prelude::*;

use super::icon::IconButton;
use crate::words::t;

#[component]
pub fn PageFrame(title: &'static str, #[prop(into)] on_refresh: Callback<()>, children: Children) -> impl IntoView {
    view! {
        <div class="page">
            <div class="manage">
                <div class="row">
                    <h2>{title}</h2>
                    <IconButton icon=LuRefreshCw label=t!(widgets.refresh) on_click=move |_| on_refresh.run(()) />
                </div>
                {children()}
            </div>
        </div>
    }
}
