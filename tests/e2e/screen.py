"""What a transcript says, in a form that can be compared between two pages."""

import re

# Times are left out: the page measures them, and the server rounds some to seconds.
TIME = re.compile(r"(first token )?(<1 m?s|\d+(\.\d)? (ms|s|min)\b)( · )?")

UNFOLD = """async transcript => {
    const next = () => transcript.querySelector('button[aria-expanded=false], button.more');
    for (let button; (button = next()); ) {
        button.click();
        await new Promise(done => setTimeout(done));
    }
}"""

READ = """(transcript, ignored) => {
    const text = node => {
        if (node.nodeType === Node.TEXT_NODE) return node.data;
        if (node.nodeType !== Node.ELEMENT_NODE || node.matches(ignored)) return '';
        const inside = [...node.childNodes].map(text).join('');
        if (node.matches('[role=img]')) return `\\n[${node.getAttribute('aria-label')}]\\n`;
        return node.matches('div, p, li, button, small') ? `\\n${inside}\\n` : inside;
    };
    return [...transcript.querySelectorAll('article')].map(text);
}"""


def read_turns(app, ignoring=()):
    """The lines of each turn, with everything unfolded. `ignoring` has selectors."""
    if not app.transcript.count():
        return []
    app.transcript.evaluate(UNFOLD)
    turns = app.transcript.evaluate(READ, ", ".join(["textarea", *ignoring]))
    return [[line for line in map(tidy, turn.splitlines()) if line] for turn in turns]


def tidy(line):
    # Only the page that watched an answer still has the one that it replaced.
    return " ".join(TIME.sub("", line).replace("Compare with replaced", "").split()).removesuffix(" ·")
