//! What is in a session's composer. All of it survives a reload.
//!
//! Each tab keeps its own text, which no other tab can send or overwrite. A lasting copy serves a tab opened later.

use std::cell::{Cell, RefCell};

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::attachments::{Attachment, Shelved};
use crate::agno::address::Address;
use crate::agno::options::RunOptions;
use crate::agno::routes::SessionRef;
use crate::browser::shelf;
use crate::browser::storage::Area;

pub struct Draft {
    key: RefCell<String>,
    pub text: ArcRwSignal<String>,
    pub files: ArcRwSignal<Vec<Attachment>>,
    pub options: ArcRwSignal<RunOptions>,
    /// Files that are still to be taken from the shelf after a reload.
    pub(super) shelved: RefCell<Vec<Shelved>>,
    /// How many batches of files are being read.
    pub reading: ArcRwSignal<usize>,
    /// Enter was pressed meanwhile.
    pub(super) is_send_due: Cell<bool>,
}

/// A new chat has another id after a reload, so its draft is kept under its entity.
pub(super) fn key_of(server: &Address, session: &SessionRef, is_blank: bool) -> String {
    match is_blank {
        true => format!("{server} new {} {}", session.entity.kind.name(), session.entity.id),
        false => format!("{server} {}", session.id),
    }
}

/// Removes the lasting copy, unless another tab has written something else there.
pub(super) fn forget_lasting_text(key: &str, text: &str) {
    let key = format!("draft.{key}");
    if Area::Lasting.get::<String>(&key).is_some_and(|kept| kept == text) {
        Area::Lasting.remove(&key);
    }
}

impl Draft {
    pub(super) fn load(key: String) -> Self {
        let text_key = format!("draft.{key}");
        let text = Area::Tab.get(&text_key).or_else(|| Area::Lasting.get(&text_key));
        Self {
            text: ArcRwSignal::new(text.unwrap_or_default()),
            files: ArcRwSignal::default(),
            options: ArcRwSignal::new(Area::Tab.get(&format!("options.{key}")).unwrap_or_default()),
            shelved: RefCell::new(Area::Tab.get(&format!("files.{key}")).unwrap_or_default()),
            reading: ArcRwSignal::default(),
            is_send_due: Cell::default(),
            key: RefCell::new(key),
        }
    }

    pub(super) fn key(&self) -> String {
        self.key.borrow().clone()
    }

    pub fn set_text(&self, text: String) {
        if text.is_empty() {
            forget_lasting_text(&self.key(), &self.text.get_untracked());
        }
        self.text.set(text);
        self.save_text();
    }

    pub(super) fn save_text(&self) {
        let key = format!("draft.{}", self.key());
        self.text.with_untracked(|text| match text.is_empty() {
            true => Area::Tab.remove(&key),
            false => [Area::Tab, Area::Lasting].into_iter().for_each(|area| area.set(&key, text)),
        });
    }

    /// Empties the composer. The lasting copy stays until the message has arrived, in case the tab is closed first.
    pub(super) fn hand_over(&self) {
        Area::Tab.set(&format!("draft.{}", self.key()), "");
        self.text.set(String::new());
        self.change_files(Vec::clear);
    }

    /// Kept only for the tab, since dependencies often hold keys.
    pub fn set_options(&self, options: RunOptions) {
        let key = format!("options.{}", self.key());
        if options == RunOptions::default() {
            Area::Tab.remove(&key)
        } else {
            Area::Tab.set(&key, &options)
        }
        self.options.set(options);
    }

    pub(super) fn change_files(&self, change: impl FnOnce(&mut Vec<Attachment>)) {
        self.files.update(change);
        let mut all = self.shelved.borrow().clone();
        self.files.with_untracked(|files| all.extend(files.iter().map(Attachment::shelved)));
        let key = format!("files.{}", self.key());
        if all.is_empty() { Area::Tab.remove(&key) } else { Area::Tab.set(&key, &all) }
    }

    pub fn remove_file(&self, id: &str) {
        self.shelved.borrow_mut().retain(|file| file.id != id);
        self.change_files(|files| files.retain(|file| file.id != id));
        let id = id.to_owned();
        spawn_local(async move { _ = shelf::remove(&id).await });
    }

    /// Puts `text` in front of whatever was typed since.
    pub fn prepend(&self, text: &str) {
        let since = self.text.get_untracked();
        self.set_text(if since.is_empty() { text.to_owned() } else { format!("{text}\n\n{since}") });
    }

    pub(super) fn move_to(&self, key: String) {
        let old = self.key.replace(key);
        forget_lasting_text(&old, &self.text.get_untracked());
        Area::Tab.remove(&format!("options.{old}"));
        Area::Tab.remove(&format!("files.{old}"));
        if self.text.with_untracked(|text| !text.is_empty()) {
            Area::Tab.remove(&format!("draft.{old}"));
        }
        self.save_text();
        self.set_options(self.options.get_untracked());
        self.change_files(|_| ());
    }

    pub(super) fn forget(server: &Address, session_id: &str) {
        Area::Lasting.remove(&format!("draft.{server} {session_id}"));
        for kind in ["draft", "options", "files"] {
            Area::Tab.remove(&format!("{kind}.{server} {session_id}"));
        }
    }
}

/// What has been typed into the form of a pause, which outlives the form.
#[derive(Clone)]
pub struct PauseDraft(String);

impl PauseDraft {
    pub fn of(run_id: &str, asked: &str) -> Self {
        Self(format!("answer.{run_id} {asked}"))
    }

    pub fn get<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        Area::Tab.get(&self.0)
    }

    pub fn set(&self, entered: &impl serde::Serialize) {
        Area::Tab.set(&self.0, entered);
    }

    pub fn forget(&self) {
        Area::Tab.remove(&self.0);
    }
}
