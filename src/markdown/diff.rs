//! A unified diff, coloured by line.

use super::node::{Element, Node};

pub fn coloured_diff(text: &str) -> Node {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let starts = |at: usize, start: &str| lines.get(at).is_some_and(|line| line.starts_with(start));
    // A removed line can start with `-- ` too. Only a file's two names come right before a hunk.
    let is_old_name = |at: usize| starts(at, "--- ") && starts(at + 1, "+++ ") && starts(at + 2, "@@");
    let mut diff = Element::new("pre").with("class", "terminal");
    for (at, line) in lines.iter().enumerate() {
        let is_name = is_old_name(at) || at.checked_sub(1).is_some_and(is_old_name);
        let class = match line.as_bytes().first() {
            Some(b'-') if !is_name => "removed",
            Some(b'+') if !is_name => "added",
            Some(b' ') => "",
            _ => "muted",
        };
        diff.push(Element::new("span").with("class", class).child(*line).into());
    }
    diff.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::to_html;

    #[test]
    fn a_changed_line_that_looks_like_a_name_is_still_a_change() {
        let html = to_html(&[coloured_diff("--- a\n+++ b\n@@ -1 +1 @@\n--- old\n+++ new\n")]);
        let classes: Vec<_> = html.split("<span class=\"").skip(1).filter_map(|span| span.split('"').next()).collect();
        assert_eq!(classes, ["muted", "muted", "muted", "removed", "added"]);
    }
}
