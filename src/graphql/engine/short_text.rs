//! Ids and keys that take no allocation when they are short, as most are. A list of users reads
//! and writes hundreds.

use std::{borrow::Cow, marker::PhantomData, ops::Deref};

use async_graphql::{
    ContextSelectionSet, ID, InputType, InputValueError, InputValueResult, OutputType, Positioned,
    ServerResult, Value, parser::types as ast, registry::Registry,
};
use compact_str::CompactString;

use super::{Input, Output, Writer, executor::typed_as};
use crate::{domain::Programme, graphql::gate::Field};

/// To GraphQL, it is the scalar `T`.
#[derive(Clone)]
pub struct ShortText<T>(pub CompactString, PhantomData<T>);

pub type Id = ShortText<ID>;
/// A programme's.
pub type Key = ShortText<String>;

impl Default for Key {
    fn default() -> Self {
        Programme::DEFAULT_KEY.into()
    }
}

impl<T, Text: Into<CompactString>> From<Text> for ShortText<T> {
    fn from(text: Text) -> Self {
        Self(text.into(), PhantomData)
    }
}

impl<T> Deref for ShortText<T> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<T: InputType> Input for ShortText<T> {
    fn read(value: &Value) -> Option<Self> {
        let Value::String(text) = value else { return None };
        Some(text.as_str().into())
    }
}

impl<T> Output for ShortText<T> {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        writer.text(self);
    }
}

impl<T: InputType> InputType for ShortText<T> {
    type RawValueType = Self;

    typed_as!(T);

    fn parse(value: Option<Value>) -> InputValueResult<Self> {
        let value = value.unwrap_or_default();
        Self::read(&value).ok_or_else(|| InputValueError::expected_type(value))
    }

    fn to_value(&self) -> Value {
        self.0.as_str().into()
    }

    fn as_raw_value(&self) -> Option<&Self> {
        Some(self)
    }
}

impl<T: OutputType> OutputType for ShortText<T> {
    typed_as!(T);

    async fn resolve(
        &self,
        _: &ContextSelectionSet<'_>,
        _: &Positioned<ast::Field>,
    ) -> ServerResult<Value> {
        Ok(self.0.as_str().into())
    }
}
