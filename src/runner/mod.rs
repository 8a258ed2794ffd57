//! The decisions of driving a run, with no screen, clock or network.

pub mod streams;
