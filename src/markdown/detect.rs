//! What kind of content a tool returned, so that it can be shown as that.

use std::sync::Arc;

use super::{render, terminal, to_html};
use crate::json::{JsonBuf, from_python, quote_bare_values};
use crate::rows::Rows;

/// The start of a text tells its kind.
const SAMPLE_LINES: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Json(JsonBuf),
    Rows(Arc<Rows>),
    Diff,
    Terminal,
    /// The highlighter tells the language.
    Code,
    Markdown,
    Plain,
}

/// JSON, also with `NaN` in it, or a Python literal.
pub fn as_json(text: &str) -> Option<JsonBuf> {
    let text = Some(text.trim()).filter(|text| text.starts_with(['{', '[', '(']))?;
    JsonBuf::parse(text).or_else(|| {
        let text = quote_bare_values(text);
        JsonBuf::parse(&text).or_else(|| from_python(&text).filter(|_| text.contains([',', '{', '['])))
    })
}

/// A result is data, so it is taken for something that changes its characters only if it plainly is that.
pub fn detect(text: &str) -> Content {
    if let Some(value) = as_json(text) {
        return Content::Json(value);
    }
    let lines: Vec<&str> = text.lines().take(SAMPLE_LINES).collect();
    let starts = |start: &str| lines.iter().any(|line| line.starts_with(start));
    if terminal::has_controls(text) {
        return Content::Terminal;
    }
    if (starts("@@ -") || starts("diff --git ")) && !starts("```") {
        return Content::Diff;
    }
    if let Some(rows) = Rows::of_text(text) {
        return Content::Rows(rows.into());
    }
    let prose = outside_fences(&lines);
    let code = prose.iter().filter(|line| is_code(line)).count();
    if prose.iter().any(|line| is_log(line)) {
        Content::Plain
    } else if text.starts_with("#!") || (code > 0 && code * 3 >= prose.len()) {
        Content::Code
    } else if starts("```") || prose.iter().any(|line| is_markdown(line)) || has_sections(&lines) {
        Content::Markdown
    } else {
        Content::Plain
    }
}

fn outside_fences<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let stretches = lines.split(|line| line.starts_with("```")).step_by(2);
    stretches.flatten().copied().filter(|line| !line.trim().is_empty()).collect()
}

fn is_log(line: &str) -> bool {
    const STARTS: [&str; 8] = ["Traceback (", "  File \"", "INFO", "DEBUG", "WARN", "ERROR", "$ ", ">>> "];
    let line = line.trim_start_matches('[');
    let has_time = line.starts_with(|c: char| c.is_ascii_digit())
        && line.bytes().take(20).filter(|byte| *byte == b':').count() >= 2;
    has_time || STARTS.iter().any(|start| line.starts_with(start))
}

fn is_code(line: &str) -> bool {
    const OPENERS: &str = "def |async def |class |import |fn |pub |let |const |var |function |func |package |return |\
        #include|SELECT |INSERT INTO |UPDATE |CREATE TABLE |FROM |WHERE |<?xml|<!DOCTYPE|</";
    let line = line.trim();
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    let is_call = line.ends_with(')') && line.split_once('(').is_some_and(|(name, _)| is_name(name));
    !line.ends_with('.')
        && (OPENERS.split('|').any(|opener| line.starts_with(opener))
            || (line.starts_with("from ") && line.contains(" import "))
            || (line.starts_with('<') && line.ends_with('>') && line.contains("</"))
            || line.ends_with([';', '{', '}'])
            || line.split_once(" = ").is_some_and(|(name, _)| is_name(name))
            || is_call)
}

/// `# ` and `- ` say nothing, since scripts, logs and YAML have them too.
fn is_markdown(line: &str) -> bool {
    let is_rule_of_table = line.contains('|') && line.contains("--") && line.chars().all(|c| "|-: ".contains(c));
    let has_bold = line.contains("**") && to_html(&render(line)).contains("<strong>");
    is_rule_of_table || line.contains("](http") || (has_bold && !line.starts_with('#'))
}

/// Headings of two levels, each with a blank line under it.
fn has_sections(lines: &[&str]) -> bool {
    let has = |mark: &str| lines.windows(2).any(|pair| pair[0].starts_with(mark) && pair[1].is_empty());
    has("## ") && (has("# ") || has("### "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_told_from_the_others() {
        for (text, kind) in [
            (" [1, 2]\n", Content::Json(JsonBuf::parse("[1, 2]").unwrap())),
            ("{'ok': True}", Content::Json(JsonBuf::parse("{\"ok\":true}").unwrap())),
            ("# Adds\ndef add(a, b):\n    return a + b", Content::Code),
            ("SELECT name\nFROM users", Content::Code),
            ("# Report\n\n- **one**\n- two", Content::Markdown),
            ("# Report\n\n## Sales\n\n- one", Content::Markdown),
            ("# set up\n\napt install x\n- name: a", Content::Plain),
            ("--- a/x\n+++ b/x\n@@ -1 +1 @@\n- old\n+ new", Content::Diff),
            ("Traceback (most recent call last):\n  File \"__init__.py\"\n    f(**a) **b** c", Content::Plain),
            ("2027-01-08 10:00:00,123 INFO **up**\n2027-01-08 10:00:01,456 INFO ok", Content::Plain),
            ("\x1b[31mFAILED\x1b[0m", Content::Terminal),
            ("one\r\ntwo\r\n", Content::Plain),
            ("Hello, world\nBye, now", Content::Plain),
            ("Run it:\n```sh\nmake;\n```", Content::Markdown),
            ("[INFO] 3 files copied", Content::Plain),
            ("let us know if it works.", Content::Plain),
            ("(3)", Content::Plain),
            ("0", Content::Plain),
            ("", Content::Plain),
        ] {
            assert_eq!(detect(text), kind, "{text}");
        }
    }

    #[test]
    fn numbers_that_json_lacks_are_read_as_written() {
        for text in
            [r#"{"a": NaN, "b": -Infinity, "c": "NaN", "d": true}"#, "{'a': nan, 'b': -inf, 'c': 'NaN', 'd': True}"]
        {
            let value = as_json(text).unwrap();
            let odd: Vec<_> = value.json().fields().iter().filter_map(|(_, value)| value.bare_value()).collect();
            assert!(odd == ["NaN", "-Infinity"] || odd == ["nan", "-inf"], "{odd:?}");
        }
    }
}
