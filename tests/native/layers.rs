//! Imports point one way, and the lower layers know nothing of the browser.

use std::path::{Path, PathBuf};

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[track_caller]
fn check(layer: &str, forbidden: &[&str]) {
    for path in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
        let source = std::fs::read_to_string(&path).unwrap();
        let is_http_client = path.parent().unwrap().ends_with("agno/client");
        for name in forbidden.iter().filter(|name| !is_http_client || name.starts_with("crate") || **name == "leptos") {
            assert!(!source.contains(&format!("{name}::")), "{} uses {name}", path.display());
        }
    }
}

#[test]
fn imports_point_one_way() {
    check("markdown", &["crate::agno", "crate::model"]);
    check("agno", &["crate::markdown", "crate::model"]);
}

#[test]
fn logic_knows_neither_leptos_nor_the_browser() {
    for layer in ["markdown", "agno", "model", "runner"] {
        check(layer, &["leptos", "web_sys", "js_sys", "crate::browser", "crate::state", "crate::ui"]);
    }
}

#[test]
fn nothing_reaches_up_to_the_views() {
    check("browser", &["crate::state", "crate::ui", "crate::model"]);
    check("state", &["crate::ui"]);
}

/// Leptos never removes these, so they outlive the signals that they read. `IconButton` shows the way with props.
#[test]
fn no_listener_or_attribute_is_set_on_a_component_from_outside() {
    for path in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ui")) {
        let source = std::fs::read_to_string(&path).unwrap();
        assert_eq!(set_from_outside(&source), None, "{}", path.display());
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
