//! The examples of the CommonMark specification, whole and a character at a time.

use pulldown_cmark::{Event, Parser};
use runlane::markdown::{Node, is_safe_link, render, to_html};

use crate::markdown::check_cuts;

/// How many examples read otherwise in the dialect that `docs/markdown.md` describes.
const DIFFERENCES: usize = 112;

fn examples() -> Vec<(String, String)> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/node_modules/commonmark-spec/spec.txt");
    let spec = std::fs::read_to_string(path).expect("./dev test installs it").replace('→', "\t");
    // Only an address of the web makes a link.
    let spec = spec.replace("/ur", "https://example.com/ur");
    let fence = "`".repeat(32);
    let split = |example: &str| {
        let example = format!("\n{}", example.split_once(&fence).unwrap().0);
        let (source, html) = example.split_once("\n.\n").unwrap();
        (format!("{}\n", source.strip_prefix('\n').unwrap_or(source)), html.to_owned())
    };
    spec.split(&format!("{fence} example\n")).skip(1).map(split).collect()
}

/// Our nodes in the specification's dialect, without the attributes and wrappers that the page needs.
fn plain(nodes: &[Node], out: &mut String) {
    for node in nodes {
        let Node::Element(element) = node else {
            let (Node::Text(text) | Node::Code(text)) = node else { unreachable!() };
            out.push_str(&to_html(&[Node::Text(text.clone())]));
            continue;
        };
        let get = |name| element.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_str());
        let attribute = |name, value: &str| format!(" {name}=\"{}\"", to_html(&[Node::Text(value.into())]));
        let (open, close, inner) = match (element.tag, get("class")) {
            ("div", Some("code")) => {
                let language = get("data-language").filter(|name| !name.is_empty());
                let class = language.map(|name| attribute("class", &format!("language-{name}"))).unwrap_or_default();
                let Node::Element(pre) = &element.children[1] else { unreachable!() };
                let Node::Element(code) = &pre.children[0] else { unreachable!() };
                (format!("<pre><code{class}>"), "</code></pre>".into(), &code.children[..])
            }
            ("span", Some("image")) => ("<img>".into(), String::new(), &[][..]),
            ("span", None) => (String::new(), String::new(), &element.children[..]),
            ("br", _) => ("\n".into(), String::new(), &[][..]),
            ("hr", _) => ("<hr />".into(), String::new(), &[][..]),
            (tag, _) => {
                let kept = ["href", "title", "start"].into_iter().filter_map(|name| Some(attribute(name, get(name)?)));
                (format!("<{tag}{}>", kept.collect::<String>()), format!("</{tag}>"), &element.children[..])
            }
        };
        out.push_str(&open);
        plain(inner, out);
        out.push_str(&close);
    }
}

/// Without line breaks around blocks, links that we do not follow, or the addresses of images.
fn normalised(html: &str) -> String {
    let mut out = String::new();
    let mut is_link_kept = true;
    let mut is_after_block = true;
    for piece in html.replace("&quot;", "\"").replace("<br />\n", "\n").split_inclusive('>') {
        let (text, tag) = piece.split_at(piece.find('<').unwrap_or(piece.len()));
        let name = tag.trim_start_matches(['<', '/']).split([' ', '>']).next().unwrap();
        let is_block = !["a", "em", "strong", "code", "img"].contains(&name);
        let text = if is_after_block { text.trim_start_matches('\n') } else { text };
        out.push_str(if is_block { text.trim_end_matches('\n') } else { text });
        is_after_block = is_block;
        is_link_kept = tag.strip_prefix("<a href=\"").map_or(is_link_kept, is_safe_link);
        match name {
            "img" => out.push_str("<img>"),
            "a" if is_link_kept => out.push_str(&percent_encoding::percent_decode_str(tag).decode_utf8_lossy()),
            "a" => {}
            _ => out.push_str(tag),
        }
    }
    out
}

/// The characters outside tags, without blanks.
fn characters(html: &str) -> Vec<char> {
    let texts = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    texts.flat_map(str::chars).filter(|c| !c.is_whitespace()).collect()
}

#[test]
fn the_examples_give_the_specified_html_or_keep_more_characters() {
    let examples = examples();
    let mut differing = Vec::new();
    let mut losing = Vec::new();
    assert_eq!(examples.len(), 652);
    for (number, (source, expected)) in (1..).zip(examples) {
        let mut html = String::new();
        plain(&render(&source), &mut html);
        let has_html = Parser::new(&source).any(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_)));
        let (html, expected) = (normalised(&html), normalised(&expected));
        if !has_html && html != expected {
            eprintln!("{number}: {source:?}\n  ours {html:?}\n  spec {expected:?}");
            let mut ours = characters(&html).into_iter();
            if !characters(&expected).into_iter().all(|c| ours.any(|own| own == c)) {
                losing.push(number);
            }
            differing.push(number);
        }
    }
    assert_eq!(losing, [0; 0]);
    assert_eq!(differing.len(), DIFFERENCES, "{differing:?}");
}

#[test]
fn the_examples_give_the_same_a_character_at_a_time() {
    for (source, _) in examples() {
        check_cuts(&source, source.char_indices().map(|(cut, _)| cut));
    }
}
