//! Whether a pair of `*`, `_` or `~` is formatting, or part of a sum, a name, a path or a pattern.

use std::ops::Range;

use super::mask::unmasked;

pub(super) fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}')
}

/// Whether `mark` can open formatting between these two texts.
pub(super) fn can_open(before: &str, mark: &str, inside: &str) -> bool {
    let is_double = mark.len() > 1;
    // Marks of other formatting around this one say nothing.
    let lead = before.trim_end_matches(['*', '_', '~']);
    let starts_word = match lead.chars().next_back() {
        None => true,
        Some(c) if c.is_alphanumeric() => is_double && (is_cjk(c) || ('\u{e00}'..='\u{eff}').contains(&c)),
        Some('/') => is_double && lead.ends_with("**/"),
        Some(':' | ',' | '-' | '.' | '!' | '?') => is_double && !inside.starts_with(['/', '.']),
        Some(c) => c.is_whitespace() || "([\"'>|".contains(c) || !c.is_ascii(),
    };
    let first = inside.chars().next().unwrap_or('a');
    let is_sign = if is_double { ")],;=".contains(first) } else { ")]},.;:/?+=|^-_>".contains(first) };
    starts_word && !is_sign && mark != "~"
}

/// `range` includes the marks, which are `width` long.
pub(super) fn is_meant(text: &str, range: Range<usize>, width: usize) -> bool {
    let (mark, inside) = text[range.start..range.end - width].split_at(width);
    let after = text[range.end..].trim_start_matches(['*', '_', '~']);
    let goes_on = |sign: char| after.strip_prefix(sign).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let is_meant_here = match mark {
        "**" | "~~" => {
            let is_glob = inside.ends_with('/') || (inside.starts_with('/') && after.starts_with('/'));
            !is_glob && !after.starts_with(|c: char| c.is_ascii_digit())
        }
        "__" => inside.contains(' ') && !has_name_at_an_end(inside),
        _ => {
            let is_in_word = after.starts_with(|c: char| c.is_alphanumeric() || "(/[$".contains(c)) || goes_on('.');
            let ends_in_sign = inside.ends_with(['/', '(', '_', '-', '=']);
            !is_in_word
                && !ends_in_sign
                && is_balanced(inside)
                && !ends_in_pattern(inside)
                && (mark == "*" || !has_name_at_an_end(inside))
        }
    };
    is_meant_here && can_open(&text[..range.start], mark, inside)
}

fn has_name_at_an_end(inside: &str) -> bool {
    let mut words = inside.split_whitespace();
    [words.next(), words.next_back()].into_iter().flatten().any(|word| word.contains('_'))
}

/// As in `*args and [a-z]*`, where each mark belongs to its own word.
fn ends_in_pattern(inside: &str) -> bool {
    let last = unmasked(inside.split_whitespace().next_back().unwrap_or_default());
    let is_formatted = last.ends_with(['*', '$', '`']) || last.contains("**") || last.contains("](");
    let is_class = last.ends_with(']') && last.contains('-');
    last == "." || is_class || (!is_formatted && last.contains(['\\', '*', '^']))
}

fn is_balanced(inside: &str) -> bool {
    let depth = |depth: usize, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    inside.chars().try_fold(0, depth) == Some(0)
}
