//! The one way in which a view reads from the server. A reply to an earlier question never shows.

use std::rc::Rc;

use futures::future::{AbortHandle, Abortable};
use leptos::prelude::*;
use leptos::reactive::computed::ScopedFuture;

use super::App;
use crate::agno::client::Client;
use crate::agno::error::ApiError;

#[derive(Clone, Debug, PartialEq)]
pub enum Reply<T> {
    Waiting,
    Failed(ApiError),
    Ready(T),
}

/// A reply, with the number of the question that it answers.
type Numbered<T> = Option<(u64, Result<T, ApiError>)>;

pub struct Read<T: 'static> {
    /// Grows each time that the question changes.
    number: Memo<u64>,
    resource: LocalResource<Numbered<T>>,
    /// A copy of the resource's value. A view that also follows other signals must not read the resource itself:
    /// in checking whether it has changed, Leptos can make it forget that it is due to run again.
    latest: RwSignal<Numbered<T>, LocalStorage>,
    /// The number of the question whose failure the user has asked to try again.
    retried: RwSignal<Option<u64>>,
}

impl<T> Clone for Read<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Read<T> {}

impl<T: Clone> Read<T> {
    /// Asks whenever `question` changes, and waits while there is none.
    ///
    /// It also asks again when a signal changes that `ask` reads before its future starts. The reply then stays
    /// until the next one comes.
    pub fn new<Q, F>(question: impl Fn() -> Option<Q> + Send + Sync + 'static, ask: impl Fn(Q) -> F + 'static) -> Self
    where
        Q: Clone + PartialEq + Send + Sync + 'static,
        F: Future<Output = Result<T, ApiError>> + 'static,
    {
        let asked = Memo::new(move |before: Option<&(u64, Option<Q>)>| match (before, question()) {
            (Some((number, earlier)), question) => (number + u64::from(*earlier != question), question),
            (None, question) => (0, question),
        });
        let number = Memo::new(move |_| asked.with(|(number, _)| *number));
        let under_way = StoredValue::new(None::<(u64, AbortHandle)>);
        // A resource awaits one request before it starts the next, and a dead server takes long to fail.
        Effect::new(move || {
            let latest = number.get();
            under_way
                .with_value(|request| _ = request.as_ref().filter(|(own, _)| *own != latest).map(|(_, it)| it.abort()));
        });
        let resource = LocalResource::new(move || {
            let (own, question) = asked.get();
            let (handle, registration) = AbortHandle::new_pair();
            under_way.set_value(Some((own, handle)));
            let request = question.map(|question| ScopedFuture::new_untracked(ask(question)));
            async move { Some((own, Abortable::new(Box::pin(request?), registration).await.ok()?)) }
        });
        let latest = RwSignal::new_local(None);
        let retried = RwSignal::new(None);
        Effect::new(move || {
            if let Some(reply) = resource.get().flatten() {
                latest.set(Some(reply));
                retried.set(None);
            }
        });
        Self { number, resource, latest, retried }
    }

    pub fn reply(self) -> Reply<T> {
        let number = self.number.get();
        match self.latest.get().filter(|(own, _)| *own == number) {
            Some((_, Ok(value))) => Reply::Ready(value),
            Some((_, Err(error))) if self.retried.get() != Some(number) => Reply::Failed(error),
            _ => Reply::Waiting,
        }
    }

    pub fn value(self) -> Option<T> {
        if let Reply::Ready(value) = self.reply() { Some(value) } else { None }
    }

    pub fn refresh(self) {
        self.retried.set(Some(self.number.get_untracked()));
        self.resource.refetch();
    }
}

impl App {
    /// A `Read` of the server that is connected. It starts anew when another is.
    pub fn read<Q, T, F>(
        self,
        question: impl Fn() -> Option<Q> + Send + Sync + 'static,
        ask: impl Fn(Rc<Client>, Q) -> F + 'static,
    ) -> Read<T>
    where
        Q: Clone + PartialEq + Send + Sync + 'static,
        T: Clone,
        F: Future<Output = Result<T, ApiError>> + 'static,
    {
        Read::new(
            move || Some((self.catalog()?.address.clone(), question()?)),
            move |(server, question)| ask(self.client(server), question),
        )
    }
}
