//! Bearer tokens. Each belongs to one origin, and lasts as long as the tab unless the user says otherwise.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::agno::address::Address;
use crate::browser::storage::Area;

thread_local! {
    /// Those typed in this page. They serve until they are kept, and in a browser that blocks storage.
    static IN_MEMORY: RefCell<BTreeMap<String, String>> = const { RefCell::new(BTreeMap::new()) };
}

fn key(server: &Address) -> String {
    format!("token.{}", server.origin())
}

pub fn get(server: &Address) -> String {
    let key = key(server);
    let typed_here = IN_MEMORY.with_borrow(|tokens| tokens.get(&key).cloned());
    typed_here.or_else(|| Area::Tab.get(&key)).or_else(|| Area::Lasting.get(&key)).unwrap_or_default()
}

pub fn try_out(server: &Address, token: &str) {
    IN_MEMORY.with_borrow_mut(|tokens| tokens.insert(key(server), token.to_owned()));
}

/// Stores the token that is in use, for the tab or for good.
pub fn keep(server: &Address, remember: bool) {
    let token = get(server);
    forget(server);
    if !token.is_empty() {
        if remember { Area::Lasting } else { Area::Tab }.set(&key(server), &token);
        try_out(server, &token);
    }
}

pub fn is_remembered(server: &Address) -> bool {
    Area::Lasting.get::<String>(&key(server)).is_some()
}

pub fn forget(server: &Address) {
    Area::Tab.remove(&key(server));
    Area::Lasting.remove(&key(server));
    IN_MEMORY.with_borrow_mut(|tokens| tokens.remove(&key(server)));
}

fn managing_key(server: &Address) -> String {
    format!("manage.{}", server.origin())
}

pub fn for_managing(server: &Address) -> String {
    let key = managing_key(server);
    Area::Lasting.get(&key).or_else(|| IN_MEMORY.with_borrow(|tokens| tokens.get(&key).cloned())).unwrap_or_default()
}

/// For good, since the link that brings it is opened once. An empty one is forgotten.
pub fn keep_for_managing(server: &Address, token: &str) {
    let key = managing_key(server);
    if token.is_empty() {
        Area::Lasting.remove(&key)
    } else {
        Area::Lasting.set(&key, token)
    }
    IN_MEMORY.with_borrow_mut(|tokens| tokens.insert(key, token.to_owned()));
}
