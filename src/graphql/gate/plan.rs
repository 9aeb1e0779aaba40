//! An operation with nothing left to interpret: fragments are expanded, skipped fields are gone,
//! repeated fields are merged, and every argument has a value or a place to get one.

use std::sync::OnceLock;

use apollo_compiler::{Node, ast};
use async_graphql::{Name, Pos, Value};

use super::cost::Size;

pub struct Plan {
    pub is_mutation: bool,
    pub fields: Vec<Field>,
    /// The first slots of a request's bindings.
    pub(super) variables: Vec<Variable>,
    /// The slots after the variables.
    pub(super) composites: Vec<Composite>,
    /// Roughly the memory that it holds.
    pub(super) bytes: usize,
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
    pub children: Vec<Field>,
    /// Its place among its type's fields, which the fast path looks up once.
    pub place: OnceLock<Option<usize>>,
    pub(super) size: Size,
}

pub struct Argument {
    /// Where to look first, if it comes from variables.
    pub(super) slot: Option<usize>,
    /// The literal, else the schema's default, else null.
    pub(super) fallback: Value,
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
