//! The words in `locales/`, as Rust. A crate of its own, so that an edit of a view does not compile them again.

// The generated code, where it parses a locale's own name.
#![allow(clippy::expect_used)]

include!(concat!(env!("OUT_DIR"), "/words.rs"));
