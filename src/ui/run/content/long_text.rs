//! A text that is cut short until all of it is asked for.

use std::sync::Arc;

use leptos::prelude::*;

use super::Markdown;
use crate::markdown::{Content, code_block, coloured_diff, render, terminal};
use crate::ui::widgets::aria;
use crate::words::t;

const SHORT_LINES: usize = 14;
const SHORT_BYTES: usize = 1_500;
/// Plain text goes on the page in blocks of this size, which the browser lays out only when near.
const BLOCK_BYTES: usize = 20_000;
/// A larger text is shown plain.
const MAX_FORMATTED_BYTES: usize = 500_000;

/// Text exactly as it is, whatever it looks like.
#[component]
pub fn PlainText(text: String) -> impl IntoView {
    view! { <LongText text kind=Content::Plain /> }
}

/// As it was sent, in a type that shows its layout.
#[component]
pub fn RawText(text: String) -> impl IntoView {
    view! { <div class="raw mono">{plain(&with_visible_controls(&text))}</div> }
}

/// Unicode has a picture for each.
fn with_visible_controls(text: &str) -> String {
    let picture = |c: char| char::from_u32(0x2400 + u32::from(c)).filter(|_| c < ' ' && c != '\n' && c != '\t');
    text.replace("\r\n", "\n").chars().map(|c| picture(c).unwrap_or(c)).collect()
}

#[component]
pub(super) fn LongText(text: String, kind: Content) -> impl IntoView {
    let is_laid_out = kind == Content::Plain && text.contains('\n') && (text.contains("  ") || text.contains('\t'));
    let lines: usize = text.split_inclusive('\n').take(SHORT_LINES).map(str::len).sum();
    // Cut in mid-line, a progress bar would show an early state.
    let cut =
        text.floor_char_boundary(lines.min(if kind == Content::Terminal { MAX_FORMATTED_BYTES } else { SHORT_BYTES }));
    let is_long = !text[cut..].trim().is_empty();
    let text = Arc::<str>::from(text);
    let is_whole = RwSignal::new(!is_long);
    let shown = move || {
        let shown = if is_whole.get() { &text } else { &text[..cut] };
        match kind {
            Content::Terminal if shown.len() > MAX_FORMATTED_BYTES => plain(&terminal::plain(shown)),
            _ if shown.len() > MAX_FORMATTED_BYTES => plain(shown),
            Content::Markdown => view! { <Markdown nodes=render(shown) /> }.into_any(),
            Content::Code => view! { <Markdown nodes=vec![code_block("", shown)] /> }.into_any(),
            Content::Diff => view! { <Markdown nodes=vec![coloured_diff(shown)] /> }.into_any(),
            Content::Terminal => view! { <Markdown nodes=vec![terminal::coloured(shown)] /> }.into_any(),
            _ => plain(shown),
        }
    };
    view! {
        <div class="long-text" class:mono=is_laid_out class:cut-short=move || !is_whole.get()>
            {shown}
        </div>
        {is_long
            .then(|| {
                view! {
                    <button
                        type="button"
                        class="quiet show-all"
                        aria-expanded=aria(move || is_whole.get())
                        on:click=move |_| is_whole.set(!is_whole.get())
                    >
                        {move || if is_whole.get() { t!(content.show_less) } else { t!(content.show_all) }}
                    </button>
                }
            })}
    }
}

fn plain(mut text: &str) -> AnyView {
    let blocks = std::iter::from_fn(|| {
        let most = text.floor_char_boundary(BLOCK_BYTES);
        let end = text[..most].rfind('\n').filter(|_| most < text.len()).map_or(most, |newline| newline + 1);
        let block = text.split_at(end).0.to_owned();
        text = &text[end..];
        (end > 0).then(|| {
            view! {
                <div class="plain" dir="auto">
                    {block}
                </div>
            }
        })
    });
    blocks.collect_view().into_any()
}
