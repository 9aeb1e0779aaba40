//! Writes a reply straight to JSON, with no future and no value tree for each field.
//!
//! A pass calls every field that it can reach. If some have to wait, all that they need is loaded
//! at once and the pass is made again, so most requests take two passes and one round trip.

use async_graphql::{ID, InputType, Name, Value};
use indexmap::IndexMap;

use super::{
    Execution, Resolved, Step,
    execution::{Effect, Halt},
};
use crate::graphql::{
    gate::{Admitted, Bindings, Field},
    schema::{Mutation, Query},
};

const USUAL_BYTES_PER_VALUE: usize = 14;
const MOST_BYTES_RESERVED: usize = 1 << 20;

/// The mutations that were answered before a field failed, or was not one of ours.
pub type Answered = IndexMap<Name, Value>;

/// The reply's body, or what there is of it.
pub async fn run(request: &Admitted, execution: &mut Execution) -> Result<Vec<u8>, Answered> {
    const OPENING: &[u8] = b"{\"data\":";
    let mut json =
        Vec::with_capacity((64 + request.values * USUAL_BYTES_PER_VALUE).min(MOST_BYTES_RESERVED));
    json.extend_from_slice(OPENING);
    let (plan, bindings) = (&request.plan, &request.bindings);
    let mut writer =
        Writer { json, execution, bindings, effects: Vec::new(), must_load: false, gave_up: false };
    // Each mutation is written out before the next starts, so that it shows the state that it left.
    for fields in plan.fields.chunks(if plan.is_mutation { 1 } else { usize::MAX }) {
        let start = writer.json.len();
        loop {
            if plan.is_mutation {
                writer.fields(&Mutation, fields)
            } else {
                writer.fields(&Query, fields)
            }
            if !writer.meet_needs().await {
                break;
            }
            writer.json.truncate(start);
        }
        if writer.gave_up {
            writer.json.truncate(start);
            writer.close(start == OPENING.len());
            return Err(serde_json::from_slice(&writer.json[OPENING.len()..]).expect("we wrote it"));
        }
    }
    writer.close(plan.fields.is_empty());
    writer.json.push(b'}');
    Ok(writer.json)
}

pub struct Writer<'a> {
    pub json: Vec<u8>,
    pub execution: &'a mut Execution,
    bindings: &'a Bindings,
    effects: Vec<(Option<Name>, Effect)>,
    must_load: bool,
    gave_up: bool,
}

impl Writer<'_> {
    pub fn object<T: Object>(&mut self, object: &T, fields: &[Field]) {
        self.fields(object, fields);
        self.close(fields.is_empty());
    }

    /// An object is opened by its first field.
    fn close(&mut self, is_empty: bool) {
        if is_empty {
            self.json.push(b'{');
        }
        self.json.push(b'}');
    }

    fn fields<T: Object>(&mut self, object: &T, fields: &[Field]) {
        for field in fields {
            self.json.extend_from_slice(&field.opening);
            if T::IS_ROOT {
                self.execution.root_key = Some(field.key.clone());
            }
            match *field.place.get_or_init(|| place::<T>(&field.name)) {
                Some(place) => T::FIELDS[place].1(object, field, self),
                None => self.gave_up = true,
            }
        }
    }

    /// Does what the last pass was waiting for, and tells whether there was anything.
    async fn meet_needs(&mut self) -> bool {
        let was_waiting = self.must_load || !self.effects.is_empty();
        for (root_key, effect) in std::mem::take(&mut self.effects) {
            self.execution.carry_out(root_key, effect).await;
        }
        if std::mem::take(&mut self.must_load) {
            self.execution.load().await;
        }
        was_waiting
    }

    /// The field's arguments, to be taken in the order of its function's parameters.
    pub fn argument<T: Input>(&mut self, field: &Field, index: usize) -> Option<T> {
        let value = T::read(self.bindings.value(&field.arguments[index].1));
        self.gave_up |= value.is_none();
        value
    }

    #[inline]
    pub fn step<T: Output>(&mut self, step: Step<T>, field: &Field) {
        match step {
            Ok(value) => value.write(field, self),
            Err(halt) => self.halt(halt),
        }
    }

    fn halt(&mut self, halt: Halt) {
        match halt {
            Halt::Load => self.must_load = true,
            Halt::Perform(effect) => self.effects.push((self.execution.root_key.clone(), effect)),
            Halt::Fail(_) => self.gave_up = true,
        }
    }

    pub fn text(&mut self, text: &str) {
        serde_json::to_writer(&mut self.json, text).expect("a Vec takes any write");
    }

    /// For text that is known to need no escaping.
    #[inline]
    pub fn plain_text(&mut self, text: &[u8]) {
        self.json.reserve(text.len() + 2);
        self.json.push(b'"');
        self.json.extend_from_slice(text);
        self.json.push(b'"');
    }
}

/// Matches `first_sign_date` to `firstSignDate`.
fn place<T: Object>(name: &str) -> Option<usize> {
    let letters = |name: &str| name.to_ascii_lowercase().replace('_', "");
    let wanted = letters(name);
    T::FIELDS.iter().position(|(function, _)| letters(function) == wanted)
}

type WriteField<T> = fn(&T, &Field, &mut Writer<'_>);

/// A GraphQL object type. The `object!` macro implements it.
pub trait Object: Sized + 'static {
    const IS_ROOT: bool;
    /// By the name of each field's function.
    const FIELDS: &[(&str, WriteField<Self>)];
}

/// A value that a field can give.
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

impl Output for ID {
    fn write(&self, _: &Field, writer: &mut Writer<'_>) {
        writer.text(self);
    }
}

impl<T: Output> Output for Option<T> {
    const IS_NULLABLE: bool = true;

    fn write(&self, field: &Field, writer: &mut Writer<'_>) {
        match self {
            Some(value) => value.write(field, writer),
            None => writer.json.extend_from_slice(b"null"),
        }
    }
}

impl<T: Output> Output for Vec<T> {
    fn write(&self, field: &Field, writer: &mut Writer<'_>) {
        writer.json.push(b'[');
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                writer.json.push(b',');
            }
            item.write(field, writer);
        }
        writer.json.push(b']');
    }
}

impl<T: Output> Output for Resolved<T> {
    fn write(&self, field: &Field, writer: &mut Writer<'_>) {
        match &self.0 {
            Ok(value) => value.write(field, writer),
            Err(_) => writer.gave_up = true,
        }
    }
}

/// A value that a field can take. The gate has already checked it.
pub trait Input: InputType {
    fn read(value: &Value) -> Option<Self> {
        Self::parse(Some(value.clone())).ok()
    }
}

impl Input for bool {}
impl Input for i32 {}
impl Input for String {}
impl Input for ID {}

impl<T: Input> Input for Option<T> {
    fn read(value: &Value) -> Option<Self> {
        if *value == Value::Null { Some(None) } else { T::read(value).map(Some) }
    }
}

impl<T: Input> Input for Vec<T> {
    fn read(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().map(T::read).collect()
    }
}
