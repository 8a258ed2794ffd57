//! A page that shows what the server has.

use std::sync::Arc;

use leptos::prelude::*;

use crate::state::{App, Inventory};
use crate::ui::widgets::{PageFrame, loaded};
use crate::words::t;

/// For every view inside an `inventory_page`.
#[derive(Clone, Copy)]
pub struct CurrentInventory(Memo<Arc<Inventory>>);

impl CurrentInventory {
    pub fn get() -> Memo<Arc<Inventory>> {
        expect_context::<Self>().0
    }
}

pub fn inventory_page(title: &'static str, body: fn() -> AnyView) -> AnyView {
    let app = App::get();
    let body = loaded(app.use_inventory(), t!(common.asking_the_server), move |inventory| {
        provide_context(CurrentInventory(inventory));
        body()
    });
    view! {
        <PageFrame title on_refresh=move || app.discover()>
            {body}
        </PageFrame>
    }
    .into_any()
}
