use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::agno::session::SessionEntry;
use crate::state::App;
use crate::ui::widgets::figures::count;
use crate::ui::widgets::{Dialog, Notice, Tone};

#[component]
pub fn DeleteDialog(doomed: Vec<SessionEntry>, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let app = App::get();
    let title = format!("Delete {}?", count(doomed.len(), "session"));
    let (is_busy, failure) = (RwSignal::new(false), RwSignal::new(None));
    let delete = move |_| {
        let doomed = doomed.clone();
        is_busy.set(true);
        spawn_local(async move {
            match app.delete_sessions(doomed).await {
                Ok(()) => _ = on_close.try_run(()),
                Err(error) => _ = failure.try_set(Some(format!("Not deleted. {error}"))),
            }
            is_busy.try_set(false);
        });
    };
    view! {
        <Dialog title on_close>
            <p>"The conversations are removed from the server. This cannot be undone."</p>
            {move || failure.get().map(|failure| view! { <Notice tone=Tone::Error>{failure}</Notice> })}
            <div class="row">
                <button type="button" class="end" on:click=move |_| on_close.run(())>"Cancel"</button>
                <button type="button" class="danger" disabled=is_busy on:click=delete>"Delete"</button>
            </div>
        </Dialog>
    }
}
