//! An MCP server, as the management API has it.

use super::{FormField, ManagedState};
use crate::agno::registry::ToolSpec;
use crate::agno::routes::{Call, Method, call, get, json};
use crate::json::{Fields, JsonBuf};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Server {
    pub name: String,
    /// Declared in the operator's Python, so not to be edited here.
    pub is_in_code: bool,
    pub transport: String,
    /// A URL, or a command.
    pub address: String,
    pub timeout_seconds: String,
    /// The values are never sent back, so here each is empty, which means unchanged.
    pub headers: Vec<(String, String)>,
    /// The server cannot decrypt its secrets.
    pub is_locked: bool,
    pub sign_in: SignIn,
    pub tools: Vec<ToolSpec>,
    pub state: ManagedState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SignIn {
    #[default]
    NotAsked,
    Wanted,
    Done,
}

impl Server {
    pub fn list() -> Call {
        get(&["runlane", "servers"], &[])
    }

    pub fn parse_list(body: &str) -> Option<Vec<Self>> {
        let read = |fields: Fields| Self {
            name: fields.text("name"),
            is_in_code: fields.text("source") == "code",
            transport: fields.text("transport"),
            address: fields.text("address"),
            timeout_seconds: fields
                .get("timeout_seconds")
                .number()
                .map(|number| number.to_string())
                .unwrap_or_default(),
            headers: fields.get("header_names").texts().into_iter().map(|name| (name, String::new())).collect(),
            is_locked: fields.get("locked").is_true(),
            sign_in: match fields.text("sign_in").as_str() {
                "wanted" => SignIn::Wanted,
                "done" => SignIn::Done,
                _ => SignIn::NotAsked,
            },
            tools: fields.get("tools").items().into_iter().map(ToolSpec::read).collect(),
            state: ManagedState::read("servers", fields.text("name"), &fields),
        };
        Some(Fields::parse(body)?.get("servers").present()?.objects().map(read).collect())
    }

    fn filled_headers(&self) -> impl Iterator<Item = (&str, &str)> {
        let trimmed = self.headers.iter().map(|(name, value)| (name.trim(), value.trim()));
        trimmed.filter(|(name, value)| !name.is_empty() || !value.is_empty())
    }

    /// As keys of one JSON object, the second would replace the first unseen.
    pub fn repeated_header(&self) -> Option<&str> {
        let names: Vec<_> = self.filled_headers().map(|(name, _)| name).collect();
        names.iter().enumerate().find(|(at, name)| names[..*at].contains(name)).map(|(_, name)| *name)
    }

    fn form(&self) -> Vec<FormField> {
        let value = |value: &str| JsonBuf::of(&Some(value).filter(|value| !value.is_empty()));
        let headers: Vec<_> = self.filled_headers().map(|(name, typed)| (name, value(typed))).collect();
        let mut fields = vec![
            ("url", JsonBuf::of(&self.address)),
            ("headers", JsonBuf::record(&headers)),
            ("enabled", JsonBuf::of(&self.state.is_enabled)),
        ];
        // What is no number goes as text, for the server to refuse beside its field.
        let timeout = Some(self.timeout_seconds.trim()).filter(|typed| !typed.is_empty());
        fields.extend(timeout.map(|typed| ("timeout_seconds", JsonBuf::parse(typed).unwrap_or(JsonBuf::of(typed)))));
        fields
    }

    fn changes_from(&self, before: &Self) -> Vec<FormField> {
        let mut unchanged = before.form();
        // Headers that are not named would be dropped in silence if the host changes.
        if self.address != before.address || self.is_locked {
            unchanged.retain(|(name, _)| *name != "headers");
        }
        self.state.changes(unchanged, self.form())
    }

    pub fn add(&self) -> Call {
        let mut fields = self.form();
        fields.push(("name", JsonBuf::of(self.name.trim())));
        call(Method::Post, &["runlane", "servers"], json(&fields))
    }

    pub fn save(&self, before: &Self) -> Call {
        self.state.patch(&self.changes_from(before))
    }

    /// Asks who would lose tools by this edit, and saves nothing. `parse_trial` reads the reply.
    pub fn try_edit(&self, before: &Self) -> Call {
        self.state.post("try", &self.changes_from(before))
    }

    /// Who would lose tools, and why the server would have none, if so.
    pub fn parse_trial(body: &str) -> Option<(Vec<super::User>, Option<String>)> {
        let fields = Fields::parse(body)?;
        Some((super::User::all_in(&fields), fields.get("error").some_text()))
    }

    /// The provider sends the browser back to `return_to`.
    pub fn start_sign_in(&self, return_to: &str) -> Call {
        self.state.post("sign-in", &[("return_to", JsonBuf::of(return_to))])
    }

    /// Where the user signs in. Any other kind of address could run in this page.
    pub fn parse_sign_in_address(body: &str) -> Option<String> {
        let address = Fields::parse(body)?.text("url");
        ["http://", "https://"].iter().any(|scheme| address.starts_with(scheme)).then_some(address)
    }

    pub fn sign_out(&self) -> Call {
        self.state.post("sign-out", &[])
    }
}

/// `query` is what the provider sent the browser back with.
pub fn finish_sign_in(query: &str) -> Call {
    let pairs: Vec<_> = form_urlencoded::parse(query.trim_start_matches('?').as_bytes()).collect();
    let answer: Vec<_> = pairs.iter().map(|(key, value)| (key.as_ref(), JsonBuf::of(value))).collect();
    call(Method::Post, &["runlane", "sign-in"], json(&answer))
}
