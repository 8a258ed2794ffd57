//! What a program wrote for a terminal: its colours are kept, and its other escapes do nothing.

use vte::{Params, Parser, Perform};

use super::node::{Element, Node};

const ESCAPE: char = '\u{1b}';
const BACKSPACE: u8 = 8;

#[derive(Clone, Copy, Default, PartialEq)]
struct Style {
    /// One of the eight that every terminal has.
    colour: Option<u16>,
    is_bold: bool,
}

#[derive(Default)]
struct Screen {
    stretches: Vec<(Style, String)>,
    style: Style,
    /// After a carriage return, the next text takes the place of the line.
    is_at_line_start: bool,
}

pub(super) fn has_controls(text: &str) -> bool {
    text.contains(ESCAPE) || text.split('\r').skip(1).any(|after| !after.starts_with('\n') && !after.is_empty())
}

/// The text as a terminal would leave it.
pub fn plain(text: &str) -> String {
    if has_controls(text) { play(text).into_iter().map(|(_, text)| text).collect() } else { text.to_owned() }
}

pub fn coloured(text: &str) -> Node {
    let mut screen = Element::new("pre").with("class", "terminal");
    // The browser drops a line break that comes first in this element.
    let mut lines = Element::new("span");
    for (Style { colour, is_bold }, text) in play(text) {
        let class =
            colour.map(|colour| format!("colour-{colour} ")).unwrap_or_default() + if is_bold { "bold" } else { "" };
        lines.push(Element::new("span").with("class", class.trim()).child(text.as_str()).into());
    }
    screen.push(lines.into());
    screen.into()
}

fn play(text: &str) -> Vec<(Style, String)> {
    let mut screen = Screen::default();
    // An escape that is never ended takes no more than its own line with it.
    for line in text.split_inclusive('\n') {
        Parser::new().advance(&mut screen, line.trim_end_matches('\n').as_bytes());
        if line.ends_with('\n') {
            screen.is_at_line_start = false;
            screen.print('\n');
        }
    }
    screen.stretches
}

/// Sixteen colours, a cube of six by six by six, and greys.
fn of_palette(index: u16) -> Option<u16> {
    match index {
        ..16 => Some(index % 8),
        16..232 => nearest([(index - 16) / 36, (index - 16) / 6 % 6, (index - 16) % 6]),
        _ => None,
    }
}

/// Only the eight have a shade for each theme. Their numbers are bits for red, green and blue.
fn nearest(levels: [u16; 3]) -> Option<u16> {
    let brightest = levels.into_iter().max()?;
    Some(levels.into_iter().rev().fold(0, |bits, level| 2 * bits + u16::from(level > brightest / 3)))
}

impl Screen {
    fn clear_line(&mut self) {
        while self.stretches.pop_if(|(_, text)| !text.contains('\n')).is_some() {}
        if let Some((_, text)) = self.stretches.last_mut() {
            text.truncate(text.rfind('\n').map_or(0, |newline| newline + 1));
        }
    }
}

impl Perform for Screen {
    fn print(&mut self, c: char) {
        if std::mem::take(&mut self.is_at_line_start) {
            self.clear_line();
        }
        match self.stretches.last_mut() {
            Some((style, text)) if *style == self.style => text.push(c),
            _ => self.stretches.push((self.style, c.into())),
        }
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\r' => self.is_at_line_start = true,
            b'\t' => self.print('\t'),
            BACKSPACE => {
                if let Some((_, text)) = self.stretches.last_mut().filter(|(_, text)| !text.ends_with('\n')) {
                    text.pop();
                }
            }
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: char) {
        let mut codes = params.iter().filter(|_| action == 'm');
        while let Some(code) = codes.next() {
            match *code {
                [0] => self.style = Style::default(),
                [1] => self.style.is_bold = true,
                [22] => self.style.is_bold = false,
                [code @ (30..=37 | 90..=97)] => self.style.colour = Some(code % 10),
                [39] => self.style.colour = None,
                [ground @ (38 | 48)] => {
                    let mut next = || codes.next().and_then(|code| code.first()).copied().unwrap_or(0);
                    let colour = if next() == 5 { of_palette(next()) } else { nearest([next(), next(), next()]) };
                    if ground == 38 {
                        self.style.colour = colour;
                    }
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::to_html;

    #[test]
    fn colours_stay_and_other_escapes_vanish() {
        let html = to_html(&[coloured("\x1b[1;31mFAILED\x1b[0m <b> \x1b[38;2;31;1;31mx")]);
        assert!(html.contains("<span class=\"colour-1 bold\">FAILED</span><span class=\"\"> &lt;b&gt; </span><span class=\"colour-5\">x<"), "{html}");
        for (written, left) in [
            ("10%\r50%\r100%", "100%"),
            ("a\r\n\x1b[32m1\x1b[0m/2\r2/2\r\nb\r", "a\n2/2\nb"),
            ("\x1b]8;;https://example.com\x07link\x1b]8;;\x07\x1b[2J\x1b[?25l!", "link!"),
            ("\x1b]0;never ended\nnext", "\nnext"),
        ] {
            assert_eq!(plain(written), left);
        }
    }
}
