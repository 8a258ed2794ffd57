//! The text of a run file, in small pieces, so that a large one is never in memory whole.

use std::iter::once;

use super::{FORMAT, Recorded, RunFile, VERSION};
use crate::agno::export::Included;
use crate::agno::media::Media;
use crate::agno::secret::{SplitToken, json_without_token};
use crate::json::{Json, JsonBuf};
use crate::model::Entry;

impl RunFile {
    pub fn write(&self, included: Included, token: &str) -> impl Iterator<Item = String> {
        let servers: Vec<_> =
            self.mcp_tools.iter().map(|(tool, server)| (tool.as_str(), JsonBuf::of(server))).collect();
        let head = JsonBuf::record(&[
            ("format", JsonBuf::of(FORMAT)),
            ("version", JsonBuf::of(&VERSION)),
            ("mcp_tools", json_without_token(JsonBuf::record(&servers), token)),
            ("plans", json_without_token(JsonBuf::of(&self.plans), token)),
        ]);
        let turns = self.turns.iter().map(move |turn| turn.write(included, token));
        object(&head, list("turns", turns)).chain(once("\n".into()))
    }
}

impl Recorded {
    fn write(&self, included: Included, token: &str) -> impl Iterator<Item = String> {
        let head = JsonBuf::record(&[
            ("kind", JsonBuf::of(self.entity.kind.name())),
            ("id", JsonBuf::of(&self.entity.id)),
            ("message", JsonBuf::of(&self.message)),
            ("attachments", Media::to_json(if included.attachments { &self.attachments } else { &[] })),
            ("started_at", JsonBuf::of(&(self.started_at as i64))),
        ]);
        let as_text = move |value| once(json_without_token(value, token).json().raw().to_owned());
        let mut search = SplitToken::new(token);
        for (index, (_, entry)) in self.log.borrow().entries().iter().enumerate() {
            search.read(index, entry.name(), entry.data());
        }
        let rewrites = search.rewrites();
        let event = move |index| {
            let log = self.log.borrow();
            let (at, entry) = log.entries().get(index)?;
            let label = match entry {
                Entry::Event(raw) => ("event", JsonBuf::of(&raw.name)),
                Entry::Answer(reply) => ("answer", JsonBuf::of(reply.field)),
            };
            let mut data = included.keep_of(Json::parse(entry.data()).unwrap_or(Json::NULL));
            if let Some(changes) = rewrites.get(&index) {
                data = data.json().fields().with(changes);
            }
            Some(JsonBuf::record(&[("at", JsonBuf::of(&((at - self.started_at) as i64))), label, ("data", data)]))
        };
        let events = (0..self.log.borrow().entries().len()).filter_map(event);
        // An agent's system prompt is in no event, so a watched run needs its rows for that.
        let rows = self.rows.iter().filter(move |_| included.system_prompts || !self.is_watched());
        let rows = rows.map(move |row| SplitToken::remove_from_row(included.keep_of(row.json()), token));
        object(
            &json_without_token(head, token),
            list("events", events.map(as_text)).chain(list("rows", rows.map(as_text))),
        )
    }
}

/// The members of `head`, and then `lists`.
fn object<L: Iterator<Item = String>>(head: &JsonBuf, lists: L) -> impl Iterator<Item = String> + use<L> {
    let head = head.json().raw();
    once(head.strip_suffix('}').unwrap_or(head).to_owned()).chain(lists).chain(once("}".into()))
}

fn list<I: Iterator<Item = String>>(key: &'static str, items: impl Iterator<Item = I>) -> impl Iterator<Item = String> {
    let items = items.enumerate().flat_map(|(at, item)| (at > 0).then(|| ",".into()).into_iter().chain(item));
    once(format!(",\"{key}\":[")).chain(items).chain(once("]".into()))
}
