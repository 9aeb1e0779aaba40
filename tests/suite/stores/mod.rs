//! The rules, on every kind of store.

mod calendars;
mod erasing;
mod events;
mod primitives;
mod pruning;
mod retries;
mod rewards;
mod zones;
