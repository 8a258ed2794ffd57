//! A place on the page for one test.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;
use runlane::agno::entity::{EntityRef, Kind};
use runlane::agno::event::Event;
use runlane::browser::clock::Sleep;
use runlane::json::Fields;
use runlane::model::TurnId;
use runlane::state::{Chat, Focus, LiveConversation};
use runlane::ui::run::turn::TurnView;
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::Closure;
use web_sys::HtmlElement;

pub struct Stage {
    root: HtmlElement,
    _mounted: Box<dyn Any>,
}

impl Stage {
    pub fn of<V: IntoView + 'static>(view: impl FnOnce() -> V + 'static) -> Self {
        runlane::words::prepare();
        let root: HtmlElement = document().create_element("div").unwrap().unchecked_into();
        document().body().unwrap().append_child(&root).unwrap();
        Self { _mounted: Box::new(leptos::mount::mount_to(root.clone(), move || view().into_any())), root }
    }

    pub fn text(&self) -> String {
        self.root.text_content().unwrap()
    }

    pub fn count(&self, selector: &str) -> u32 {
        self.root.query_selector_all(selector).unwrap().length()
    }

    /// Counts each change to a node from now on.
    pub fn count_changes(&self) -> Rc<Cell<u32>> {
        let changes = Rc::<Cell<u32>>::default();
        let counted = Rc::clone(&changes);
        let count = Closure::<dyn Fn(js_sys::Array)>::new(move |records: js_sys::Array| {
            counted.set(counted.get() + records.length())
        });
        let options =
            js_sys::JSON::parse(r#"{"subtree": true, "childList": true, "characterData": true, "attributes": true}"#);
        let observer = web_sys::MutationObserver::new(count.into_js_value().unchecked_ref()).unwrap();
        observer.observe_with_options(&self.root, options.unwrap().unchecked_ref()).unwrap();
        changes
    }

    pub async fn until(&self, condition: impl Fn(&Self) -> bool) {
        for _ in 0..1_000 {
            if condition(self) {
                return;
            }
            Sleep::new(10).await;
        }
        panic!("the condition never held for {}", self.root.inner_html());
    }

    pub async fn shows(&self, text: &str) {
        self.until(|stage| stage.text().contains(text)).await;
    }

    pub async fn find(&self, selector: &str) -> HtmlElement {
        self.until(|stage| stage.count(selector) > 0).await;
        self.root.query_selector(selector).unwrap().unwrap().unchecked_into()
    }
}

/// A turn on stage, which takes events as a server writes them.
pub struct Playing {
    pub stage: Stage,
    live: Rc<LiveConversation>,
    turn: TurnId,
}

impl Playing {
    pub fn new(kind: Kind) -> Self {
        Self::after(0, kind)
    }

    /// Under this many earlier turns, which are all on stage.
    pub fn after(turns: usize, kind: Kind) -> Self {
        let live = Rc::<LiveConversation>::default();
        let begin =
            || live.update(|all| all.begin_turn(EntityRef { kind, id: "top".into() }, "Hello".into(), Vec::new(), 0.0));
        for turn in (0..turns).map(|_| begin()) {
            let end = Event::read("RunCompleted", &Fields::parse(r#"{"content": "Earlier"}"#).unwrap());
            live.update(|all| all.apply(turn, end, 0.0));
        }
        let turn = begin();
        let shown = Rc::clone(&live);
        let stage = Stage::of(move || {
            let chat = Chat::provide(shown);
            Focus::provide(chat);
            move || chat.turns(<[_]>::to_vec).into_iter().map(|turn| view! { <TurnView turn /> }).collect_view()
        });
        Self { stage, live, turn }
    }

    pub fn send(&self, name: &str, data: &str) {
        self.live.update(|all| all.apply(self.turn, Event::read(name, &Fields::parse(data).unwrap()), 0.0));
    }
}
