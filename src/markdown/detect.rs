//! What kind of content a tool returned, so that it can be shown as that.

use crate::json::{JsonBuf, from_python};

/// The start of a text tells its kind.
const SAMPLE_LINES: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Json(JsonBuf),
    /// The highlighter tells the language.
    Code,
    Markdown,
    Plain,
}

pub fn detect(text: &str) -> Content {
    let trimmed = text.trim();
    if trimmed.starts_with(['{', '[', '('])
        && let Some(value) =
            JsonBuf::parse(trimmed).or_else(|| from_python(trimmed).filter(|_| trimmed.contains([',', '{', '['])))
    {
        return Content::Json(value);
    }
    let lines: Vec<&str> = trimmed.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_LINES).collect();
    let count = |test: fn(&str) -> bool| lines.iter().filter(|line| test(line)).count();
    let code = count(is_code);
    let markdown = count(is_markdown);
    if lines.iter().any(|line| line.starts_with("```")) {
        Content::Markdown
    } else if trimmed.starts_with("#!") || (code * 3 >= lines.len() && code >= markdown.max(1)) {
        Content::Code
    } else if markdown > 0 {
        Content::Markdown
    } else {
        Content::Plain
    }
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

fn is_markdown(line: &str) -> bool {
    let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let is_numbered = line.split_once(". ").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
    is_heading
        || is_numbered
        || ["- ", "* ", "> "].iter().any(|marker| line.starts_with(marker))
        || (line.starts_with('|') && line.contains("--"))
        || line.matches("**").count() >= 2
        || line.contains("](http")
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
            ("# Report\n\n- one\n- two", Content::Markdown),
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
}
