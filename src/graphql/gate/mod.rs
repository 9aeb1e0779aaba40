//! Everything that happens to a request before it runs. A document is bounded, parsed, validated
//! and flattened once, and cached; its variables and its cost are checked on every request.

mod bindings;
mod coerce;
mod cost;
mod document;
mod expansion;
mod limits;
mod persisted;
mod plan;
mod planner;
mod request;
mod rules;
mod size;
mod work;

use std::sync::Arc;

use async_graphql::Value;
use quick_cache::{Equivalent, Weighter, sync::Cache};

pub use self::{
    bindings::Bindings,
    limits::GraphqlLimits,
    plan::{Field, Plan, Selection},
    request::Request,
    rules::{Rules, ScalarCheck},
    size::{Arguments, Extent, Size},
    work::Work,
};
use self::{cost::Cost, persisted::PersistedQueries, plan::Switch, request::Variables};
use super::errors::Reported;
use crate::service::{Call, Code, Error, Histories, Scope};

const CACHE_BYTES: u64 = 16 << 20;
const USUAL_PLAN_BYTES: u64 = 2_048;

/// Why a request was not run.
#[derive(Debug)]
pub enum Refusal {
    /// Its document, variables or cost.
    Invalid(Vec<Reported>),
    MutationOverGet,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Invalid(vec![error.into()])
    }
}

/// A request that may run.
pub struct Admitted {
    pub(super) plan: Arc<Plan>,
    pub(super) bindings: Bindings,
    pub(super) max_months: usize,
    /// At most this many values are in the reply.
    pub values: usize,
}

/// A plan has no conditions in it, so there is one for each setting of the variables that `@skip`
/// and `@include` use.
#[derive(Clone)]
enum Prepared {
    Plan(Arc<Plan>),
    DependsOn(Arc<[Switch]>),
}

/// The document, the operation's name and, if it has switches, their settings. These are `None`
/// rather than empty, since comparing empty slices is slow on some CPUs.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key(Box<str>, Option<Box<str>>, Option<Box<[bool]>>);

#[derive(Hash)]
struct BorrowedKey<'a>(&'a str, Option<&'a str>, Option<&'a [bool]>);

impl Equivalent<Key> for BorrowedKey<'_> {
    fn equivalent(&self, key: &Key) -> bool {
        (self.0, self.1, self.2) == (&*key.0, key.1.as_deref(), key.2.as_deref())
    }
}

#[derive(Clone)]
struct Bytes;

impl Weighter<Key, Prepared> for Bytes {
    fn weight(&self, key: &Key, prepared: &Prepared) -> u64 {
        let held = match prepared {
            Prepared::Plan(plan) => plan.bytes,
            Prepared::DependsOn(switches) => size_of_val(&**switches),
        };
        (size_of::<Plan>() + 2 * key.0.len() + held) as u64
    }
}

pub struct Gate {
    rules: Rules,
    limits: GraphqlLimits,
    cache: Cache<Key, Prepared, Bytes>,
    persisted: PersistedQueries,
}

impl Gate {
    pub fn new(rules: Rules, limits: GraphqlLimits) -> Self {
        let cache =
            Cache::with_weighter((CACHE_BYTES / USUAL_PLAN_BYTES) as usize, CACHE_BYTES, Bytes);
        Self { rules, limits, cache, persisted: PersistedQueries::default() }
    }

    pub fn admit(
        &self,
        request: Request<'_>,
        call: &Call,
        work: &mut Work,
    ) -> Result<Admitted, Refusal> {
        let persisted = request.extensions.and_then(|extensions| extensions.persisted_query);
        let recalled;
        let query = match (&request.query, &persisted) {
            (Some(query), _) => &*query.0,
            (None, Some(persisted)) => {
                recalled = self.persisted.recall(persisted)?;
                &*recalled
            }
            (None, None) => {
                return Err(Code::BadRequest.because("the request has no query").into());
            }
        };
        let name =
            request.operation_name.as_ref().map(|name| &*name.0).filter(|name| !name.is_empty());
        let variables = request.variables.unwrap_or_default();
        let plan = self.plan(query, name, &variables, work)?;
        if let (Some(persisted), Some(_)) = (&persisted, &request.query) {
            self.persisted.remember(persisted, query)?;
        }
        if plan.is_mutation && request.is_read_only {
            return Err(Refusal::MutationOverGet);
        }

        let limits = &self.limits;
        let bindings = Bindings::new(&plan, variables, &self.rules, limits, work)?;
        let (max_values, max_months) = if call.caller.scope == Scope::Plain {
            (limits.values, limits.months)
        } else {
            (limits.scoped_values, limits.scoped_months)
        };
        let Cost { values, months, .. } = Cost::of(&plan, &bindings, call)?;
        if values > max_values {
            let message = format!("the request could return more than {max_values} values");
            return Err(Code::LimitExceeded.because(message).into());
        }
        if months > max_months {
            return Err(Histories::too_many_months(max_months).into());
        }
        work.add(values, if plan.introspects { Work::INTROSPECTED_VALUE } else { Work::VALUE });
        work.add(months, Work::MONTH);
        if plan.is_mutation {
            work.add(plan.fields.len(), Work::MUTATION);
        }
        Ok(Admitted { plan, bindings, max_months, values })
    }

    fn plan(
        &self,
        query: &str,
        name: Option<&str>,
        variables: &Variables,
        work: &mut Work,
    ) -> Result<Arc<Plan>, Refusal> {
        let setting = |switch: &Switch| match variables.get(switch.variable.as_str()) {
            Some(given) => *given == Value::Boolean(true),
            None => switch.default,
        };
        let settings = |switches: &[Switch]| switches.iter().map(setting).collect::<Box<[bool]>>();
        let cached = match self.cache.get(&BorrowedKey(query, name, None)) {
            Some(Prepared::DependsOn(switches)) => {
                self.cache.get(&BorrowedKey(query, name, Some(&settings(&switches))))
            }
            other => other,
        };
        if let Some(Prepared::Plan(plan)) = cached {
            return Ok(plan);
        }

        let document = document::validated(query, &self.rules.schema, &self.limits, work)?;
        let (plan, switches) =
            planner::plan(&document, query, name, &self.rules, &self.limits, &setting)?;
        let (plan, key) =
            (Arc::new(plan), |settings| Key(query.into(), name.map(Box::from), settings));
        if switches.is_empty() {
            self.cache.insert(key(None), Prepared::Plan(plan.clone()));
        } else {
            self.cache.insert(key(Some(settings(&switches))), Prepared::Plan(plan.clone()));
            self.cache.insert(key(None), Prepared::DependsOn(switches.into()));
        }
        Ok(plan)
    }
}
