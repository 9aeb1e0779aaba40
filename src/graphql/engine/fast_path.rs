//! Writes a reply straight to JSON, with no future and no value tree for each field.

use async_graphql::Value;
use serde::Serialize;
use tokio::time::Instant;

use super::{Execution, Input, Object, Output, Step, execution::Halt, pass::Pass};
use crate::{
    graphql::{
        errors::{Errors, Reported, Segment},
        gate::{Admitted, Bindings, Field, Plan},
    },
    service::{Code, Error},
};

const OPENING: &[u8] = b"{\"data\":";
const USUAL_BYTES_PER_VALUE: usize = 14;
const MOST_BYTES_RESERVED: usize = 1 << 20;

pub struct Writer<'a> {
    pub json: Vec<u8>,
    pub execution: &'a mut Execution,
    bindings: &'a Bindings,
    /// The general executor's answers to `__schema` and `__type`, by response key.
    introspected: &'a Value,
    pass: Pass,
    /// A value that cannot be null has failed, and the nearest nullable one must take its place.
    is_failing: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        request: &'a Admitted,
        execution: &'a mut Execution,
        introspected: &'a Value,
        deadline: Instant,
    ) -> Self {
        let usual_bytes = request.values.saturating_mul(USUAL_BYTES_PER_VALUE);
        Self {
            json: Vec::with_capacity(64 + usual_bytes.min(MOST_BYTES_RESERVED)),
            execution,
            bindings: &request.bindings,
            introspected,
            pass: Pass::new(deadline),
            is_failing: false,
        }
    }

    /// Writes the whole reply, but for its errors.
    pub(super) async fn root<T: Object>(&mut self, root: &T, plan: &Plan, errors: &mut Errors) {
        self.json.extend_from_slice(OPENING);
        for fields in plan.stages() {
            let start = self.json.len();
            loop {
                self.fields(root, fields);
                if !self.pass.is_waiting() {
                    break;
                }
                self.json.truncate(start);
                self.is_failing = false;
                self.pass.meet_needs(self.execution).await;
            }
            self.pass.report_to(errors);
            if self.is_failing {
                break;
            }
        }
        self.close(&plan.fields);
        self.null_if_failed(OPENING.len());
        self.json.push(b'}');
    }

    pub fn object<T: Object>(&mut self, object: &T, field: &Field) {
        let fields = field.children(T::type_name);
        self.fields(object, fields);
        self.close(fields);
    }

    /// An object is opened by its first field.
    fn close(&mut self, fields: &[Field]) {
        if fields.is_empty() {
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
            let earlier = self.pass.failures();
            match *field.place.get_or_init(|| T::place(&field.name)) {
                Some(place) => T::FIELDS[place].1(object, field, self),
                None => self.introspection(field),
            }
            if self.pass.failures() > earlier {
                self.pass.place_under(Segment::Key(field.key.clone()), earlier);
                if self.is_failing {
                    return;
                }
            }
        }
    }

    pub(super) fn list<T: Output>(&mut self, items: &[T], field: &Field) {
        self.json.push(b'[');
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.json.push(b',');
            }
            let earlier = self.pass.failures();
            item.write(field, self);
            if self.pass.failures() > earlier {
                self.pass.place_under(Segment::Index(index), earlier);
                if self.is_failing {
                    return;
                }
            }
        }
        self.json.push(b']');
    }

    /// Ends a nullable value that began at `start`.
    #[inline]
    pub(super) fn null_if_failed(&mut self, start: usize) {
        if self.is_failing {
            self.is_failing = false;
            self.json.truncate(start);
            self.json.extend_from_slice(b"null");
        }
    }

    #[cold]
    fn introspection(&mut self, field: &Field) {
        match self.introspected {
            Value::Object(answers) if let Some(answer) = answers.get(&field.key) => {
                self.serialized(answer);
            }
            _ => self.fail_internally(field),
        }
    }

    /// The field's arguments, to be taken in the order of its function's parameters.
    pub fn argument<T: Input>(&mut self, field: &Field, index: usize) -> Option<T> {
        let value =
            self.bindings.value(&field.arguments[index].1).map_or_else(T::left_out, T::read);
        if value.is_none() {
            self.fail_internally(field);
        }
        value
    }

    #[inline]
    pub fn step<T: Output>(&mut self, step: Step<T>, field: &Field) {
        match step {
            Ok(value) => value.write(field, self),
            Err(halt) => self.halt(halt, field, T::IS_NULLABLE),
        }
    }

    fn halt(&mut self, halt: Halt, field: &Field, is_nullable: bool) {
        if let Some(cause) = self.pass.halt(halt, self.execution) {
            self.fail(&cause, field, is_nullable);
        }
    }

    /// The error's path is filled in on the way back to the root.
    #[cold]
    pub(super) fn fail(&mut self, cause: &Error, field: &Field, is_nullable: bool) {
        self.pass.fail(|| Reported { locations: vec![field.position], ..cause.clone().into() });
        self.is_failing = true;
        if is_nullable {
            self.null_if_failed(self.json.len());
        }
    }

    #[cold]
    fn fail_internally(&mut self, field: &Field) {
        let cause = Code::Internal.with_detail("the server could not run this field", &field.name);
        self.fail(&cause, field, false);
    }

    pub fn serialized(&mut self, value: &(impl Serialize + ?Sized)) {
        serde_json::to_writer(&mut self.json, value).expect("a Vec takes any write");
    }

    pub fn text(&mut self, text: &str) {
        self.serialized(text);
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
