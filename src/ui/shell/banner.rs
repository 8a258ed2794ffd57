//! The line above the page.

use icondata_lu::{LuActivity, LuInfo, LuLink, LuTriangleAlert};
use leptos::prelude::*;

use crate::state::App;
use crate::ui::widgets::Icon;
use crate::words::t;

/// One line above the chat: which server this is, and how many chats are live.
#[component]
pub fn Banners() -> impl IntoView {
    let app = App::get();
    let about_server = move || {
        let server = app.connection.address.get()?;
        let deployment = app.deployment.get_value();
        if deployment.server.as_ref() == Some(&server) {
            return deployment.notice.map(|notice| (LuInfo, notice));
        }
        (!app.has_entered(&server)).then(|| (LuLink, t!(shell.the_link_chose_the_server, server = server.short())))
    };
    let counts = Memo::new(move |_| (app.mark_counts()[0], app.marks.fragile()));
    let live = move || {
        let (live, fragile) = counts.get();
        let (class, icon, risk) = match fragile {
            0 => ("banner end live", LuActivity, t!(shell.safe_to_reload).to_owned()),
            _ if live <= 1 && fragile == 1 => {
                ("banner end input", LuTriangleAlert, t!(shell.a_reload_interrupts_it).into())
            }
            _ => ("banner end input", LuTriangleAlert, t!(shell.a_reload_interrupts_some, fragile)),
        };
        let text = t!(shell.live_chats, count = live.max(fragile), risk);
        (live + fragile > 0).then(|| {
            view! {
                <p class=class>
                    <Icon icon />
                    <span class="cut">{text}</span>
                </p>
            }
        })
    };
    view! {
        <div class="banners">
            {move || {
                about_server()
                    .map(|(icon, text)| {
                        view! {
                            <p class="banner about" title=text.clone()>
                                <Icon icon />
                                <span class="cut">{text.clone()}</span>
                            </p>
                        }
                    })
            }} {live}
        </div>
    }
}
