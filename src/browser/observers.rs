//! Callbacks for changes of size and visibility, which end when their value is dropped.

use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::Closure;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, ResizeObserver};

pub struct Sizes {
    observer: ResizeObserver,
    _callback: Closure<dyn FnMut()>,
}

impl Sizes {
    /// `changed` runs after layout and before paint, where reading a position is free.
    pub fn watch(elements: &[&Element], changed: impl FnMut() + 'static) -> Option<Self> {
        let callback = Closure::new(changed);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        elements.iter().for_each(|element| observer.observe(element));
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for Sizes {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Reports each element once, when it is first on screen.
pub struct Arrivals {
    observer: IntersectionObserver,
    _callback: Closure<dyn FnMut(Array, IntersectionObserver)>,
}

impl Arrivals {
    pub fn new(mut arrived: impl FnMut(Element) + 'static) -> Option<Self> {
        let callback = Closure::new(move |entries: Array, observer: IntersectionObserver| {
            for entry in entries.iter().map(IntersectionObserverEntry::unchecked_from_js) {
                if entry.is_intersecting() {
                    observer.unobserve(&entry.target());
                    arrived(entry.target());
                }
            }
        });
        let observer = IntersectionObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        Some(Self { observer, _callback: callback })
    }

    pub fn await_arrival(&self, element: &Element) {
        self.observer.observe(element);
    }
}

impl Drop for Arrivals {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
