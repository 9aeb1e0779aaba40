//! The values that a field can take, and how the fast path reads each.

use async_graphql::{InputType, MaybeUndefined, Value};

/// The gate has already checked the value, so `None` is a fault of ours.
pub trait Input: InputType {
    fn read(value: &Value) -> Option<Self> {
        Self::parse(Some(value.clone())).ok()
    }

    /// For an argument that was not given, and has no default.
    fn left_out() -> Option<Self> {
        Self::read(&Value::Null)
    }
}

impl Input for bool {}
impl Input for i32 {}
impl Input for String {}

impl<T: Input> Input for Option<T> {
    fn read(value: &Value) -> Option<Self> {
        if matches!(value, Value::Null) { Some(None) } else { T::read(value).map(Some) }
    }
}

/// For a field that tells an argument that was left out from one that is null.
impl<T: Input> Input for MaybeUndefined<T> {
    fn left_out() -> Option<Self> {
        Some(Self::Undefined)
    }
}

impl<T: Input> Input for Vec<T> {
    fn read(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        let mut list = Self::with_capacity(items.len());
        for item in items {
            list.push(T::read(item)?);
        }
        Some(list)
    }
}
