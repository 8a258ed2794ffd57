//! The files of a message that has not been sent.

use std::rc::Rc;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::Session;
use super::deferred::FILES;
use crate::agno::entity::Kind;
use crate::agno::upload::{FileRefusal, MAX_FILES, Upload};
use crate::browser::{files, shelf};
use crate::words::t;

#[derive(Clone, PartialEq)]
pub struct Attachment {
    /// Where its bytes are on the shelf.
    pub id: String,
    pub upload: Upload,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Shelved {
    pub id: String,
    name: String,
    mime: String,
}

impl Attachment {
    pub(super) fn shelved(&self) -> Shelved {
        Shelved { id: self.id.clone(), name: self.upload.name.clone(), mime: self.upload.mime.clone() }
    }
}

impl Session {
    pub fn attach(self: Rc<Self>, chosen: Vec<File>) {
        self.draft.reading.update(|batches| *batches += 1);
        spawn_local(async move {
            let refusals = match FILES.load().await {
                Some(files) => (files.attach)(Rc::clone(&self), chosen).await,
                None => vec![t!(sending.not_attached, why = t!(common.part_not_loaded))],
            };
            self.problem.set((!refusals.is_empty()).then(|| refusals.join(" ")));
            // A message is not sent without a file that it was meant to have.
            self.draft.is_send_due.set(self.draft.is_send_due.get() && refusals.is_empty());
            self.draft.reading.update(|batches| *batches -= 1);
            if self.draft.is_send_due.take() {
                self.send_draft();
            }
        });
    }

    /// Brings back the files that were attached before a reload.
    pub(super) fn restore_attachments(self: &Rc<Self>) {
        if !self.draft.shelved.borrow().is_empty() {
            Rc::clone(self).attach(Vec::new());
        }
    }

    /// Takes the files that the server will, and says why not for the others.
    pub(super) async fn read_attachments(self: Rc<Self>, chosen: Vec<File>) -> Vec<String> {
        let mut refusals = Vec::new();
        let shelved = self.draft.shelved.borrow().clone();
        for Shelved { id, name, mime } in shelved {
            let bytes = shelf::get(&id).await;
            // It may have been sent or restored meanwhile.
            if self.draft.shelved.borrow_mut().extract_if(.., |file| file.id == id).count() == 0 {
                continue;
            }
            if bytes.is_none() {
                refusals.push(t!(sending.file_lost_in_reload, name));
            }
            let restored = bytes.map(|bytes| Attachment { id, upload: Upload { name, mime, bytes: bytes.into() } });
            self.draft.change_files(|files| files.extend(restored));
        }
        for file in chosen {
            match self.read_attachment(&file).await {
                Ok(upload) => {
                    let id = shelf::new_id();
                    // Where storage is blocked or full, a reload names the file as lost.
                    let _ = shelf::put(&id, &upload.bytes).await;
                    self.draft.change_files(|files| files.push(Attachment { id, upload }));
                }
                Err(refusal) => refusals.push(refusal.about(&file.name())),
            }
        }
        refusals
    }

    async fn read_attachment(&self, file: &File) -> Result<Upload, FileRefusal> {
        if self.entity().kind == Kind::Workflow {
            return Err(FileRefusal::ForWorkflow);
        }
        if self.draft.files.with_untracked(Vec::len) >= MAX_FILES {
            return Err(FileRefusal::TooMany);
        }
        Upload::check_size(file.size())?;
        let bytes = files::read(file).await.ok_or(FileRefusal::Unreadable)?;
        Upload::accept(&file.name(), &file.type_(), bytes, self.is_v3)
    }
}
