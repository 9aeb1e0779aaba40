//! One request's values for the arguments that a plan leaves open.

use async_graphql::Value;
use smallvec::SmallVec;

use super::{
    GraphqlLimits, Rules, Work, coerce,
    plan::{Argument, Plan},
    request::Variables,
};
use crate::service::Result;

/// A slot is empty if its variable was left out and has no default.
pub struct Bindings(SmallVec<[Option<Value>; 2]>);

impl Bindings {
    pub fn new(
        plan: &Plan,
        mut given: Variables,
        rules: &Rules,
        limits: &GraphqlLimits,
        work: &mut Work,
    ) -> Result<Self> {
        let mut slots =
            SmallVec::<[_; 2]>::with_capacity(plan.variables.len() + plan.composites.len());
        let mut bytes = 0;
        for variable in &plan.variables {
            let refusal = |cause: &str| coerce::refusal("variable $", &variable.name, cause);
            let mut slot =
                given.remove(variable.name.as_str()).or_else(|| variable.default.clone());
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
                    if measure.depth > limits.nesting {
                        return Err(limits.too_deep());
                    }
                    bytes += measure.bytes * variable.uses;
                    coerce::value(value, &variable.ty, rules).map_err(|cause| refusal(&cause))?;
                }
            }
            slots.push(slot);
        }
        limits.check_argument_bytes(bytes)?;
        work.add(bytes / size_of::<Value>(), Work::VALUE);
        for composite in &plan.composites {
            let variable = |name: &str| {
                slots[plan.variables.iter().position(|variable| variable.name == name)?].clone()
            };
            let value = coerce::literal(&composite.literal, &composite.ty, rules, &variable);
            slots.push(Some(
                value.map_err(|cause| coerce::refusal("argument ", &composite.argument, &cause))?,
            ));
        }
        Ok(Self(slots))
    }

    /// Nothing, if the argument was left out and has no default.
    pub fn value<'a>(&'a self, argument: &'a Argument) -> Option<&'a Value> {
        argument.slot.and_then(|slot| self.0[slot].as_ref()).or(argument.fallback.as_ref())
    }
}
