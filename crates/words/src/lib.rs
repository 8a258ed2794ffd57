//! The words in `locales/`, as Rust. A crate of its own, so that an edit of a view does not compile them again.

include!(concat!(env!("OUT_DIR"), "/words.rs"));
