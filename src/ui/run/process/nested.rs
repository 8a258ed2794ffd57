//! A card shows a run, whose parts hold more cards. Those views are handed down, so that no file imports its importer.

use leptos::prelude::*;

use crate::model::{PartId, RunId};

#[derive(Clone, Copy)]
pub struct NestedViews {
    pub parts: fn(RunId) -> AnyView,
    pub lane: fn(PartId) -> AnyView,
}

#[component]
pub fn NestedParts(run: RunId) -> impl IntoView {
    (expect_context::<NestedViews>().parts)(run)
}

#[component]
pub fn NestedLane(part: PartId) -> impl IntoView {
    (expect_context::<NestedViews>().lane)(part)
}
