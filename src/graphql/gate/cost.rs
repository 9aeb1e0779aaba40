//! The most that a request can return and read, worked out from its plan before anything runs.

use apollo_compiler::ast::FieldDefinition;
use async_graphql::Value;

use super::{Bindings, Field, Plan};
use crate::{
    domain::{Day, Month},
    graphql::schema::{Date, MAX_LIST},
    service::{Call, Code, Consumer, Histories, Result},
};

/// An alias of this many bytes counts as one more value, since the reply repeats it.
const ALIAS_BYTES_PER_VALUE: usize = 32;

/// How many items a field gives, or how many it makes the list under it give.
#[derive(Clone, Copy)]
pub enum Size {
    One,
    AtMost(usize),
    /// As many as the argument with this name has items, or says.
    AsAsked(&'static str),
    Milestones,
    /// The list under a month, a range or a page.
    AsParentSays,
    Month,
    Range,
    Page,
}

impl Size {
    pub fn of(field: &FieldDefinition) -> Self {
        match (field.name.as_str(), field.ty.is_list()) {
            ("signMonth", _) => Self::Month,
            ("signRange", _) => Self::Range,
            ("events", _) => Self::Page,
            (_, false) => Self::One,
            ("users", _) => Self::AsAsked("ids"),
            ("_entities", _) => Self::AsAsked("representations"),
            ("ladder", _) => Self::AsAsked("first"),
            ("days" | "nodes", _) => Self::AsParentSays,
            ("milestones" | "milestoneKeys", _) => Self::Milestones,
            ("eventConsumers", _) => Self::AtMost(Consumer::MOST),
            // The rest are introspection's. These sizes let the usual full query through, and
            // stop one that goes round in circles.
            ("types", _) => Self::AtMost(50),
            ("fields", _) => Self::AtMost(8),
            _ => Self::AtMost(2),
        }
    }
}

/// Returns the most values that the reply can hold.
pub fn check(
    plan: &Plan,
    bindings: &Bindings,
    call: &Call,
    max_values: usize,
    max_months: usize,
) -> Result<usize> {
    let mut estimate = Estimate { bindings, call, values: 0, months: 0 };
    estimate.add(&plan.fields, 1, 0)?;
    if estimate.values > max_values {
        return Err(Code::LimitExceeded
            .because(format!("the request could return more than {max_values} values")));
    }
    if estimate.months > max_months {
        return Err(Histories::too_many_months(max_months));
    }
    Ok(estimate.values)
}

struct Estimate<'a> {
    bindings: &'a Bindings,
    call: &'a Call,
    values: usize,
    /// Those of ranges, counted for each field, since each is worked through. Single months and
    /// streaks are counted as they are loaded.
    months: usize,
}

impl Estimate<'_> {
    /// `parents` objects have these fields, and each says that its list has `listed` items.
    fn add(&mut self, fields: &[Field], parents: usize, listed: usize) -> Result<()> {
        for field in fields {
            let (each, listed) = match field.size {
                Size::One => (1, 0),
                Size::AtMost(most) => (most, 0),
                Size::AsAsked(argument) => (self.asked(field, argument)?, 0),
                Size::Milestones => (self.call.service.policy.rewards.milestones.len(), 0),
                Size::AsParentSays => (listed, 0),
                Size::Month => (1, 31),
                Size::Page => (1, self.asked(field, "first")?),
                Size::Range => {
                    let (days, months) = self.range(field);
                    self.months = self.months.saturating_add(parents.saturating_mul(months));
                    (1, days)
                }
            };
            let count = parents.saturating_mul(each);
            let for_alias = parents.saturating_mul(field.key.len() / ALIAS_BYTES_PER_VALUE);
            self.values = self.values.saturating_add(count.max(parents)).saturating_add(for_alias);
            self.add(&field.children, count, listed)?;
        }
        Ok(())
    }

    fn asked(&self, field: &Field, argument: &str) -> Result<usize> {
        let count = match self.bindings.named(field, argument) {
            Value::List(items) => items.len(),
            value => count(value).unwrap_or(0) as usize,
        };
        if count > MAX_LIST {
            return Err(Code::LimitExceeded.because(format!(
                "{}({argument}:) asks for {count} items, and the most is {MAX_LIST}",
                field.name
            )));
        }
        Ok(count)
    }

    /// With no start, a range could reach back to the start of history.
    fn range(&self, field: &Field) -> (usize, usize) {
        let date = |name| Date::read(self.bindings.named(field, name)).ok().map(|date| date.0);
        let to = date("to").unwrap_or(self.call.now.today.date.next());
        let last_days = count(self.bindings.named(field, "lastDays"));
        let from =
            date("from").or(last_days.and_then(|days| to.plus(1 - days))).unwrap_or(Day::FIRST);
        let days = last_days.unwrap_or(to.days_since(from) + 1).max(1);
        let months = i32::from(to.month()) - i32::from(from.month().max(Month::FIRST)) + 1;
        (days as usize, months.max(0) as usize)
    }
}

fn count(value: &Value) -> Option<i32> {
    let Value::Number(number) = value else { return None };
    Some(number.as_i64()?.max(0) as i32)
}
