//! Streamed markdown equals a single parse, costs the same per token throughout, and is safe.

use runlane::markdown::{Edit, Node, Stream, render, to_html};

/// A page that takes patches, as the DOM does.
#[derive(Default)]
struct Page {
    stream: Stream,
    nodes: Vec<Node>,
    written_bytes: usize,
}

impl Page {
    fn show(&mut self, source: &str, is_finished: bool) -> &[Node] {
        for patch in self.stream.update(source, is_finished) {
            let is_splice = matches!(patch.edit, Edit::Splice { .. });
            let (down, last) = patch.path.split_at(patch.path.len() - usize::from(!is_splice));
            let children = down.iter().fold(&mut self.nodes, |children, at| match &mut children[*at] {
                Node::Element(element) => &mut element.children,
                other => panic!("{other:?} has no children"),
            });
            match patch.edit {
                Edit::Splice { keep, nodes } => {
                    self.written_bytes += to_html(&nodes).len();
                    children.splice(keep.., nodes);
                }
                Edit::Code(code) => {
                    self.written_bytes += code.len();
                    children[last[0]] = Node::Code(code);
                }
                Edit::Text { keep, text } => {
                    self.written_bytes += text.len();
                    let Node::Text(old) = &mut children[last[0]] else { panic!("not a text") };
                    let kept: Vec<u16> = old.encode_utf16().take(keep.unwrap_or(usize::MAX)).collect();
                    *old = String::from_utf16(&kept).unwrap() + &text;
                }
            }
        }
        &self.nodes
    }
}

#[track_caller]
pub fn check_cuts(source: &str, cuts: impl Iterator<Item = usize>) {
    let mut page = Page::default();
    for cut in cuts {
        page.show(&source[..cut], false);
    }
    assert_eq!(to_html(page.show(source, true)), html(source), "{source:?}");
}

pub fn html(source: &str) -> String {
    to_html(&render(source))
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn long_blocks(count: usize) -> [String; 6] {
    [
        lines(count, |n| format!("Paragraph **{n}** of [many](https://example.com).\n")),
        format!("```python\n{}```\n", lines(count, |n| format!("x{n} = f(*args)"))),
        format!("| a | b |\n|---|--:|\n{}", lines(count, |n| format!("| row | `{n}` |"))),
        lines(count, |n| format!("- item {n}\n  - inner")),
        lines(count, |n| format!("{}. **step**\n", n + 3)),
        lines(count, |n| format!("* [x] task {n}\r")),
    ]
}

#[test]
fn any_single_cut_gives_a_single_parse() {
    for source in [
        "# Title\n\n**bold** [link](https://example.com/ab) `co`de\n\nSetext\n---\n\n1. a\n\n2. b\n",
        "| a | b |\n|---|---|\n| 1 | 你 |\ntext\n\n```js\nlet a = `x`\n```\n> quote\nlazy\n\n***\n",
        "See [the docs] and a note[^1].\n\nMore.\n\n[the docs]: https://example.com\n[^1]: Here.\n",
    ] {
        source.char_indices().for_each(|(cut, _)| check_cuts(source, [cut].into_iter()));
        check_cuts(source, source.char_indices().map(|(cut, _)| cut));
    }
}

#[test]
fn long_blocks_freeze_from_the_inside_without_changing() {
    for block in long_blocks(45) {
        for ending in ["", "\n- late\n\n- loose\n", "\nAfter.\n", "\n[a]: https://example.com\n"] {
            let source = format!("Before [a].\n\n{block}{ending}");
            check_cuts(&source, (0..source.len()).step_by(7));
        }
    }
}

#[test]
fn random_documents_in_random_pieces_give_a_single_parse() {
    let long = long_blocks(21);
    let short = "\n¦\n¦\n\n¦\r\n¦\r¦ ¦  ¦    ¦\t¦- ¦* ¦1. ¦2) ¦> ¦# ¦```¦~~~¦---¦===¦|¦| a | b |\n¦|-|-|\n¦**¦_¦`¦[¦]¦](¦)¦![¦\\¦\
        text¦你¦<div>¦<br>¦<!--¦-->¦[a]: b¦[^n]¦[^n]: ¦https://a.example¦[ ] ¦~~¦&amp;¦$¦$$¦\\(¦\\)¦\\[¦\\]¦\
        *¦__¦```md\n¦```mermaid\n¦<b>¦</b>¦<details>¦</details>¦\\begin{align}¦\\end{align}";
    let short: Vec<&str> = short.split('¦').collect();
    for seed in 0..std::env::var("MARKDOWN_SEEDS").map_or(400, |count| count.parse().unwrap()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut piece =
            |_| if random.u8(..24) == 0 { &long[random.usize(..6)] } else { short[random.usize(..short.len())] };
        let source: String = (0..30).map(&mut piece).collect();
        let spacing = random.usize(1..60);
        check_cuts(&source, source.char_indices().map(|(cut, _)| cut).filter(|_| random.usize(..spacing) == 0));
    }
}

#[test]
fn the_work_per_token_does_not_grow_with_the_text() {
    let cost = |source: &String| {
        let mut page = Page::default();
        for cut in (0..source.len()).step_by(40) {
            page.show(&source[..source.floor_char_boundary(cut)], false);
        }
        [page.stream.parsed_bytes(), page.written_bytes].map(|bytes| bytes as f64 / source.len() as f64)
    };
    for (small, large) in long_blocks(200).iter().zip(&long_blocks(2000)) {
        let before = cost(small);
        let after = cost(large);
        assert!(
            after[0] < before[0] * 1.3 && after[1] < before[1] * 1.3,
            "{before:?} then {after:?}: {}",
            &small[..30]
        );
    }
}

#[test]
fn half_typed_syntax_never_shows() {
    let source = "Total\n- **bold** [link](https://example.com/ab)\n- two\n\n| a |\n|---|\n| `c` |\n";
    let mut page = Page::default();
    for cut in 0..source.len() {
        let shown = to_html(page.show(&source[..cut], false)).replace("\"https://example.com/ab\"", "");
        assert!(!["*", "[", "https", "<h2", "|", "`"].iter().any(|raw| shown.contains(raw)), "{shown}");
    }
}

#[test]
fn markup_and_unsafe_addresses_stay_text() {
    assert_eq!(html("Use Vec<String> or <name>"), "<p dir=\"auto\">Use Vec&lt;String&gt; or &lt;name&gt;</p>");
    assert!(html("<img src=x onerror=alert(1)>").contains("&lt;img src=x onerror=alert(1)&gt;"));
    for source in [
        "[x](javascript:alert(1))",
        "[x](JaVa&#115;cript:a)",
        "<javascript:a>",
        "[x](/local)",
        "![x](data:image/svg+xml;a)",
    ] {
        assert!(!html(source).contains("href") && !html(source).contains("src"), "{}", html(source));
    }
    let image = html("![](https://me@other.example/p?q=secret)");
    assert!(image.contains(">LoadImage { host: \"other.example\" }<") && !image.contains("<img"), "{image}");
}

#[test]
fn what_models_write_reads_as_they_mean_it() {
    for (source, expected) in [
        ("这是**“重点”**内容", "这是<strong>“重点”</strong>内容"),
        ("**注意：**请保存", "<strong>注意：</strong>请保存"),
        ("It costs $5, or $10 with tax", ">It costs $5, or $10 with tax<"),
        ("|x|\n|-|\n|a<br>b|", "a<br>b"),
        ("See https://example.com/a_b.", ">https://example.com/a_b</a>."),
    ] {
        assert!(html(source).contains(expected), "{}", html(source));
    }
}

#[test]
fn deep_nesting_keeps_its_text() {
    assert!(html(&("> ".repeat(10_000) + "deep")).contains("deep"));
}

#[test]
fn maths_is_told_from_prices_and_code() {
    let formulas = |source: &str| {
        check_cuts(source, source.char_indices().map(|(cut, _)| cut));
        html(source)
            .split("data-tex=\"")
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(formulas(r"$x^2$, $$a_1 * b_2$$, \( y_i \)th and \[z*w*v\]"), ["x^2", "a_1 * b_2", " y_i ", "z*w*v"]);
    assert_eq!(formulas("\\[\n\\frac{a}{b}\n\\]"), ["\n\\frac{a}{b}\n"]);
    for text in [
        "It costs $5, or $10 with tax",
        "$5-$10-$15",
        "Rated $$$$$ or $$$$$$$$$",
        "$HOME/$USER ${a}/${b}",
        r"`$x$` `\(x\)` \\(x\\)",
        "```\n\\(x\\) $y$\n```",
    ] {
        assert!(formulas(text).is_empty(), "{text}");
        assert_eq!(html(text).matches('$').count(), text.matches('$').count(), "{text}");
    }
    assert!(html("**$5** or **$10**").contains("<strong>$5</strong> or <strong>$10</strong>"));
}

/// Texts of about `bytes` that cannot freeze.
fn unending(bytes: usize) -> Vec<String> {
    let columns = |cell: &str| format!("{}|\n", cell.repeat(1_000));
    let nested = |line: &str| line.repeat(bytes / line.len());
    let mut texts = vec![
        format!("- all\n{}", nested("  - one more item\n")),
        format!("1. Run:\n   ```\n{}", nested("   x = f(1)\n")),
        nested(r#"{"id":1,"tags":[2,3]},"#),
        format!("[^a]: A note.\n\n{}", nested("A claim.[^a]\n\n")),
        columns("|h") + &columns("|-") + &columns("|1").repeat(bytes / 2_000),
    ];
    texts.extend(
        ["[", "]", "\\", "$", "*a ", "![", "`", "A **long** paragraph. ", "A line.\n", "]:", "\\[\n", "<b>x</b>"]
            .map(nested),
    );
    texts
}

#[test]
fn what_cannot_freeze_is_parsed_less_often_and_still_shows_whole() {
    for source in unending(100_000) {
        let mut page = Page::default();
        let cuts = (0..source.len()).step_by(400);
        for cut in cuts.clone() {
            page.show(&source[..cut], false);
        }
        // Parsed at each update, it would come to 50,000 bytes an update, and to more for a longer text.
        let per_update = page.stream.parsed_bytes() / cuts.count();
        assert!(per_update < 30_000, "{per_update}: {}", &source[..20]);
        assert_eq!(to_html(page.show(&source, true)), html(&source));
    }
}

#[test]
fn an_update_that_was_put_off_is_made_when_no_more_text_comes() {
    let source = "1,".repeat(50_000);
    let mut page = Page::default();
    page.show(&source, false);
    let longer = source + "2";
    assert!(!to_html(page.show(&longer, false)).contains('2'));
    while page.stream.is_behind() {
        page.show(&longer, false);
    }
    assert!(to_html(&page.nodes).contains('2'));
}
