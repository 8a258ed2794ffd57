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
