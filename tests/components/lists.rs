//! Reading from a server, and the parts that every page with a list is made of.

use std::sync::{Arc, Mutex};

use futures::channel::oneshot;
use leptos::prelude::*;
use runlane::agno::error::ApiError;
use runlane::state::{PagedRead, Read, Rows};
use runlane::ui::widgets::{Column, loaded, paged_table};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::stage::Stage;

type Replying<T> = oneshot::Sender<Result<T, ApiError>>;
type Request<T> = (String, Replying<T>);

/// Keeps each request until the test answers it.
#[derive(Clone)]
struct Server<T>(Arc<Mutex<Vec<Request<T>>>>);

impl<T> Server<T> {
    fn new() -> Self {
        Self(Arc::default())
    }

    fn ask(&self, question: String) -> impl Future<Output = Result<T, ApiError>> + use<T> {
        let (reply, replied) = oneshot::channel();
        self.0.lock().unwrap().push((question, reply));
        async { replied.await.unwrap() }
    }

    async fn take(&self, stage: &Stage, question: &str) -> Replying<T> {
        let place = || self.0.lock().unwrap().iter().position(|(asked, _)| asked == question);
        stage.until(|_| place().is_some()).await;
        let place = place().unwrap();
        self.0.lock().unwrap().remove(place).1
    }

    async fn answer(&self, stage: &Stage, question: &str, reply: Result<T, ApiError>) {
        assert!(self.take(stage, question).await.send(reply).is_ok(), "nobody waits for {question}");
    }
}

fn reading(server: &Server<String>, question: RwSignal<String>, edition: RwSignal<u32>) -> Stage {
    let server = server.clone();
    let page = move || {
        let ask = move |question| server.ask(format!("{question}{}", edition.get()));
        // As with the server's catalog, which both of them read.
        let question = move || edition.with(|_| Some(question.get()));
        loaded(Read::new(question, ask), "Asking", |text| text.into_any())
    };
    // As in a dialog, which is drawn after the page and follows none of its signals.
    Stage::of(move || move || untrack(page.clone()))
}

#[wasm_bindgen_test]
async fn a_reply_to_an_earlier_question_never_shows() {
    let server = Server::new();
    let question = RwSignal::new("a".to_owned());
    let stage = reading(&server, question, RwSignal::new(1));
    let first = server.take(&stage, "a1").await;
    question.set("b".into());
    server.answer(&stage, "b1", Ok("About b".into())).await;
    stage.shows("About b").await;
    assert!(first.is_canceled());
    assert!(server.0.lock().unwrap().is_empty());
}

#[wasm_bindgen_test]
async fn a_signal_that_the_request_read_has_it_made_again() {
    let server = Server::new();
    let edition = RwSignal::new(1);
    let stage = reading(&server, RwSignal::new("a".into()), edition);
    for number in 1..=3 {
        server.answer(&stage, &format!("a{number}"), Ok(format!("Edition {number}"))).await;
        stage.shows(&format!("Edition {number}")).await;
        edition.set(number + 1);
    }
}

#[wasm_bindgen_test]
async fn each_failure_says_what_it_is_and_can_be_tried_again() {
    let server = Server::new();
    let stage = reading(&server, RwSignal::new("a".into()), RwSignal::new(1));
    for (status, detail, shown) in [(503, "Down", "could not be read"), (403, "Needs memories:read", "memories:read")] {
        server.answer(&stage, "a1", Err(ApiError::from_reply(status, &format!(r#"{{"detail": "{detail}"}}"#)))).await;
        stage.shows(shown).await;
        stage.find("button").await.click();
        stage.shows("Asking").await;
    }
    server.answer(&stage, "a1", Err(ApiError::from_reply(404, r#"{"detail": "Not Found"}"#))).await;
    stage.shows("does not offer").await;
}

#[wasm_bindgen_test]
async fn a_table_grows_on_request_and_starts_small_for_a_new_question() {
    let server = Server::new();
    let question = RwSignal::new("a");
    let asked = server.clone();
    let stage = Stage::of(move || {
        let list = PagedRead::new(move || Some(question.get()), move |it, wanted| asked.ask(format!("{it}{wanted}")));
        paged_table("Numbers", list, vec![Column::new("Number", |number: u32| number)], "No numbers")
    });
    server.answer(&stage, "a25", Ok(Rows { rows: (0..25).collect(), has_more: true })).await;
    let first_row = stage.find("tbody tr").await;
    stage.find("button").await.click();
    server.answer(&stage, "a50", Ok(Rows { rows: (0..30).collect(), has_more: false })).await;
    stage.until(|stage| stage.count("tbody tr") == 30 && stage.count("button") == 0).await;
    assert!(first_row.is_connected());

    question.set("b");
    server.answer(&stage, "b25", Ok(Rows { rows: Vec::new(), has_more: false })).await;
    stage.shows("No numbers").await;
}

#[wasm_bindgen_test]
fn figures_are_written_by_the_locale() {
    use runlane::words::figures::{dollars, duration, size, tokens_used};
    assert_eq!([tokens_used(1, false), tokens_used(1_204_005, true)], ["1 token", "1,204,005 tokens in all"]);
    assert_eq!([duration(0.0), duration(2.04), duration(61.0)], ["<1 ms", "2.0 s", "1 min 1 s"]);
    assert_eq!([size(2_050_000), dollars(0.00314)], ["2.0 MB", "$0.0031"]);
}
