//! The rules, on every kind of store.

mod boards;
mod calendars;
mod erasing;
mod events;
mod excuses;
mod ledger;
mod primitives;
mod programmes;
mod pruning;
mod retries;
mod rewards;
mod zones;
