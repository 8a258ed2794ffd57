//! Tells maths from prices, variables and regular expressions, and hides it from the parser.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::emphasis::is_cjk;
use super::mask::{mask, unmasked};
use super::node::{Element, Node};
use super::render::OPTIONS;

/// An end that is further away is not looked for.
const MAX_INLINE_BYTES: usize = 1_000;
const MAX_BLOCK_BYTES: usize = 10_000;
/// Each is a search of that many bytes, so a text of nothing else would take long.
const MAX_UNCLOSED_BLOCKS: usize = 16;
const ENVIRONMENTS: [&str; 11] =
    ["align", "equation", "gather", "multline", "cases", "matrix", "array", "split", "eqnarray", "CD", "dcases"];

pub(super) struct Formula {
    /// With its delimiters.
    pub range: Range<usize>,
    pub node: Node,
}

enum Found {
    Formula {
        length: usize,
        tex: Range<usize>,
        is_display: bool,
    },
    /// The start of display maths that may go on for several lines. Its TeX starts at `from`.
    Block {
        from: usize,
        closer: String,
    },
}

#[derive(Default)]
pub(super) struct Maths {
    pub formulas: Vec<Formula>,
    /// The text ends in what may become a formula, so its lines must not freeze as lists or headings.
    pub is_open: bool,
}

/// Masks each formula in `text`.
pub(super) fn set_aside(text: &mut Cow<str>) -> Maths {
    let mut maths = Maths::default();
    if !text.contains('$') && !["\\(", "\\[", "\\begin{"].iter().any(|opener| text.contains(opener)) {
        return maths;
    }
    for prose in outside_code(text) {
        maths.find_in(text, prose);
    }
    maths.formulas.iter().for_each(|formula| mask(text, formula.range.clone()));
    maths
}

impl Maths {
    fn find_in(&mut self, text: &str, prose: Range<usize>) {
        let mut at = prose.start;
        let mut line_end = 0;
        let mut unclosed_blocks = 0;
        while let Some(found) = text.get(at..prose.end).and_then(|rest| rest.find(['$', '\\'])) {
            let start = at + found;
            let rest = &text[start..prose.end];
            if line_end <= start {
                line_end = start + rest.find(['\n', '\r']).unwrap_or(rest.len());
            }
            let line = &rest[..rest.floor_char_boundary(MAX_INLINE_BYTES.min(line_end - start))];
            // A row of dollars is one sign, and so is an escaped dollar or backslash.
            let dollars = rest.len() - rest.trim_start_matches('$').len();
            at = start + if rest.starts_with("\\$") || rest.starts_with("\\\\") { 2 } else { dollars.max(1) };
            let found = match find(&text[..start], line) {
                Some(Found::Block { from, closer }) if unclosed_blocks < MAX_UNCLOSED_BLOCKS => {
                    let found = block(rest, from, &closer);
                    if found.is_none() {
                        unclosed_blocks += 1;
                        self.is_open |= !has_blank_line(&text[start..]);
                    }
                    found
                }
                found => found,
            };
            if let Some(Found::Formula { length, tex, is_display }) = found {
                at = start + length;
                self.formulas.push(Formula { range: start..at, node: formula(&unquoted(&rest[tex]), is_display) });
            }
        }
    }
}

fn has_blank_line(text: &str) -> bool {
    text.split_inclusive('\n').any(|line| line.trim().is_empty())
}

fn outside_code(text: &str) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut from = 0;
    for (event, range) in Parser::new_ext(text, OPTIONS).into_offset_iter() {
        if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
            stretches.push(from..range.start);
            from = range.end;
        }
    }
    stretches.push(from..text.len());
    stretches
}

/// `line` starts with a dollar or a backslash.
fn find(before: &str, line: &str) -> Option<Found> {
    let starts_line =
        || before.chars().rev().take(40).find(|c| !" \t>".contains(*c)).is_none_or(|c| "\n\r".contains(c));
    let starts_word =
        before.chars().next_back().is_none_or(|c| is_cjk(c) || !(c.is_alphanumeric() || ")]}$\\.?+^/".contains(c)));
    if let Some(name) = line.strip_prefix("\\begin{").and_then(|after| Some(after.split_once('}')?.0)) {
        let is_maths = ENVIRONMENTS.iter().any(|known| name.contains(known));
        return is_maths.then(|| Found::Block { from: 0, closer: format!("\\end{{{name}}}") });
    }
    let (closer, is_display) = match line.as_bytes() {
        [b'$', b'$', b'$', ..] => return None,
        [b'$', b'$', ..] => ("$$", true),
        [b'$', ..] if starts_word => ("$", false),
        [b'\\', b'(', ..] if starts_word => ("\\)", false),
        [b'\\', b'[', ..] => ("\\]", true),
        _ => return None,
    };
    let inside = &line[closer.len()..];
    let end = inside.match_indices(closer).map(|(at, _)| at).find(|at| closer != "$" || !inside[..*at].ends_with('\\'));
    let Some(end) = end else {
        let is_block = is_display && (starts_line() || (closer == "\\]" && inside.trim().is_empty()));
        return is_block.then(|| Found::Block { from: closer.len(), closer: closer.into() });
    };
    let tex = &inside[..end];
    let after = &inside[end + closer.len()..];
    let is_maths = match closer {
        "$" => is_between_dollars(tex) && !after.starts_with(|c: char| c.is_ascii_alphanumeric() || "{(_$".contains(c)),
        "$$" => {
            !before.ends_with('$')
                && !after.starts_with('$')
                && !is_prose(tex)
                && !has_word_between_blanks(tex)
                && !tex.starts_with([',', '.'])
        }
        "\\)" => !is_prose(tex) && !is_pattern(tex) && (has_signs(tex) || !has_long_word(tex)),
        _ => {
            starts_word
                && !is_pattern(tex)
                && tex.contains(char::is_alphanumeric)
                && (has_signs(tex) || tex.starts_with(' '))
        }
    };
    let tex = closer.len()..closer.len() + end;
    is_maths.then_some(Found::Formula { length: tex.end + closer.len(), tex, is_display })
}

/// A blank line ends the search. An environment's first and last commands are part of its TeX.
fn block(rest: &str, from: usize, closer: &str) -> Option<Found> {
    let end = from + rest[from..rest.floor_char_boundary(MAX_BLOCK_BYTES)].find(closer)?;
    let length = end + closer.len();
    let tex = from..if from == 0 { length } else { end };
    (!has_blank_line(&rest[..length])).then_some(Found::Formula { length, tex, is_display: true })
}

fn is_between_dollars(tex: &str) -> bool {
    if tex.starts_with(' ') || tex.ends_with(' ') {
        let is_padded = tex.starts_with(' ') && tex.ends_with(' ');
        return is_padded && has_signs(tex) && !tex.split(' ').any(is_word) && !is_pattern(tex);
    }
    let name_length = tex.find(|c: char| !c.is_ascii_uppercase() && c != '_').unwrap_or(0);
    let is_variable = name_length >= 4 || opens_shell_word(tex);
    let is_price = tex.starts_with(|c: char| c.is_ascii_digit()) && (tex.contains('|') || tex.split(' ').any(is_word));
    let is_cut_off = tex.starts_with([')', ',', '.', '/', ';', '?']) || tex.ends_with(['/', ':', ',', '(']);
    !is_variable && (!is_price || tex.contains("\\text")) && !is_cut_off && !is_prose(tex) && !is_pattern(tex)
}

/// As `${name}` and `$(pwd)` do, when more than maths follows.
fn opens_shell_word(tex: &str) -> bool {
    tex.starts_with(['{', '(']) && tex.split(' ').any(is_word)
}

fn is_word(word: &str) -> bool {
    let letters = word.trim_end_matches([',', '.', ';', ':']);
    letters.len() >= 2 && letters.chars().all(char::is_alphabetic)
}

fn has_long_word(tex: &str) -> bool {
    tex.split(' ').any(|word| word.len() >= 3 && is_word(word) && word.contains(char::is_lowercase))
}

/// As in `$$ or $$`.
fn has_word_between_blanks(tex: &str) -> bool {
    !has_signs(tex) && tex.split(' ').any(is_word) && tex.contains(' ')
}

fn is_prose(tex: &str) -> bool {
    let words = || tex.split(' ').map(is_word);
    let has_sentence = words().zip(words().skip(1)).any(|(one, next)| one && next);
    tex.trim().is_empty() || (!tex.contains('{') && (has_sentence || tex.chars().any(is_cjk)))
}

fn has_signs(tex: &str) -> bool {
    tex.contains(['\\', '^', '_', '=', '+', '*', '<', '>'])
}

/// `\d` and its like are no commands of TeX's maths.
fn is_pattern(tex: &str) -> bool {
    let is_class = |after: &str| matches!(after.as_bytes(), [b'd' | b'w' | b's' | b'.', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_alphabetic));
    let has_class = tex.replace("\\\\", "").split('\\').skip(1).any(is_class);
    has_class || [".*", ".+", "]+", "]*", "[^"].iter().any(|sign| tex.contains(sign) && !tex.contains('{'))
}

/// Inside a quotation, each further line has its `>`.
fn unquoted(tex: &str) -> String {
    let tex = unmasked(tex);
    let is_quoted = tex.split('\n').skip(1).all(|line| line.starts_with('>'));
    if is_quoted { tex.replace("\n>", "\n") } else { tex.into() }
}

/// It shows its source until the typesetter has loaded, and if that cannot read it.
pub(super) fn formula(tex: &str, is_display: bool) -> Node {
    Element::new("span")
        .with("class", if is_display { "maths display" } else { "maths" })
        .with("data-tex", tex)
        .child(tex)
        .into()
}
