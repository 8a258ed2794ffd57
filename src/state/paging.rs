//! The one way to read a list that the server gives a page at a time.

use leptos::prelude::*;
use serde::de::DeserializeOwned;

use super::{App, Read};
use crate::agno::client::Client;
use crate::agno::error::ApiError;
use crate::agno::reply::{LARGEST_PAGE, Page};
use crate::agno::routes::Call;

pub(super) const SHOWN_AT_ONCE: usize = 25;

/// The start of a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows<T> {
    pub rows: Vec<T>,
    pub has_more: bool,
}

/// Reads from the start each time, since pages shift as rows come and go.
pub(super) async fn read_rows<T: DeserializeOwned>(
    client: &Client,
    list: &Call,
    wanted: usize,
) -> Result<Rows<T>, ApiError> {
    let limit = wanted.min(LARGEST_PAGE);
    let mut rows = Vec::new();
    for number in 1..=wanted.div_ceil(limit) {
        let page: Page<T> = client.get(&list.page(number, limit)).await?;
        rows.extend(page.data);
        if page.meta.total_pages <= number as u64 {
            return Ok(Rows { rows, has_more: false });
        }
    }
    Ok(Rows { rows, has_more: true })
}

/// A list that grows when the user asks for more.
#[derive(Clone)]
pub struct PagedRead<T: 'static> {
    pub read: Read<Rows<T>>,
    /// How many rows are wanted. Each question has a signal of its own, which starts small.
    wanted: Memo<ArcRwSignal<usize>>,
}

impl<T: Clone> Copy for PagedRead<T> {}

impl<T: Clone> PagedRead<T> {
    /// As `Read::new`. `ask` is also told how many rows are wanted.
    pub fn new<Q, F>(
        question: impl Fn() -> Option<Q> + Send + Sync + 'static,
        ask: impl Fn(Q, usize) -> F + 'static,
    ) -> Self
    where
        Q: Clone + PartialEq + Send + Sync + 'static,
        F: Future<Output = Result<Rows<T>, ApiError>> + 'static,
    {
        let question = Memo::new(move |_| question());
        let wanted = Memo::new(move |_| question.with(|_| ArcRwSignal::new(SHOWN_AT_ONCE)));
        Self { read: Read::new(move || question.get(), move |question| ask(question, wanted.get().get())), wanted }
    }

    pub fn load_more(self) {
        let shown = untrack(|| self.read.value()).map_or(0, |start| start.rows.len());
        self.wanted.get_untracked().set(shown + SHOWN_AT_ONCE);
    }
}

impl App {
    /// `list` gives the request, without `page` and `limit`.
    pub fn read_paged<T: Clone + DeserializeOwned>(
        self,
        list: impl Fn() -> Call + Send + Sync + 'static,
    ) -> PagedRead<T> {
        PagedRead::new(
            move || Some((self.catalog()?.address.clone(), list())),
            move |(server, list), wanted| async move { read_rows(&self.client(server), &list, wanted).await },
        )
    }
}
