//! The values that a field can give, and how the fast path writes each.

use async_graphql::OutputType;

use super::Writer;
use crate::{graphql::gate::Field, service::Error};

type WriteField<T> = fn(&T, &Field, &mut Writer<'_>);

/// A GraphQL object type. The `object!` macro implements it.
pub trait Object: OutputType + Sized + 'static {
    const IS_ROOT: bool;
    /// By the name of each field's function.
    const FIELDS: &[(&str, WriteField<Self>)];

    /// Matches `first_sign_date` to `firstSignDate`.
    fn place(name: &str) -> Option<usize> {
        let letters = |name: &str| name.to_ascii_lowercase().replace('_', "");
        let wanted = letters(name);
        Self::FIELDS.iter().position(|(function, _)| letters(function) == wanted)
    }
}

pub trait Output {
    const IS_NULLABLE: bool = false;

    fn write(&self, field: &Field, writer: &mut Writer<'_>);
}

impl Output for bool {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        if *self {
            writer.json.extend_from_slice(b"true")
        } else {
            writer.json.extend_from_slice(b"false")
        }
    }
}

impl Output for i32 {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        writer.json.extend_from_slice(itoa::Buffer::new().format(*self).as_bytes());
    }
}

impl Output for String {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        writer.text(self);
    }
}

impl<T: Output> Output for Option<T> {
    const IS_NULLABLE: bool = true;

    fn write(&self, field: &Field, writer: &mut Writer<'_>) {
        let start = writer.json.len();
        match self {
            Some(value) => value.write(field, writer),
            None => writer.json.extend_from_slice(b"null"),
        }
        writer.null_if_failed(start);
    }
}

impl<T: Output> Output for Vec<T> {
    fn write(&self, field: &Field, writer: &mut Writer<'_>) {
        writer.list(self, field);
    }
}

/// A value or its error, such as one item of a list. The error nulls this very value if it is
/// nullable, where async-graphql's own `Result` would null its parent, and with it the reply of a
/// write that did commit.
pub struct Resolved<T>(pub Result<T, Error>);

impl<T: Output> Output for Resolved<T> {
    const IS_NULLABLE: bool = T::IS_NULLABLE;

    fn write(&self, field: &Field, writer: &mut Writer<'_>) {
        match &self.0 {
            Ok(value) => value.write(field, writer),
            Err(cause) => writer.fail(cause, field, T::IS_NULLABLE),
        }
    }
}
