//! What is in a session's composer. Its text and options survive a reload.

use std::cell::RefCell;
use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::Session;
use super::later::FILES;
use crate::agno::address::Address;
use crate::agno::entity::Kind;
use crate::agno::routes::{RunOptions, SessionRef};
use crate::agno::upload::{MAX_FILES, Upload};
use crate::browser::files;
use crate::browser::pieces::NOT_LOADED;
use crate::browser::storage::Area;

pub struct Draft {
    key: RefCell<String>,
    pub text: ArcRwSignal<String>,
    pub files: ArcRwSignal<Vec<Upload>>,
    pub options: ArcRwSignal<RunOptions>,
}

fn session_key(server: &Address, session_id: &str) -> String {
    format!("{server} {session_id}")
}

fn forget_key(key: &str) {
    Area::Lasting.remove(&format!("draft.{key}"));
    Area::Tab.remove(&format!("options.{key}"));
}

impl Draft {
    /// A new chat has another id after a reload, so its draft is kept under its entity.
    pub(super) fn load(server: &Address, session: &SessionRef, is_blank: bool) -> Self {
        let new_chat = format!("new {} {}", session.entity.kind.name(), session.entity.id);
        let key = session_key(server, if is_blank { &new_chat } else { &session.id });
        Self {
            text: ArcRwSignal::new(Area::Lasting.get(&format!("draft.{key}")).unwrap_or_default()),
            files: ArcRwSignal::default(),
            options: ArcRwSignal::new(Area::Tab.get(&format!("options.{key}")).unwrap_or_default()),
            key: RefCell::new(key),
        }
    }

    pub fn set_text(&self, text: String) {
        let key = format!("draft.{}", self.key.borrow());
        if text.is_empty() {
            Area::Lasting.remove(&key)
        } else {
            Area::Lasting.set(&key, &text)
        }
        self.text.set(text);
    }

    /// Kept only for the tab, since dependencies often hold keys.
    pub fn set_options(&self, options: RunOptions) {
        let key = format!("options.{}", self.key.borrow());
        if options == RunOptions::default() {
            Area::Tab.remove(&key)
        } else {
            Area::Tab.set(&key, &options)
        }
        self.options.set(options);
    }

    pub(super) fn move_to(&self, server: &Address, session_id: &str) {
        forget_key(&self.key.replace(session_key(server, session_id)));
        self.set_text(self.text.get_untracked());
        self.set_options(self.options.get_untracked());
    }

    /// A message that was not sent goes back, in front of whatever was typed since.
    pub(super) fn give_back(&self, text: String, files: Vec<Upload>) {
        let since = self.text.get_untracked();
        self.set_text(if since.is_empty() { text } else { format!("{text}\n\n{since}") });
        self.files.update(|attached| drop(attached.splice(..0, files)));
    }

    pub(super) fn forget(server: &Address, session_id: &str) {
        forget_key(&session_key(server, session_id));
    }
}

impl Session {
    pub fn attach(self: Rc<Self>, chosen: Vec<File>) {
        spawn_local(async move {
            match FILES.load().await {
                Some(files) => (files.attach)(self, chosen).await,
                None => self.problem.set(Some(format!("Not attached. {NOT_LOADED}"))),
            }
        });
    }

    /// Takes the files that the server will, and names the others.
    pub(super) async fn read_attachments(self: Rc<Self>, chosen: Vec<File>) {
        let mut refusals = Vec::new();
        for file in chosen {
            match self.read_attachment(&file).await {
                Ok(upload) => self.draft.files.update(|attached| attached.push(upload)),
                Err(refusal) => refusals.push(refusal),
            }
        }
        self.problem.set((!refusals.is_empty()).then(|| refusals.join(" ")));
    }

    async fn read_attachment(&self, file: &File) -> Result<Upload, String> {
        let name = file.name();
        if self.entity().kind == Kind::Workflow {
            return Err(format!("{name} was not attached: workflows take no files."));
        }
        if self.draft.files.with_untracked(Vec::len) >= MAX_FILES {
            return Err(format!("{name} was not attached: a message takes {MAX_FILES} files at most."));
        }
        Upload::check_size(&name, file.size())?;
        let bytes = files::read(file).await.ok_or_else(|| format!("{name} could not be read."))?;
        Upload::accept(&name, &file.type_(), bytes, self.is_v3)
    }
}
