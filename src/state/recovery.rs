//! Notices that the server has stopped answering, and catches up when it or the page is back.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{App, Phase};
use crate::agno::address::Address;
use crate::agno::config::Pulse;
use crate::agno::routes;
use crate::browser::waking::{self, woken};
use crate::runner::waiting::back_off;

impl App {
    /// One failed call proves little, so this asks the server for a sign of life, until it gets one.
    pub(super) fn check_pulse(self, server: Address) {
        let connection = self.connection;
        let is_wanted = move |server: &Address| {
            connection.address.get_untracked().as_ref() == Some(server) && connection.catalog.get_untracked().is_some()
        };
        if !is_wanted(&server) || connection.is_checking_pulse.get_value() {
            return;
        }
        connection.is_checking_pulse.set_value(true);
        spawn_local(async move {
            let client = self.client(server.clone());
            let mut failures = 0;
            while is_wanted(&server) {
                match client.get::<Pulse>(&routes::health()).await {
                    Err(error) if !matches!(error.status(), Some(401 | 403)) => {
                        connection.is_silent.set(true);
                        back_off(&*client, failures, error.retry_after()).await;
                        failures += 1;
                    }
                    _ => break,
                }
            }
            connection.is_checking_pulse.set_value(false);
            connection.is_silent.set(false);
            if failures > 0 {
                waking::wake();
            }
        });
    }

    pub(super) fn catch_up_on_waking(self) {
        waking::watch();
        spawn_local(async move {
            loop {
                woken().await;
                self.catch_up();
            }
        });
    }

    fn catch_up(self) {
        let has_gaps = self.connection.catalog.get_untracked().is_some_and(|catalog| catalog.may_fill_gaps());
        match self.connection.phase.get_untracked() {
            Phase::Connected if has_gaps => self.discover(),
            Phase::Connected => {}
            _ => return,
        }
        self.list.refresh();
        self.follow_live_runs();
        for session in self.sessions.all() {
            if !session.is_busy() && (session.is_current() || session.is_unconfirmed.get_untracked()) {
                session.reload();
            }
        }
    }
}
