//! Following the bottom of the transcript. It is an intent: scrolling up ends it, and reaching the bottom restores it.

use std::cell::{Cell, RefCell};

use leptos::prelude::*;
use web_sys::Element;

use crate::browser::selection;

const AT_BOTTOM_PX: i32 = 4;
const NEAR_TOP_PX: i32 = 300;

pub struct Scroller {
    viewport: Element,
    /// Owned, because a jump that is under way can outlive the transcript.
    following: ArcRwSignal<bool>,
    last_top: Cell<i32>,
    /// What the user is reading, and where, while something is put in above it.
    anchor: RefCell<Option<(Element, f64)>>,
}

impl Scroller {
    pub fn new(viewport: Element, following: RwSignal<bool>) -> Self {
        Self { viewport, following: following.into(), last_top: Cell::new(0), anchor: RefCell::default() }
    }

    fn is_at_bottom(&self) -> bool {
        self.viewport.scroll_height() - self.viewport.client_height() - self.viewport.scroll_top() <= AT_BOTTOM_PX
    }

    fn set_following(&self, following: bool) {
        if self.following.get_untracked() != following {
            self.following.set(following);
        }
    }

    fn scroll_to(&self, top: i32) {
        self.viewport.set_scroll_top(top);
        self.last_top.set(self.viewport.scroll_top());
    }

    pub fn jump_to_bottom(&self) {
        // A selection would hold the view where it is.
        if selection::ends_in(&self.viewport) {
            selection::clear();
        }
        self.set_following(true);
        self.scroll_to(self.viewport.scroll_height());
    }

    /// True if the user has come near the top.
    pub fn on_scroll(&self) -> bool {
        let top = self.viewport.scroll_top();
        let before = self.last_top.replace(top);
        if top != before && self.is_at_bottom() {
            self.set_following(true);
        } else if top < before {
            self.set_following(false);
        }
        top < before && top < NEAR_TOP_PX
    }

    /// True if the content does not fill the viewport.
    pub fn on_resize(&self) -> bool {
        if let Some((anchor, top)) = self.anchor.take().filter(|(anchor, _)| anchor.is_connected()) {
            self.scroll_to(self.viewport.scroll_top() + (anchor.get_bounding_client_rect().top() - top).round() as i32);
        }
        if self.following.get_untracked() && !selection::ends_in(&self.viewport) {
            self.scroll_to(self.viewport.scroll_height());
        } else {
            self.set_following(self.is_at_bottom());
        }
        self.viewport.scroll_height() <= self.viewport.client_height()
    }

    /// Keeps `element` where it is through the next change of size.
    pub fn hold(&self, element: Element) {
        let top = element.get_bounding_client_rect().top();
        self.anchor.replace(Some((element, top)));
    }

    /// Puts the top of `element` a little below the top of the viewport.
    pub fn show(&self, element: &Element) {
        let below_top = element.get_bounding_client_rect().top() - self.viewport.get_bounding_client_rect().top();
        self.scroll_to(self.viewport.scroll_top() + below_top as i32 - self.viewport.client_height() / 5);
        self.set_following(false);
    }

    /// The user opened something, and means to read it.
    pub fn stay(&self) {
        self.set_following(false);
    }
}
