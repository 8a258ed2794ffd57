//! What the tabs of one browser tell each other, so that none shows what another has changed.

use gloo_events::EventListener;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::deferred::READING;
use super::{App, Session, budget, marks};
use crate::agno::address::Address;
use crate::browser::ids::uuid;
use crate::browser::storage::{self, Area};

const NEWS_KEY: &str = "news";

#[derive(Serialize, Deserialize)]
enum News {
    /// A run began or ended in the session, or it was renamed, forked or deleted.
    Changed { server: Address, session_id: String },
    /// A tab that followed runs was closed or reloaded.
    Left,
}

fn tell(news: &News) {
    // Other tabs hear only of a value that differs from the last.
    Area::Lasting.set(NEWS_KEY, &(news, uuid()));
}

pub(super) fn tell_of_change(server: &Address, session_id: &str) {
    tell(&News::Changed { server: server.clone(), session_id: session_id.to_owned() });
}

impl Session {
    pub(super) fn tell_other_tabs(&self) {
        tell_of_change(&self.client.address, &self.target().id);
    }
}

impl App {
    pub(super) fn keep_in_step_with_other_tabs(self) {
        storage::watch(move |key, value| match key {
            marks::KEY => self.reread_marks(),
            NEWS_KEY => {
                if let Some((news, _)) = value.and_then(|text| serde_json::from_str::<(News, String)>(&text).ok()) {
                    self.hear(news);
                }
            }
            _ if key.starts_with(budget::KEY_PREFIX) => {
                // Until that code has loaded, this tab has no stream.
                if let Some(reading) = READING.if_loaded() {
                    (reading.review_streams)();
                }
            }
            _ => {}
        });
        EventListener::new(&window(), "pagehide", move |_| self.take_leave()).forget();
    }

    fn hear(self, news: News) {
        match news {
            News::Left => self.follow_live_runs(),
            News::Changed { server, session_id } if self.connection.address.get_untracked() == Some(server.clone()) => {
                self.list.refresh();
                if let Some(session) = self.sessions.find(&server, &session_id).filter(|it| it.is_current()) {
                    session.reload();
                }
            }
            News::Changed { .. } => {}
        }
    }

    fn take_leave(self) {
        let sessions = self.sessions.all();
        // Another tab may have replaced the lasting copy of a draft.
        for session in sessions.iter().filter(|it| it.draft.text.with_untracked(|text| !text.is_empty())) {
            session.draft.save_text();
        }
        budget::withdraw();
        if sessions.iter().any(|session| session.is_busy()) {
            tell(&News::Left);
        }
    }
}
