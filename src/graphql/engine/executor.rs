//! The general executor: passes made by async-graphql. No field awaits anything within a pass, so
//! they run, and fail, in the document's order.

use std::{borrow::Cow, sync::Arc};

use async_graphql::{
    Context, ContextBase, ContextSelectionSet, Executor, Name, OutputType, Positioned,
    QueryPathSegment, ServerError, ServerResult, Value, parser::types as ast, registry::Registry,
};
use indexmap::IndexMap;
use tokio::{
    sync::{Mutex, MutexGuard},
    time::Instant,
};

use super::{Execution, Output, Resolved, Step, document, pass::Pass};
use crate::{
    graphql::{
        errors::{Errors, Reported, Segment},
        gate::Admitted,
    },
    service::Code,
};

struct State {
    execution: Execution,
    pass: Pass,
}

fn state<'a, T>(context: &ContextBase<'a, T>) -> MutexGuard<'a, State> {
    context.data_unchecked::<Arc<Mutex<State>>>().try_lock().expect("one field runs at a time")
}

/// Marks the errors that the pass has been told of already.
struct Noted;

/// The answers to a query's `__schema` and `__type`, by response key.
pub async fn introspect(schema: &impl Executor, request: &Admitted) -> Value {
    let fields = request.plan.fields.iter().filter(|field| field.is_introspection());
    schema.execute(document::request(request, fields)).await.data
}

/// The whole reply, but for its errors.
pub async fn run(
    schema: &impl Executor,
    request: &Admitted,
    execution: Execution,
    deadline: Instant,
    errors: &mut Errors,
) -> Vec<u8> {
    let shared = Arc::new(Mutex::new(State { execution, pass: Pass::new(deadline) }));
    let mut data = Value::Object(IndexMap::new());
    for fields in request.plan.stages() {
        let response = loop {
            let response =
                schema.execute(document::request(request, fields).data(shared.clone())).await;
            let State { execution, pass } = &mut *shared.lock().await;
            if !pass.is_waiting() {
                break response;
            }
            pass.meet_needs(execution).await;
        };
        let pass = &mut shared.lock().await.pass;
        for error in response.errors.iter().filter(|error| error.source::<Noted>().is_none()) {
            let cause = Code::Internal.with_detail("the server could not run a field", error);
            pass.fail(|| cause.into());
        }
        pass.report_to(errors);
        let (Value::Object(all), Value::Object(answers)) = (&mut data, response.data) else {
            data = Value::Null;
            break;
        };
        all.extend(answers);
    }
    serde_json::to_vec(&IndexMap::from([("data", data)])).expect("a Vec takes any write")
}

/// What a field gave in this pass; nothing, if it waits.
pub struct Answer<T>(Option<Resolved<T>>);

/// Calls a field's function.
pub fn resolve<T>(
    context: &Context<'_>,
    field: impl FnOnce(&mut Execution) -> Step<T>,
) -> Answer<T> {
    let State { execution, pass } = &mut *state(context);
    if context.path_node.is_some_and(|node| node.parent.is_none()) {
        execution.root_key = Some(context.item.node.response_key().node.clone());
    }
    match field(execution) {
        Ok(value) => Answer(Some(Resolved(Ok(value)))),
        Err(halt) => Answer(pass.halt(halt, execution).map(|cause| Resolved(Err(cause)))),
    }
}

/// Gives a wrapper the GraphQL type of what it wraps.
macro_rules! typed_as {
    ($inner:ty) => {
        fn type_name() -> Cow<'static, str> {
            <$inner>::type_name()
        }

        fn qualified_type_name() -> String {
            <$inner>::qualified_type_name()
        }

        fn create_type_info(registry: &mut Registry) -> String {
            <$inner>::create_type_info(registry)
        }
    };
}

pub(super) use typed_as;

impl<T: OutputType + Output> OutputType for Answer<T> {
    typed_as!(T);

    async fn resolve(
        &self,
        context: &ContextSelectionSet<'_>,
        field: &Positioned<ast::Field>,
    ) -> ServerResult<Value> {
        match &self.0 {
            Some(resolved) => resolved.resolve(context, field).await,
            None => Ok(Value::Null),
        }
    }
}

impl<T: OutputType + Output> OutputType for Resolved<T> {
    typed_as!(T);

    async fn resolve(
        &self,
        context: &ContextSelectionSet<'_>,
        field: &Positioned<ast::Field>,
    ) -> ServerResult<Value> {
        let cause = match &self.0 {
            Ok(value) => return value.resolve(context, field).await,
            Err(cause) => cause.clone(),
        };
        // async-graphql would shorten the path of an error that leaves a list.
        let reported = || Reported { cause, locations: vec![field.pos], path: path(context) };
        state(context).pass.fail(reported);
        if T::IS_NULLABLE {
            return Ok(Value::Null);
        }
        Err(ServerError { source: Some(Arc::new(Noted)), ..ServerError::new("", None) })
    }
}

fn path(context: &ContextSelectionSet<'_>) -> Vec<Segment> {
    let upward = std::iter::successors(context.path_node.as_ref(), |node| node.parent);
    let mut path: Vec<_> = upward
        .map(|node| match node.segment {
            QueryPathSegment::Name(key) => Segment::Key(Name::new(key)),
            QueryPathSegment::Index(index) => Segment::Index(index),
        })
        .collect();
    path.reverse();
    path
}
