//! A modal dialog.

use icondata_lu::LuX;
use leptos::html;
use leptos::prelude::*;

use super::IconButton;
use crate::words::t;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Form {
    #[default]
    Small,
    /// Holds typed text, so a stray click beside it does not close it.
    Editor,
    Wide,
    /// As large as the screen allows, whatever it holds.
    Full,
    Palette,
    /// Rises from the bottom of the screen.
    Sheet,
}

/// A modal dialog, open for as long as it is mounted. The browser traps the focus and gives it back.
#[component]
pub fn Dialog(
    #[prop(into)] title: Signal<String>,
    #[prop(into)] on_close: Callback<()>,
    #[prop(optional)] form: Form,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move |_| dialog.get().map(|dialog| dialog.show_modal()));
    on_cleanup(move || _ = dialog.try_get_untracked().flatten().map(|dialog| dialog.close()));
    let close_on_backdrop = move |event: web_sys::MouseEvent| {
        if form != Form::Editor && event.target() == event.current_target() {
            on_close.run(());
        }
    };
    // One dialog that replaces another gets its element, and its late `close` event with it.
    let closed =
        move |event| _ = (!event_target::<web_sys::HtmlDialogElement>(&event).open()).then(|| on_close.try_run(()));
    // The browser would close it by itself, and `on_close` may first have a question.
    let leave_to_owner = move |event: &web_sys::Event| {
        if form == Form::Editor {
            event.prevent_default();
            event.stop_propagation();
            on_close.run(());
        }
    };
    let escape = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" && !event.is_composing() {
            leave_to_owner(&event);
        }
    };
    let class = match form {
        Form::Small => "",
        Form::Editor => "medium",
        Form::Wide => "wide",
        Form::Full => "full",
        Form::Palette => "medium palette",
        Form::Sheet => "sheet",
    };
    view! {
        <dialog
            node_ref=dialog
            class=class
            aria-label=title
            on:close=closed
            on:cancel=move |event: web_sys::Event| leave_to_owner(&event)
            on:keydown=escape
            on:mousedown=close_on_backdrop
        >
            <div class="dialog-head">
                <h2 class="cut">{title}</h2>
                <IconButton icon=LuX label=t!(common.close) on_click=move |_| on_close.run(()) />
            </div>
            <div class="dialog-body" tabindex=(form == Form::Wide).then_some("0")>
                {children()}
            </div>
        </dialog>
    }
}
