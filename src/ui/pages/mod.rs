//! The table of pages. Each is a folder and a row here, and the rail, the palette and the title follow.

mod agents;
pub mod chat;
mod mcp;

use icondata_lu::{LuBot, LuMessageSquare, LuPlug};

use crate::browser::on_demand::{OnDemand, on_demand};
use crate::state::Route;
use crate::ui::widgets::View;
use crate::words::t;

pub struct Page {
    /// The value of `page=` in the address.
    pub address: &'static str,
    pub icon: icondata_core::Icon,
    pub label: fn() -> &'static str,
    /// The rail draws a line between pages of different groups.
    pub group: Group,
    /// The oldest release of Agno that has the routes which it reads.
    pub needs_agno: [u32; 2],
    pub code: Code,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Running,
    Building,
}

pub enum Code {
    InFirstDownload(View),
    OnDemand(&'static OnDemand<View>),
}

/// Pages that are used together share a file, since each file more also splits the code that files have in common.
macro_rules! on_demand_page {
    ($view:path, in $file:ident) => {{
        on_demand!(static CODE: View, in $file = $view);
        Code::OnDemand(&CODE)
    }};
}

pub static PAGES: &[Page] = &[
    Page {
        address: Route::CHAT,
        icon: LuMessageSquare,
        label: || t!(pages.chat),
        group: Group::Running,
        needs_agno: [2, 0],
        code: Code::InFirstDownload(chat::view),
    },
    Page {
        address: "agents",
        icon: LuBot,
        label: || t!(pages.agents),
        group: Group::Building,
        needs_agno: [2, 0],
        code: on_demand_page!(agents::view, in managing),
    },
    Page {
        address: "mcp",
        icon: LuPlug,
        label: || t!(pages.mcp),
        group: Group::Building,
        needs_agno: [2, 0],
        code: on_demand_page!(mcp::view, in managing),
    },
];

impl Page {
    pub fn at(address: &str) -> &'static Self {
        PAGES.iter().find(|page| page.address == address).unwrap_or(&PAGES[0])
    }

    /// `None` until its code has come.
    pub fn view(&self) -> Option<View> {
        match self.code {
            Code::InFirstDownload(view) => Some(view),
            Code::OnDemand(code) => code.get().copied(),
        }
    }

    pub fn prefetch(&self) {
        if let Code::OnDemand(code) = self.code {
            code.prefetch();
        }
    }
}
