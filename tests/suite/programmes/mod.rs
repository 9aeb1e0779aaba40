//! Programmes, and what stands on them, where the kind of store does not matter.

mod bad_input;
mod boards;
mod data;
mod ledger;
mod rare_days;
mod saving;
mod who_may;
