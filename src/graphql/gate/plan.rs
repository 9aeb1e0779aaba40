//! An operation with nothing left to interpret: fragments are expanded, skipped fields are gone,
//! repeated fields are merged, and every argument has a value or a place to get one.

use std::{borrow::Cow, sync::OnceLock};

use apollo_compiler::{Node, ast};
use async_graphql::{Name, Pos, Value};

use super::Size;

pub struct Plan {
    pub is_mutation: bool,
    /// Whether a root field is `__schema` or `__type`.
    pub introspects: bool,
    pub fields: Vec<Field>,
    /// The first slots of a request's bindings.
    pub(super) variables: Vec<Variable>,
    /// The slots after the variables.
    pub(super) composites: Vec<Composite>,
    /// Roughly the memory that it holds.
    pub(super) bytes: usize,
}

impl Plan {
    /// The root fields that run together. Each mutation is answered before the next starts, so that
    /// it shows the state that it left.
    pub fn stages(&self) -> impl Iterator<Item = &[Field]> {
        self.fields.chunks(if self.is_mutation { 1 } else { usize::MAX })
    }
}

pub struct Field {
    /// Its alias, or else its name.
    pub key: Name,
    pub name: Name,
    pub position: Pos,
    /// The JSON before its value: `{"key":` for an object's first field, else `,"key":`.
    pub opening: Box<[u8]>,
    /// All that the schema gives the field, in the schema's order.
    pub arguments: Vec<(Name, Argument)>,
    /// One for each object type that its value can have.
    pub selections: Vec<Selection>,
    /// Its place among its type's fields, which the fast path looks up once.
    pub place: OnceLock<Option<usize>>,
    pub(super) is_list: bool,
    pub(super) size: Option<Size>,
}

impl Field {
    /// What is asked of an object that this field gave. Its type matters only under a union.
    #[inline]
    pub fn children(&self, type_name: fn() -> Cow<'static, str>) -> &[Self] {
        if let [only] = &self.selections[..] {
            return &only.fields;
        }
        let type_name = type_name();
        let selection = self.selections.iter().find(|selection| *selection.on == *type_name);
        selection.map_or(&[], |selection| &selection.fields)
    }

    pub fn is_introspection(&self) -> bool {
        matches!(self.name.as_str(), "__schema" | "__type")
    }
}

/// The fields that are asked of one object type.
pub struct Selection {
    pub on: Name,
    pub fields: Vec<Field>,
}

pub struct Argument {
    /// Where to look first, if it comes from variables.
    pub(super) slot: Option<usize>,
    /// The literal, else the schema's default.
    pub(super) fallback: Option<Value>,
}

pub struct Variable {
    pub name: Name,
    pub ty: ast::Type,
    pub default: Option<Value>,
    pub uses: usize,
    /// Whether it is used where null is not allowed, which a nullable variable may be if it or
    /// the place has a default.
    pub must_not_be_null: bool,
}

/// A list or object literal with variables in it.
pub struct Composite {
    pub argument: Name,
    pub ty: ast::Type,
    pub literal: Node<ast::Value>,
}

/// A variable that `@skip` or `@include` uses.
#[derive(Clone)]
pub struct Switch {
    pub variable: Name,
    pub default: bool,
}
