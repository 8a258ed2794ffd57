//! The arguments of a call that waits for approval, in full.

use leptos::prelude::*;

use crate::json::{JsonBuf, Shape};
use crate::words::t;

/// The arguments of a call that the user is about to allow: whole, and with nothing that could hide among them.
#[component]
pub fn Arguments(args: JsonBuf) -> impl IntoView {
    let rows = args.children().into_iter().map(|(key, value)| {
        let json = value.json();
        let text = if json.shape() == Shape::String { format!("\"{}\"", json.text()) } else { json.raw().to_owned() };
        view! {
            <dt>{revealed(&key.unwrap_or_default())}</dt>
            <dd>{revealed(&text)}</dd>
        }
    });
    let rows = rows.collect_view();
    if rows.is_empty() {
        view! { <small>{t!(pause.no_arguments)}</small> }.into_any()
    } else {
        view! {
            <dl class="arguments" dir="ltr">
                {rows}
            </dl>
        }
        .into_any()
    }
}

/// Spells out the characters that are invisible or that change the direction of text.
fn revealed(text: &str) -> String {
    let is_hidden = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t'))
            || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
            || matches!(
                c,
                '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'
                    ..='\u{180f}' | '\u{2800}' | '\u{3164}'
            )
            || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' | '\u{1d173}'..='\u{1d17a}')
            || (c.is_whitespace() && !c.is_ascii())
    };
    text.chars().map(|c| if is_hidden(c) { format!("⟨U+{:04X}⟩", u32::from(c)) } else { c.into() }).collect()
}
