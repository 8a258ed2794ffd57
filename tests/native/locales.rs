//! The words of the interface are all in `locales/`, and all in use.

use proc_macro2::{TokenStream, TokenTree};

use crate::imports::{Sources, is_in};

/// Names of keys, protocols and products, which no locale changes.
const NOT_WORDS: [&str; 14] = [
    "Enter",
    "Escape",
    "Home",
    "End",
    "Shift Enter",
    "Control+K Meta+K",
    "Files",
    "Authorization",
    "Python",
    "Runlane",
    "Agno {}",
    "Ctrl/⌘ K",
    "Ctrl/⌘ F",
    "Ctrl/⌘ /",
];

/// The string literals that open with a capitalised word, also inside macros.
fn words_in(code: TokenStream) -> Vec<String> {
    let is_words = |text: &&str| {
        let first = text.split([' ', '.', ':', '?', '…']).next().unwrap_or_default();
        let mut letters = first.chars();
        let is_word = letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_lowercase);
        is_word && text.len() > 1 && !NOT_WORDS.contains(text)
    };
    let of_token = |token| match token {
        TokenTree::Group(group) => words_in(group.stream()),
        TokenTree::Literal(literal) => {
            let literal = literal.to_string();
            Vec::from_iter(literal.strip_circumfix('"', '"').filter(is_words).map(String::from))
        }
        _ => Vec::new(),
    };
    code.into_iter().flat_map(of_token).collect()
}

#[test]
fn no_view_has_words_of_its_own() {
    let sources = Sources::of_the_app();
    let is_interface = |module: &str| ["ui", "state", "words"].iter().any(|layer| is_in(module, layer));
    for (module, text) in sources.texts.iter().filter(|(module, _)| is_interface(module)) {
        assert_eq!(words_in(text.parse().unwrap()), [""; 0], "{module}");
    }
    assert_eq!(words_in(r#"view! { <b class="row wrap">"Try again"</b> }"#.parse().unwrap()), ["Try again"]);
}

#[test]
fn every_key_is_used() {
    let code: String = Sources::of_the_app().texts.into_values().collect();
    let is_used = |key: &str| [',', ')'].iter().any(|end| code.contains(&format!("{key}{end}")));
    let locale: toml::Table = include_str!("../../locales/en.toml").parse().unwrap();
    let mut unused = Vec::new();
    for (section, words) in &locale {
        let keys = words.as_table().unwrap().keys().map(|key| key.trim_end_matches("_one").trim_end_matches("_other"));
        unused.extend(keys.map(|key| format!("{section}.{key}")).filter(|key| !is_used(key)));
    }
    assert_eq!(unused, [""; 0]);
}
