//! What the Agents and MCP pages share: the inventory, and the ways to change it.

pub mod actions;
pub mod gaps;
pub mod impact;
mod inventory;
pub mod saving;

pub use inventory::{CurrentInventory, inventory_page};
