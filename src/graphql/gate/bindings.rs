//! One request's values for the arguments that a plan leaves open.

use apollo_compiler::Schema;
use async_graphql::{Value, Variables};

use super::{
    check_argument_bytes, coerce,
    plan::{Argument, Field, Plan},
    too_deep,
};
use crate::{config::Limits, service::Result};

/// A slot is empty if its variable was left out and has no default.
pub struct Bindings(Vec<Option<Value>>);

impl Bindings {
    pub fn new(
        plan: &Plan,
        mut given: Variables,
        schema: &Schema,
        limits: &Limits,
    ) -> Result<Self> {
        let mut slots = Vec::with_capacity(plan.variables.len() + plan.composites.len());
        let mut bytes = 0;
        for variable in &plan.variables {
            let refusal = |cause: &str| coerce::refusal("variable $", &variable.name, cause);
            let mut slot = given.remove(&variable.name).or_else(|| variable.default.clone());
            match &mut slot {
                None if variable.ty.is_non_null() => {
                    return Err(refusal(&format!("a value of type {} is required", variable.ty)));
                }
                None => {}
                Some(Value::Null) if variable.must_not_be_null => {
                    return Err(refusal("it is used where null is not allowed"));
                }
                Some(value) => {
                    let measure = coerce::measure(value);
                    if measure.depth > limits.nesting.get() {
                        return Err(too_deep(limits));
                    }
                    bytes += measure.bytes * variable.uses;
                    coerce::value(value, &variable.ty, schema).map_err(|cause| refusal(&cause))?;
                }
            }
            slots.push(slot);
        }
        check_argument_bytes(bytes, limits)?;
        for composite in &plan.composites {
            let variable = |name: &str| {
                slots[plan.variables.iter().position(|variable| variable.name == name)?].clone()
            };
            let value = coerce::literal(&composite.literal, &composite.ty, schema, &variable);
            slots.push(Some(
                value.map_err(|cause| coerce::refusal("argument ", &composite.argument, &cause))?,
            ));
        }
        Ok(Self(slots))
    }

    /// Null if the argument was left out.
    pub fn value<'a>(&'a self, argument: &'a Argument) -> &'a Value {
        argument.slot.and_then(|slot| self.0[slot].as_ref()).unwrap_or(&argument.fallback)
    }

    pub(super) fn named<'a>(&'a self, field: &'a Field, name: &str) -> &'a Value {
        let argument = field.arguments.iter().find(|(key, _)| key == name);
        argument.map_or(&Value::Null, |(_, argument)| self.value(argument))
    }
}
