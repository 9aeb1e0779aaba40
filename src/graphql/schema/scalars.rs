use std::str::FromStr;

use async_graphql::{InputValueError, InputValueResult, Scalar, ScalarType, Value};

use crate::{
    domain::{Day, Instant, Invalid, Month, quoted},
    graphql::{
        engine::{Input, Output, Writer},
        gate::Field,
    },
};

/// Reads text, or the compact form sent as a number.
fn read<T: FromStr<Err = Invalid>>(value: &Value) -> Result<T, Invalid> {
    match value {
        Value::String(text) => text.parse(),
        Value::Number(number) => number.to_string().parse(),
        other => Err(Invalid(format!("{} is not text", quoted(&other.to_string())))),
    }
}

#[derive(Clone, Copy)]
pub struct Date(pub Day);

impl Date {
    pub fn read(value: &Value) -> Result<Self, Invalid> {
        read(value).map(Self)
    }
}

/// A calendar date, 2020-12-05. Input also takes 2020-12-5, 2020/12/05 and 20201205; never an instant.
#[Scalar]
impl ScalarType for Date {
    fn parse(value: Value) -> InputValueResult<Self> {
        Self::read(&value).map_err(InputValueError::custom)
    }

    fn to_value(&self) -> Value {
        self.0.to_string().into()
    }
}

impl Input for Date {
    fn read(value: &Value) -> Option<Self> {
        Self::read(value).ok()
    }
}

impl Output for Date {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        writer.plain_text(&self.0.ascii());
    }
}

#[derive(Clone, Copy)]
pub struct YearMonth(pub Month);

impl YearMonth {
    pub fn read(value: &Value) -> Result<Self, Invalid> {
        read(value).map(Self)
    }
}

/// A month, 2020-12. Input also takes 2020-1, 2020/12 and 202012.
#[Scalar]
impl ScalarType for YearMonth {
    fn parse(value: Value) -> InputValueResult<Self> {
        Self::read(&value).map_err(InputValueError::custom)
    }

    fn to_value(&self) -> Value {
        self.0.to_string().into()
    }
}

impl Input for YearMonth {
    fn read(value: &Value) -> Option<Self> {
        Self::read(value).ok()
    }
}

impl Output for YearMonth {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        writer.plain_text(&self.0.ascii());
    }
}

#[derive(Clone, Copy)]
pub struct DateTime(pub Instant);

/// An RFC 3339 instant in UTC.
#[Scalar]
impl ScalarType for DateTime {
    fn parse(value: Value) -> InputValueResult<Self> {
        read(&value).map(Self).map_err(InputValueError::custom)
    }

    fn to_value(&self) -> Value {
        self.0.to_string().into()
    }
}

impl Output for DateTime {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        writer.plain_text(self.0.to_string().as_bytes());
    }
}
