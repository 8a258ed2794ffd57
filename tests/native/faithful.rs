//! Showing text never removes, joins or changes what its writer meant.

use runlane::markdown::{Node, Stream, render, to_html};

use crate::markdown::{check_cuts, html};

/// What a reader sees, with `⟦…⟧` around maths.
fn seen(nodes: &[Node]) -> String {
    let of_node = |node: &Node| match node {
        Node::Text(text) | Node::Code(text) => text.clone(),
        Node::Element(element) if element.tag == "br" => "\n".into(),
        Node::Element(element) if element.attributes.iter().any(|(name, _)| *name == "data-tex") => {
            format!("⟦{}⟧", seen(&element.children).trim())
        }
        Node::Element(element) => seen(&element.children),
        Node::Frozen(_) => unreachable!(),
    };
    nodes.iter().map(of_node).collect()
}

/// Also checks that it comes out the same when streamed.
#[track_caller]
fn shown(source: &str) -> String {
    check_cuts(source, source.char_indices().map(|(cut, _)| cut));
    seen(&render(source))
}

#[track_caller]
fn check_html(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        shown(source);
        let html =
            html(source).replace(" dir=\"auto\"", "").replace(" target=\"_blank\" rel=\"noopener noreferrer\"", "");
        assert!(html.contains(expected), "{source:?} gave {html}");
    }
}

const SAMPLES: &str = r#"2*3*4 = 24¦2**8 + 3**2¦COUNT(*), SUM(*)¦*.py or *.md¦*.py,*.md¦(a+b)*c*(d-e)¦x*y*z¦π*r*r¦长*宽*高¦
f(*args, **kwargs)¦(*p)*(*q)¦src/**/*.rs¦**/node_modules/**¦test_*.py¦*_test.go¦/*note*/¦a*¦5 * 3¦*test*.py¦
pkg/__init__.py¦if __name__ == "__main__"¦snake_case_name¦_private_var¦MAX_SIZE¦obj.__dict__¦__all__¦self._a_¦
C:\Users\me\.config¦\\nas\share\_docs¦D:\_work\*.txt¦.\_build¦%APPDATA%\#1¦C:\temp\¦C:\\escaped\\path¦~/a¦b~¦10~20¦
$HOME and $PATH, or pay 5$¦$5¦$1,200.50¦US$3¦$5-$10¦20$¦${name}¦$(pwd)¦$HOME/$USER¦$$¦$?¦
^\d+\.\d*$¦[a-z]*[0-9]+¦.*foo.*¦^a$|^b$¦\(\d{3}\)¦example\.com¦foo\|bar¦[a-z](x|y)¦\s*\w+\s*¦^\[.*\]$¦arr[0](x)¦
Vec<String>¦a<b>c¦<std::io>¦[INFO]: up¦R&D¦1 < 2 > 0¦>= 5¦>100ms¦\(foo\)"#;

fn samples() -> Vec<&'static str> {
    SAMPLES.split('¦').map(str::trim_start).collect()
}

#[test]
fn sums_names_paths_prices_and_patterns_keep_every_character() {
    for sample in samples() {
        assert_eq!(shown(sample), sample);
        assert_eq!(shown(&format!("- See {sample} here")), format!("See {sample} here"));
    }
}

#[test]
fn prose_built_from_them_keeps_every_character_whole_and_streamed() {
    let samples = samples();
    let words = ["and", "then use", "or", "which is not", "costs about", "in"];
    for seed in 0..std::env::var("MARKDOWN_SEEDS").map_or(1_500, |count| count.parse().unwrap()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut prose = String::from("Take");
        for _ in 0..random.usize(2..8) {
            let (sample, word) = (random.choice(&samples).unwrap(), random.choice(words).unwrap());
            prose += &format!(" {sample}{}{word}", random.choice([" ", " ", ", ", ". ", "\n"]).unwrap());
        }
        assert_eq!(seen(&render(&prose)), prose, "seed {seed}");
        check_cuts(&prose, prose.char_indices().map(|(cut, _)| cut).filter(|_| random.u8(..6) == 0));
    }
}

#[test]
fn formatting_and_escapes_that_are_meant_still_work() {
    check_html(&[
        ("a *word*, _this one_ and (*that*)", "a <em>word</em>, <em>this one</em> and (<em>that</em>)"),
        (
            "**bold**, ***both*** and ~~gone~~",
            "<strong>bold</strong>, <em><strong>both</strong></em> and <del>gone</del>",
        ),
        ("这是**重点**内容", "这是<strong>重点</strong>内容"),
        (
            "**A**pple **.env** **/api** **yes**/**no**",
            "<strong>A</strong>pple <strong>.env</strong> <strong>/api</strong> <strong>yes</strong>/<strong>no</strong>",
        ),
        ("**Total: 2*3*4** in **C:\\temp\\**", "<strong>Total: 2*3*4</strong> in <strong>C:\\temp\\</strong>"),
        (r"\*not this\*, snake\_case, \$5 as shown \[1\]", "*not this*, snake_case, $5 as shown [1]"),
        ("2020\\. A year", "<p>2020. A year</p>"),
    ]);
}

#[test]
fn lines_and_numbers_stay_as_written() {
    assert_eq!(shown("Harbour Books\n12 Quay Road\nLeith"), "Harbour Books\n12 Quay Road\nLeith");
    assert_eq!(shown("**Status:** open\n**Owner:** ops"), "Status: open\nOwner: ops");
    check_html(&[
        ("3. c\n7. g", "<li value=\"7\">g"),
        ("Text\n\n[1]: https://example.com/a", "<p>[1]: <a href=\"https://example.com/a\">"),
    ]);
    let long = "One sentence of many. ".repeat(400);
    assert_eq!(html(long.trim()), format!("<p dir=\"auto\">{}</p>", long.trim()));
}

#[test]
fn maths_is_found_in_each_form() {
    for (source, expected) in [
        ("So $ x^2 $ and $\\ce{H2O}$, $2x$ or $P(A|B)$", "So ⟦x^2⟧ and ⟦\\ce{H2O}⟧, ⟦2x⟧ or ⟦P(A|B)⟧"),
        ("\\begin{align}\na &= b \\\\\n- c\n\\end{align}", "⟦\\begin{align}\na &= b \\\\\n- c\n\\end{align}⟧"),
        ("```math\na_1 * b\n```", "⟦a_1 * b⟧"),
        ("$$\na\n- b\n+ c\n$$\nAfter", "⟦a\n- b\n+ c⟧\nAfter"),
        ("> $$\n> a\n> $$", "⟦a⟧"),
        ("其中$x$是**$y_1$**", "其中⟦x⟧是⟦y_1⟧"),
        ("- Price: $$\n- Taste: good\n- Price: $$", "Price: $$Taste: goodPrice: $$"),
    ] {
        assert_eq!(shown(source), expected);
    }
}

#[test]
fn a_table_drops_nothing_and_ends_with_its_last_row() {
    check_html(&[
        ("|a|b|\n|-|-|\n|`x|y`|2|", "<td><code>x|y</code></td><td>2</td>"),
        ("|a|b|\n|-|-|\n|`x\\|y`|2|", "<td><code>x|y</code></td><td>2</td>"),
        ("|a|b|\n|-|-|\n|$|x|$|2|", ">|x|</span></td><td>2</td>"),
        ("|a|b|\n|-|-|\n| $5 | 6$ |", "<td>$5</td><td>6$</td>"),
        ("|a|b|\n|-|-|\n| 1 | 2 | 3 | 4 |", "<td>2 | 3 | 4</td>"),
        ("|a|b|\n|-|-|\n|1|2|\nThat is all.\nBye", "</table></div><p>That is all.<br>Bye</p>"),
    ]);
}

#[test]
fn a_link_ends_with_its_address() {
    check_html(&[
        (
            "见https://example.com/a（说明）。",
            "见<a href=\"https://example.com/a\">https://example.com/a</a>（说明）。",
        ),
        ("到https://example.com查看", ">https://example.com</a>查看"),
        ("https://example.com/wiki/北京，好", ">https://example.com/wiki/北京</a>，"),
        ("(www.example.com)", "(<a href=\"https://www.example.com\">www.example.com</a>)"),
        ("Ask ops@example.com.", "<a href=\"mailto:ops@example.com\">ops@example.com</a>."),
        ("git@example.com:a/b.git pkg@1.2.3 main.rs", "<p>git@example.com:a/b.git pkg@1.2.3 main.rs</p>"),
    ]);
}

#[test]
fn a_few_bare_tags_are_elements_when_paired() {
    check_html(&[
        ("H<sub>2</sub>O <kbd>Ctrl</kbd> <b>a <i>b</i></b>", "H<sub>2</sub>O <kbd>Ctrl</kbd> <b>a <i>b</i></b>"),
        ("a <b>open <i class=x>b</i>", "a &lt;b&gt;open &lt;i class=x&gt;b&lt;/i&gt;"),
        (
            "A\n\n<details><summary>Log</summary>\n\n- one\n\ntwo\n</details>\n\nB",
            "<details><summary><p>Log</p></summary><ul><li>one</li></ul><p>two</p></details><p>B</p>",
        ),
        ("<details><summary>Log</summary>", "&lt;details&gt;"),
        ("`<details>a</details>`", "<code>&lt;details&gt;"),
    ]);
}

#[test]
fn a_fence_of_markdown_holds_other_fences() {
    let inside = format!("Run:\n```sh\n{}```\nDone\n", "make\n".repeat(30));
    assert_eq!(shown(&format!("```markdown\n{inside}```\nAfter")), format!("markdownCopy{inside}After"));
}

#[test]
fn a_diagram_is_code_until_its_fence_is_closed() {
    let open = format!("```mermaid\nflowchart LR\n{}", "A --> B\n".repeat(30));
    assert!(!html(&open).contains("data-diagram"));
    check_html(&[(&(open + "```\n"), "data-diagram")]);
}

#[test]
fn only_the_number_of_a_known_source_is_a_citation() {
    let mut stream = Stream::default();
    stream.cite(2);
    let patches = stream.update("One[1][2], not [3], [01] or `a[1]`.", true);
    let runlane::markdown::Edit::Splice { nodes, .. } = &patches[0].edit else { panic!("{patches:?}") };
    assert_eq!(to_html(nodes).matches("data-cites").count(), 2);
    assert_eq!(seen(nodes), "One[1][2], not [3], [01] or a[1].");
}
