//! Imports point one way, and the lower layers know nothing of the browser.

use crate::imports::{Sources, is_in};

/// From the top down.
const LAYERS: [&str; 15] = [
    "ui::shell",
    "ui::pages",
    "ui::managing",
    "ui::connect",
    "ui::run",
    "ui::widgets",
    "state",
    "browser",
    "words",
    "runner",
    "model",
    "agno",
    "markdown",
    "rows",
    "phrase",
];

fn breaches(sources: &Sources, folder: &str, forbidden: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    for (module, paths) in sources.uses.iter().filter(|(module, _)| is_in(module, folder)) {
        let wrong = paths.iter().filter(|path| forbidden.iter().any(|other| is_in(path, other)));
        found.extend(wrong.map(|path| format!("{module} uses {path}")));
    }
    found
}

#[test]
fn imports_point_down() {
    let sources = Sources::of_the_app();
    let upward = LAYERS.iter().enumerate().flat_map(|(at, layer)| breaches(&sources, layer, &LAYERS[..at]));
    let across = [breaches(&sources, "agno", &["markdown"]), breaches(&sources, "browser", &["model"])];
    assert_eq!(upward.chain(across.concat()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn logic_knows_neither_leptos_nor_the_browser() {
    let sources = Sources::of_the_app();
    for layer in ["rows", "markdown", "agno", "model", "runner"] {
        let mut found = breaches(&sources, layer, &["web_sys", "js_sys"]);
        found.retain(|breach| !breach.starts_with("agno::client"));
        found.extend(breaches(&sources, layer, &["leptos", "leptos_router", "leptos_i18n"]));
        assert_eq!(found, [""; 0]);
    }
}

#[test]
fn pages_never_import_each_other() {
    let sources = Sources::of_the_app();
    let is_page = |module: &&str| module.strip_prefix("ui::pages::").is_some_and(|name| !name.contains("::"));
    let pages: Vec<_> = sources.texts.keys().map(String::as_str).filter(is_page).collect();
    assert!(pages.len() > 1);
    for page in &pages {
        let others: Vec<_> = pages.iter().copied().filter(|other| other != page).collect();
        assert_eq!(breaches(&sources, page, &others), [""; 0]);
    }
}

#[test]
fn no_view_imports_itself_by_way_of_others() {
    assert_eq!(Sources::of_the_app().in_circles("ui"), [""; 0]);
}

#[test]
fn imports_are_followed_through_groups_exports_and_macros() {
    let files = [
        ("a", "mod one; mod two; pub use one::One;"),
        ("a::one", "use crate::{b::{self, B}, c::C};"),
        ("a::two", "use super::One;"),
        ("b", "fn f() { view! { <crate::a::One /> } }"),
        ("c", ""),
    ];
    let sources = Sources::new(files.map(|(module, text)| (module.into(), text.into())).into());
    assert_eq!(sources.in_circles("a"), ["a::one"]);
    assert_eq!(breaches(&sources, "a", &["c"]), ["a::one uses c::C"]);
}

#[test]
fn each_file_opens_with_its_job() {
    let sources = Sources::of_the_app();
    let silent: Vec<_> =
        sources.texts.iter().filter(|(_, text)| !text.starts_with("//! ")).map(|(module, _)| module).collect();
    assert_eq!(silent, [""; 0]);
}

/// Leptos never removes these, so they outlive the signals that they read. `IconButton` shows the way with props.
#[test]
fn no_listener_or_attribute_is_set_on_a_component_from_outside() {
    for (module, text) in Sources::of_the_app().texts {
        assert_eq!(set_from_outside(&text), None, "{module}");
    }
    assert!(set_from_outside("<p><row::Mark a=b on:click=move |_| x() /></p>").is_some());
}

fn set_from_outside(source: &str) -> Option<&str> {
    let is_component = |tag: &&str| {
        let name = tag.split([' ', '\n', '>']).next().unwrap_or_default();
        name.rsplit("::").next().is_some_and(|name| name.starts_with(char::is_uppercase))
    };
    let sets = |tag: &&str| {
        let head = tag.split("/>").next().unwrap_or_default();
        // With a space after it, it is a parameter that follows a generic type.
        let has = |mark: &&str| head.split(mark).skip(1).any(|rest| !rest.starts_with(' '));
        [" on:", " attr:", " prop:", " class:", " style:", " bind:", " {.."].iter().any(has)
    };
    source.split('<').filter(is_component).find(sets)
}
