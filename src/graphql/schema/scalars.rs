use std::str::FromStr;

use async_graphql::{InputValueError, InputValueResult, Scalar, ScalarType, Value};

use crate::{
    domain::{Day, Instant, Invalid, Month, quoted},
    graphql::{
        engine::{Input, Output, Writer},
        gate::{Field, ScalarCheck},
    },
};

/// How the gate checks each scalar. One that is missing here stops the server from starting.
pub const CHECKS: &[(&str, ScalarCheck)] = &[
    ("Date", |value| read::<Day>(value).map(drop)),
    ("YearMonth", |value| read::<Month>(value).map(drop)),
    ("DateTime", |value| read::<Instant>(value).map(drop)),
    ("JSON", |_| Ok(())),
    ("_Any", |value| match value {
        Value::Object(_) => Ok(()),
        other => Err(Invalid(format!("{} is not a valid _Any", quoted(&other.to_string())))),
    }),
];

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
    /// The day in an argument that the gate has checked; nothing, if it is null.
    pub fn given(value: &Value) -> Option<Day> {
        if matches!(value, Value::Null) { None } else { read(value).ok() }
    }
}

/// A calendar date, 2020-12-05. Input also takes 2020-12-5, 2020/12/05 and 20201205; never an instant.
#[Scalar]
impl ScalarType for Date {
    fn parse(value: Value) -> InputValueResult<Self> {
        read(&value).map(Self).map_err(InputValueError::custom)
    }

    fn to_value(&self) -> Value {
        self.0.to_string().into()
    }
}

impl Input for Date {
    fn read(value: &Value) -> Option<Self> {
        read(value).map(Self).ok()
    }
}

impl Output for Date {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        writer.plain_text(&self.0.ascii());
    }
}

#[derive(Clone, Copy)]
pub struct YearMonth(pub Month);

/// A month, 2020-12. Input also takes 2020-1, 2020/12 and 202012.
#[Scalar]
impl ScalarType for YearMonth {
    fn parse(value: Value) -> InputValueResult<Self> {
        read(&value).map(Self).map_err(InputValueError::custom)
    }

    fn to_value(&self) -> Value {
        self.0.to_string().into()
    }
}

impl Input for YearMonth {
    fn read(value: &Value) -> Option<Self> {
        read(value).map(Self).ok()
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

impl Input for DateTime {}

impl Output for DateTime {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        writer.plain_text(self.0.to_string().as_bytes());
    }
}

#[derive(Clone)]
#[allow(dead_code, reason = "no field of the API has this type yet")]
pub struct Json(pub serde_json::Value);

/// The keys and values of a programme's TOML tables, as an object. Dates are text.
#[Scalar(name = "JSON")]
impl ScalarType for Json {
    fn parse(value: Value) -> InputValueResult<Self> {
        value.into_json().map(Self).map_err(InputValueError::custom)
    }

    fn to_value(&self) -> Value {
        Value::from_json(self.0.clone()).expect("all JSON is a GraphQL value")
    }
}

impl Input for Json {}

impl Output for Json {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        writer.serialized(&self.0);
    }
}
