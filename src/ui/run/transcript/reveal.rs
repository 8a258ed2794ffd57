//! Brings a place in the transcript into view, and marks it for a moment.

use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlElement};

use super::scroller::Scroller;
use crate::browser::clock::Sleep;
use crate::browser::marker;
use crate::state::{Focus, Place};

const MARK_MS: u32 = 1_600;

pub fn reveal(transcript: Element, place: Place, focus: Focus, scroller: Rc<Scroller>) {
    spawn_local(async move {
        // By then its turn is mounted, and the folds around it are open.
        Sleep::new(0).await;
        focus.destination.try_set(None);
        let find = |selector: String| transcript.query_selector(&selector).ok().flatten();
        let part = place.part.and_then(|part| find(format!("[data-part='{}']:not(:empty)", part.number())));
        let Some(target) = part.or_else(|| find(format!("[data-run='{}']", place.run.number()))) else { return };
        if let Some(sought) = focus.sought.try_get_untracked().flatten() {
            // A match in the message is outside its reply. The focus stays in the find box.
            let turn = target.parent_element().filter(|parent| parent.class_list().contains("turn"));
            let target = turn.unwrap_or(target);
            return scroller.show(&marker::mark(&target, sought.trim()).unwrap_or(target));
        }
        scroller.show(&target);
        let _ = target.set_attribute("tabindex", "-1");
        let _ = target.set_attribute("data-revealed", "");
        let _ = target.unchecked_ref::<HtmlElement>().focus();
        Sleep::new(MARK_MS).await;
        let _ = target.remove_attribute("data-revealed");
    });
}
