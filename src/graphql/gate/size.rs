//! How a schema says how long its lists can be.

use async_graphql::Value;

use super::{Bindings, Field};
use crate::service::Call;

/// The most items that an argument may ask one field for.
pub(super) const MAX_LIST: usize = 1_000;

/// The most items in a list. On a field that gives an object, such as a page, it is the size of
/// that object's lists that are [`Size::AsParentSays`].
#[derive(Clone, Copy)]
pub enum Size {
    AtMost(usize),
    /// As many as the argument with this name has items, or says. Over [`MAX_LIST`] is refused.
    AsAsked(&'static str),
    /// What the service knows when the request comes.
    Known(fn(&Call) -> usize),
    /// Worked out from several arguments.
    Computed(fn(&Arguments<'_>, &Call) -> Extent),
    /// The size of the field that gave the list's object.
    AsParentSays,
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub items: usize,
    /// The months that the field works through.
    pub months: usize,
}

/// One field's arguments in one request.
pub struct Arguments<'a> {
    pub(super) field: &'a Field,
    pub(super) bindings: &'a Bindings,
}

impl Arguments<'_> {
    /// Null if it was left out, or if the field has no such argument.
    pub fn get(&self, name: &str) -> &Value {
        let argument = self.field.arguments.iter().find(|(key, _)| key == name);
        argument.and_then(|(_, argument)| self.bindings.value(argument)).unwrap_or(&Value::Null)
    }

    pub fn int(&self, name: &str) -> Option<i32> {
        let Value::Number(number) = self.get(name) else { return None };
        number.as_i64()?.try_into().ok()
    }
}

/// These are averages. They let the usual full query through, and stop one that goes in circles.
pub(super) const INTROSPECTION: &[(&str, Size)] = &[
    ("__Schema.types", Size::AtMost(50)),
    ("__Schema.directives", Size::AtMost(2)),
    ("__Type.fields", Size::AtMost(8)),
    ("__Type.interfaces", Size::AtMost(2)),
    ("__Type.possibleTypes", Size::AtMost(2)),
    ("__Type.enumValues", Size::AtMost(2)),
    ("__Type.inputFields", Size::AtMost(2)),
    ("__Field.args", Size::AtMost(2)),
    ("__Directive.locations", Size::AtMost(2)),
    ("__Directive.args", Size::AtMost(2)),
];
