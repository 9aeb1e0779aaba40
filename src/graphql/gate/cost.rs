//! The most that a request can return and read, worked out from its plan before anything runs.

use async_graphql::Value;

use super::{
    Bindings, Field, Plan,
    size::{Arguments, Extent, MAX_LIST, Size},
};
use crate::service::{Call, Code, Result};

/// An alias of this many bytes counts as one more value, since the reply repeats it.
const ALIAS_BYTES_PER_VALUE: usize = 32;

pub struct Cost<'a> {
    bindings: &'a Bindings,
    call: &'a Call,
    pub values: usize,
    /// Those of ranges, counted for each field, since each is worked through. Single months and
    /// streaks are counted as they are loaded.
    pub months: usize,
}

impl<'a> Cost<'a> {
    pub fn of(plan: &Plan, bindings: &'a Bindings, call: &'a Call) -> Result<Self> {
        let mut cost = Self { bindings, call, values: 0, months: 0 };
        cost.add(&plan.fields, 1, 0)?;
        Ok(cost)
    }

    /// `parents` objects have these fields, and the field that gave them has the size `inherited`.
    fn add(&mut self, fields: &[Field], parents: usize, inherited: usize) -> Result<()> {
        for field in fields {
            let Extent { items, months } = self.extent(field, inherited)?;
            let count = if field.is_list { parents.saturating_mul(items) } else { parents };
            let for_alias = parents.saturating_mul(field.key.len() / ALIAS_BYTES_PER_VALUE);
            self.values = self.values.saturating_add(count.max(parents)).saturating_add(for_alias);
            self.months = self.months.saturating_add(parents.saturating_mul(months));
            for selection in &field.selections {
                self.add(&selection.fields, count, items)?;
            }
        }
        Ok(())
    }

    fn extent(&self, field: &Field, inherited: usize) -> Result<Extent> {
        let arguments = Arguments { field, bindings: self.bindings };
        let items = match field.size {
            None => 1,
            Some(Size::AtMost(most)) => most,
            Some(Size::AsAsked(argument)) => asked(&arguments, argument)?,
            Some(Size::Known(count)) => count(self.call),
            Some(Size::AsParentSays) => inherited,
            Some(Size::Computed(extent)) => return Ok(extent(&arguments, self.call)),
        };
        Ok(Extent { items, months: 0 })
    }
}

fn asked(arguments: &Arguments<'_>, name: &str) -> Result<usize> {
    let count = match arguments.get(name) {
        Value::List(items) => items.len(),
        _ => arguments.int(name).unwrap_or(0).max(0) as usize,
    };
    if count > MAX_LIST {
        return Err(Code::LimitExceeded.because(format!(
            "{}({name}:) asks for {count} items, and the most is {MAX_LIST}",
            arguments.field.name
        )));
    }
    Ok(count)
}
