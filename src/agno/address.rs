//! Server addresses and tokens, from the way people type and paste them.

use std::fmt;
use std::net::Ipv4Addr;

use serde::{Deserialize, Serialize};

/// Pages of an AgentOS that people copy from the address bar.
const PAGES: [&str; 6] = ["docs", "redoc", "openapi.json", "health", "info", "config"];
/// Routes of an AgentOS that are also likely names for a path prefix.
const ROUTES: [&str; 4] = ["agents", "teams", "workflows", "sessions"];

/// The base of an AgentOS: scheme, host, port and path prefix, with no slash at the end.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    origin: String,
    prefix: String,
}

/// What is wrong with an address or a token.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AddressMistake {
    HasPassword,
    OtherScheme,
    BadPort,
    BadHost,
    /// The token has a character that no header can carry.
    BadToken,
}

impl Address {
    pub fn parse(typed: &str) -> Result<Self, AddressMistake> {
        let typed = trim_pasted(typed);
        let typed = typed.split(['?', '#']).next().unwrap_or_default();
        let (scheme, rest) = typed.split_once("://").map_or((None, typed), |(scheme, rest)| (Some(scheme), rest));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        if authority.contains('@') {
            return Err(AddressMistake::HasPassword);
        }
        let authority = authority.to_lowercase();
        let (host, port) = split_port(&authority)?;
        let scheme = match scheme.map(str::to_lowercase) {
            Some(scheme) if scheme == "http" || scheme == "https" => scheme,
            Some(_) => return Err(AddressMistake::OtherScheme),
            None if port == Some(443) || (port.is_none() && is_public_name(host)) => "https".into(),
            None => "http".into(),
        };
        // Servers print the address they listen on, which browsers refuse to call.
        let host = if host == "0.0.0.0" { "localhost" } else { host };
        let origin = match port.filter(|port| *port != if scheme == "https" { 443 } else { 80 }) {
            Some(port) => format!("{scheme}://{host}:{port}"),
            None => format!("{scheme}://{host}"),
        };
        let mut segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        while segments.pop_if(|last| PAGES.contains(last)).is_some() {}
        Ok(Self { origin, prefix: segments.iter().flat_map(|segment| ["/", segment]).collect() })
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// Without `http://`, as long as that still reads back as the same address.
    pub fn short(&self) -> String {
        let full = self.to_string();
        let short = full.split_once("://").map_or("", |(_, rest)| rest);
        if Self::parse(short).as_ref() == Ok(self) { short.to_owned() } else { full }
    }

    /// The base to try next, if this address may be a route such as `/agents/support`.
    pub fn without_route(&self) -> Option<Self> {
        let segments: Vec<&str> = self.prefix.split('/').collect();
        let route = segments.iter().rposition(|segment| ROUTES.contains(segment))?;
        Some(Self { origin: self.origin.clone(), prefix: segments[..route].join("/") })
    }

    /// Whether a browser blocks calls to this server from a page at `page_origin`.
    pub fn is_mixed_content(&self, page_origin: &str) -> bool {
        let Some(authority) = self.origin.strip_prefix("http://") else { return false };
        page_origin.starts_with("https:") && !split_port(authority).is_ok_and(|(host, _)| is_loopback(host))
    }
}

fn trim_pasted(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\"'`<>\u{feff}\u{200b}".contains(c))
}

fn split_port(authority: &str) -> Result<(&str, Option<u16>), AddressMistake> {
    let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
        Some((host, port)) => (host, Some(port.parse().map_err(|_| AddressMistake::BadPort)?)),
        None => (authority, None),
    };
    let valid = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(ipv6) => ipv6.chars().all(|c| c.is_ascii_hexdigit() || ":.".contains(c)),
        None => !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || "-._".contains(c)),
    };
    if valid { Ok((host, port)) } else { Err(AddressMistake::BadHost) }
}

fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host == "[::1]"
        || host.ends_with(".localhost")
        || host.parse().is_ok_and(|ip: Ipv4Addr| ip.is_loopback())
}

fn is_public_name(host: &str) -> bool {
    host.contains('.') && host.parse::<Ipv4Addr>().is_err() && !is_loopback(host) && !host.ends_with(".local")
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.origin, self.prefix)
    }
}

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).map_err(|_| "not an address")
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}

/// The bare token, also when the whole header was pasted. Empty for no token.
pub fn parse_token(typed: &str) -> Result<String, AddressMistake> {
    let mut token = trim_pasted(typed);
    for label in ["authorization:", "bearer "] {
        if token.get(..label.len()).is_some_and(|start| start.eq_ignore_ascii_case(label)) {
            token = trim_pasted(&token[label.len()..]);
        }
    }
    if token.chars().all(|c| c == ' ' || c.is_ascii_graphic()) {
        Ok(token.to_owned())
    } else {
        Err(AddressMistake::BadToken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_cleaned() {
        for (typed, clean) in [
            ("localhost:7777", "http://localhost:7777"),
            (" HTTP://Localhost:7777/ ", "http://localhost:7777"),
            ("http://localhost:7777/docs#/Agents", "http://localhost:7777"),
            ("https://host/api/os/", "https://host/api/os"),
            ("\"https://Host:443/API/openapi.json\"", "https://host/API"),
            ("os.example.com", "https://os.example.com"),
            ("192.168.1.5", "http://192.168.1.5"),
            ("http://0.0.0.0:7777", "http://localhost:7777"),
            ("[::1]:7777", "http://[::1]:7777"),
        ] {
            let address = Address::parse(typed).unwrap();
            assert_eq!(address.to_string(), clean);
            assert_eq!(Address::parse(&address.short()).unwrap(), address);
        }
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for typed in ["", "ftp://host", "javascript:alert(1)", "host:99999", "a b", "me:pw@host", "a\\b.example"] {
            assert!(Address::parse(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn a_route_is_kept_until_it_proves_not_to_be_a_prefix() {
        let address = Address::parse("host:1/api/agents/support").unwrap();
        assert_eq!(address.to_string(), "http://host:1/api/agents/support");
        assert_eq!(address.without_route().unwrap().to_string(), "http://host:1/api");
    }

    #[test]
    fn only_plain_http_on_another_host_is_mixed_content() {
        let mixed = |server, page| Address::parse(server).unwrap().is_mixed_content(page);
        assert!(mixed("http://box:7777", "https://app.example"));
        assert!(!mixed("http://localhost:7777", "https://app.example"));
        assert!(!mixed("https://box", "https://app.example"));
        assert!(!mixed("http://box:7777", "http://app.example"));
    }

    #[test]
    fn tokens_are_cleaned() {
        for typed in ["abc", "Bearer abc ", "\"abc\"\n", "Authorization: bearer  abc"] {
            assert_eq!(parse_token(typed).unwrap(), "abc");
        }
        assert!(parse_token("ab…c").is_err());
    }
}
