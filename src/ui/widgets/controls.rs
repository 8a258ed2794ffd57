//! Small controls as plain functions. Each `view!` is code of its own, so sharing these keeps the download small.

use icondata_lu::LuSearch;
use leptos::prelude::*;

use super::{Icon, Spinner, aria};
use crate::markdown::is_safe_link;

pub fn button(class: &'static str, label: impl Into<String>, act: impl Fn() + 'static) -> AnyView {
    fn build(class: &'static str, label: String, act: Box<dyn Fn()>) -> AnyView {
        view! {
            <button type="button" class=class on:click=move |_| act()>
                {label}
            </button>
        }
        .into_any()
    }
    build(class, label.into(), Box::new(act))
}

/// A quiet button that stays pressed.
pub fn toggle(label: &'static str, is_on: Signal<bool>, set: impl Fn(bool) + 'static) -> AnyView {
    fn build(label: &'static str, is_on: Signal<bool>, set: Box<dyn Fn(bool)>) -> AnyView {
        view! {
            <button
                type="button"
                class="quiet"
                aria-pressed=aria(move || is_on.get())
                on:click=move |_| set(!is_on.get())
            >
                {label}
            </button>
        }
        .into_any()
    }
    build(label, is_on, Box::new(set))
}

pub fn tag(tone: &str, text: impl Into<String>) -> AnyView {
    fn build(class: String, text: String) -> AnyView {
        view! { <span class=class>{text}</span> }.into_any()
    }
    build(format!("tag {tone}"), text.into())
}

pub fn note(text: impl Into<String>) -> AnyView {
    fn build(text: String) -> AnyView {
        view! { <p class="empty">{text}</p> }.into_any()
    }
    build(text.into())
}

pub fn waiting(text: &'static str) -> AnyView {
    view! {
        <p class="empty row">
            <Spinner />
            {text}
        </p>
    }
    .into_any()
}

/// An address from a model or a tool. Any that could run in this page stays text.
pub fn link_if_safe(url: String) -> AnyView {
    if !is_safe_link(&url) {
        return url.into_any();
    }
    let text = url.clone();
    view! {
        <a href=url target="_blank" rel="noopener noreferrer">
            {text}
        </a>
    }
    .into_any()
}

/// Names and values, without those that have no value.
pub fn facts(facts: Vec<(&'static str, String)>) -> AnyView {
    let row = |(name, value): (&'static str, String)| {
        view! {
            <dt>{name}</dt>
            <dd dir="auto">{value}</dd>
        }
    };
    view! { <dl class="facts">{facts.into_iter().filter(|(_, value)| !value.is_empty()).map(row).collect_view()}</dl> }
        .into_any()
}

pub fn search_box(label: &'static str, placeholder: &'static str, typed: RwSignal<String>) -> AnyView {
    view! {
        <label class="search">
            <Icon icon=LuSearch />
            <input type="search" aria-label=label placeholder=placeholder bind:value=typed />
        </label>
    }
    .into_any()
}
