//! Two runs side by side, with their differences marked.

use std::sync::Arc;

use icondata_lu::LuGitCompareArrows;
use leptos::prelude::*;

use crate::model::views::{Digest, DigestStep, Marked, align, word_diff};
use crate::state::App;
use crate::ui::widgets::{Dialog, Form, Icon, Look, Paged, StatusTag, button, note, tag};
use crate::words::figures::{clip, duration};
use crate::words::t;

/// Of a longer stretch with no difference, only the ends are shown.
const SAME_CHARS: usize = 600;
/// Of a longer text, only the part from its first difference is compared.
const COMPARED_BYTES: usize = 200_000;

#[component]
pub fn Comparison() -> impl IntoView {
    let compared = App::get().compared;
    let clear = move || compared.set(Vec::new());
    move || match compared.get().as_slice() {
        [] => ().into_any(),
        [first] => view! {
            <div class="compare-tray box row" role="status">
                <Icon icon=LuGitCompareArrows />
                <span class="lines-2">
                    <b class="cut" dir="auto">
                        {clip(&first.prompt, 80)}
                    </b>
                    <small>{t!(compare.pick_another)}</small>
                </span>
                {button("quiet", t!(common.cancel), clear)}
            </div>
        }
        .into_any(),
        [left, right, ..] => {
            let body = table([Arc::clone(left), Arc::clone(right)]);
            view! {
                <Dialog title=t!(compare.compare_runs) form=Form::Full on_close=clear>
                    {body}
                </Dialog>
            }
            .into_any()
        }
    }
}

fn sides([left, right]: [AnyView; 2]) -> AnyView {
    view! {
        <div class="sides">
            <div>{left}</div>
            <div>{right}</div>
        </div>
    }
    .into_any()
}

fn table(runs: [Arc<Digest>; 2]) -> AnyView {
    let head = |(letter, run): (&'static str, &Digest)| {
        let figures = [run.seconds.map(duration), run.tokens.map(|tokens| t!(counts.tokens, count = tokens))];
        view! {
            <div class="row wrap">
                {tag("idle", letter)}<b class="cut">{run.name.clone()}</b><StatusTag look=Look::of_run(&run.status) />
                <small>{figures.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</small>
            </div>
        }
        .into_any()
    };
    let [left, right] = runs.clone();
    let change = |old: Option<f64>, new: Option<f64>, write: fn(f64) -> String| {
        let by = new? - old?;
        (by != 0.0).then(|| tag("input", format!("{}{}", if by > 0.0 { "+" } else { "−" }, write(by.abs()))))
    };
    let tokens = |run: &Digest| run.tokens.map(|tokens| tokens as f64);
    let changes = (
        change(left.seconds, right.seconds, duration),
        change(tokens(&left), tokens(&right), |by| t!(counts.tokens, count = by as usize)),
    );
    let heads =
        sides([head(("A", &left)), view! { <div class="row wrap">{head(("B", &right))}{changes}</div> }.into_any()]);
    let rows = align(&left.steps, &right.steps);
    let no_steps = rows.is_empty().then(|| note(t!(compare.no_steps)));
    let rows = Memo::new(move |_| rows.clone());
    let row = move |at: [Option<usize>; 2]| step_row([0, 1].map(|side| runs[side].steps.get(at[side]?)));
    view! {
        <div class="comparison" tabindex="0">
            {heads}
            <h3>{t!(compare.prompt)}</h3>
            {sides(texts(&left.prompt, &right.prompt))}
            {if_any(t!(common.attachments), &left.attachments, &right.attachments)}
            {if_any(t!(common.thinking), &left.reasoning, &right.reasoning)}
            <h3>{t!(common.steps)}</h3>
            {no_steps}
            <Paged items=rows page=15 item=row />
            <h3>{t!(compare.answer)}</h3>
            {sides(texts(&left.answer, &right.answer))}
            {if_any(t!(compare.images_and_files), &left.files, &right.files)}
            {if_any(t!(compare.error), &left.error, &right.error)}
        </div>
    }
    .into_any()
}

fn if_any(title: &'static str, left: &str, right: &str) -> Option<AnyView> {
    (!left.is_empty() || !right.is_empty()).then(|| {
        view! {
            <h3>{title}</h3>
            {sides(texts(left, right))}
        }
        .into_any()
    })
}

fn step_row(steps: [Option<&DigestStep>; 2]) -> AnyView {
    let of = |field: fn(&DigestStep) -> &str| {
        // A step with no match is marked as a whole, and its words are not.
        let [left, right] = [steps[0].or(steps[1]), steps[1].or(steps[0])].map(|step| step.map_or("", field));
        texts(left, right)
    };
    let state = match steps {
        [Some(left), Some(right)] if left == right => None,
        [Some(_), Some(_)] => Some(t!(compare.differs)),
        [Some(_), None] => Some(t!(compare.only_in_a)),
        _ => Some(t!(compare.only_in_b)),
    };
    let cell = |step: Option<&DigestStep>, input: AnyView, output: AnyView| {
        let cell = |step: &DigestStep| {
            view! {
                <div class="box">
                    <div class="row wrap">
                        <b>{step.title.clone()}</b>
                        {state.map(|state| tag("input", state))}
                    </div>
                    <div class="mono">{input}{output}</div>
                </div>
            }
        };
        step.map(cell).into_any()
    };
    let [left_input, right_input] = of(|step| &step.input);
    let [left_output, right_output] = of(|step| &step.output);
    sides([cell(steps[0], left_input, left_output), cell(steps[1], right_input, right_output)])
}

fn texts(left: &str, right: &str) -> [AnyView; 2] {
    let is_long = left.len().max(right.len()) > COMPARED_BYTES;
    let shared = left.bytes().zip(right.bytes()).take_while(|(left, right)| is_long && left == right).count();
    let skipped = left.floor_char_boundary(shared.saturating_sub(SAME_CHARS / 2));
    let [left, right] = [left, right].map(|text| &text[skipped..text.floor_char_boundary(skipped + COMPARED_BYTES)]);
    let [removed, added] = word_diff(left, right);
    [marked(removed, false, is_long), marked(added, true, is_long)]
}

fn marked(stretches: Marked, is_added: bool, is_part: bool) -> AnyView {
    let stretch = |(differs, text): (bool, String)| match differs {
        true if is_added => view! { <ins>{text}</ins> }.into_any(),
        true => view! { <del>{text}</del> }.into_any(),
        false if text.len() > SAME_CHARS => {
            let head = text.floor_char_boundary(SAME_CHARS / 2);
            let tail = text.floor_char_boundary(text.len() - SAME_CHARS / 4);
            view! {
                {text[..head].to_owned()}
                <small>" "{t!(compare.the_same)}" "</small>
                {text[tail..].to_owned()}
            }
            .into_any()
        }
        false => text.into_any(),
    };
    let limit = is_part.then(|| view! { <small>" "{t!(compare.cut_short)}</small> });
    view! {
        <p class="verbatim" dir="auto">
            {stretches.into_iter().map(stretch).collect_view()}
            {limit}
        </p>
    }
    .into_any()
}
