//! Running a plan on async-graphql. The document that it is handed has no variables, fragments,
//! directives or repeated fields, which keeps clear of the ways in which it mishandles those.

use std::{borrow::Cow, collections::HashMap, convert::Infallible, sync::Arc, time::Duration};

use async_graphql::{
    Context, ContextSelectionSet, EmptySubscription, ErrorExtensionValues, OutputType, PathSegment,
    Pos, Positioned, Request, Response, Schema, ServerError, ServerResult, Value,
    dataloader::{DataLoader, Loader},
    parser::types::{
        self as ast, DocumentOperations, ExecutableDocument, OperationDefinition, OperationType,
    },
    registry::Registry,
    runtime::{Timer, TokioSpawner},
};
use futures_util::future::BoxFuture;
use tokio::sync::Mutex;

use super::{Answered, Execution, Output, Step, execution::Halt};
use crate::{
    graphql::{
        gate::{Admitted, Bindings, Field},
        schema::{Mutation, Query},
    },
    service::{Code, Error},
};

/// Whether the server is a subgraph, which decides what introspection shows.
pub struct Federated(pub bool);

/// Loads for all the fields that are waiting, which have noted their needs in the execution.
struct WaitingFields(Mutex<Execution>);

impl Loader<()> for WaitingFields {
    type Value = ();
    type Error = Infallible;

    async fn load(&self, _: &[()]) -> Result<HashMap<(), ()>, Infallible> {
        self.0.lock().await.load().await;
        Ok(HashMap::new())
    }
}

/// A batch waits for the fields that can run now, and not for a clock.
struct NextTurn;

impl Timer for NextTurn {
    fn delay(&self, _: Duration) -> BoxFuture<'static, ()> {
        Box::pin(tokio::task::yield_now())
    }
}

/// Carried by an error through async-graphql, which shortens the path of one that leaves a list.
struct Origin {
    cause: Error,
    path: Vec<PathSegment>,
}

/// Runs the root fields that follow the `answered` ones.
pub async fn run(
    schema: &Schema<Query, Mutation, EmptySubscription>,
    admitted: &Admitted,
    mut answered: Answered,
    execution: Execution,
) -> (Response, Vec<Error>) {
    let operation = OperationDefinition {
        ty: if admitted.plan.is_mutation { OperationType::Mutation } else { OperationType::Query },
        variable_definitions: Vec::new(),
        directives: Vec::new(),
        selection_set: selection_set(&admitted.plan.fields[answered.len()..], &admitted.bindings),
    };
    let operations = DocumentOperations::Single(Positioned::new(operation, Pos::default()));
    let loader =
        DataLoader::new(WaitingFields(Mutex::new(execution)), TokioSpawner::current(), NextTurn);
    let mut request = Request::new("").data(loader);
    request.set_parsed_query(ExecutableDocument { operations, fragments: HashMap::new() });

    let mut response = schema.execute(request).await;
    if let Value::Object(fields) = &mut response.data {
        answered.append(fields);
        *fields = answered;
    }
    let causes = response.errors.iter_mut().map(finish).collect();
    (response, causes)
}

fn selection_set(fields: &[Field], bindings: &Bindings) -> Positioned<ast::SelectionSet> {
    let selection = |field: &Field| {
        fn at<T>(field: &Field, node: T) -> Positioned<T> {
            Positioned::new(node, field.position)
        }
        let arguments = field.arguments.iter().map(|(name, argument)| {
            (at(field, name.clone()), at(field, bindings.value(argument).clone().into_value()))
        });
        let node = ast::Field {
            alias: Some(at(field, field.key.clone())),
            name: at(field, field.name.clone()),
            arguments: arguments.collect(),
            directives: Vec::new(),
            selection_set: selection_set(&field.children, bindings),
        };
        at(field, ast::Selection::Field(at(field, node)))
    };
    Positioned::new(
        ast::SelectionSet { items: fields.iter().map(selection).collect() },
        Pos::default(),
    )
}

/// Gives an error its code and its whole path, and returns its cause.
fn finish(error: &mut ServerError) -> Error {
    let cause = match error.source.take().and_then(|source| source.downcast::<Origin>().ok()) {
        Some(origin) => {
            error.path.clone_from(&origin.path);
            origin.cause.clone()
        }
        None => Code::Internal.with_detail("the server could not run this field", &error.message),
    };
    let mut extensions = ErrorExtensionValues::default();
    extensions.set("code", cause.code().as_str());
    (error.message, error.extensions) = (cause.message().to_owned(), Some(extensions));
    cause
}

/// Calls a field's function until it has stopped waiting.
pub async fn resolve<T>(
    context: &Context<'_>,
    field: impl Fn(&mut Execution) -> Step<T>,
) -> Resolved<T> {
    let loader = context.data_unchecked::<DataLoader<WaitingFields>>();
    let key = Some(context.item.node.response_key().node.clone());
    loop {
        let mut execution = tokio::task::unconstrained(loader.loader().0.lock()).await;
        execution.root_key.clone_from(&key);
        match field(&mut execution) {
            Ok(value) => return Resolved(Ok(value)),
            Err(Halt::Fail(error)) => return Resolved(Err(error)),
            Err(Halt::Perform(effect)) => execution.carry_out(key.clone(), effect).await,
            Err(Halt::Load) => {
                drop(execution);
                let Ok(_) = loader.load_one(()).await;
            }
        }
    }
}

/// A value or its error. The error nulls this very value if it is nullable, where async-graphql's
/// own `Result` would null its parent, and with it the reply of a write that did commit.
pub struct Resolved<T>(pub Result<T, Error>);

impl<T: OutputType + Output> OutputType for Resolved<T> {
    fn type_name() -> Cow<'static, str> {
        T::type_name()
    }

    fn qualified_type_name() -> String {
        T::qualified_type_name()
    }

    fn create_type_info(registry: &mut Registry) -> String {
        T::create_type_info(registry)
    }

    async fn resolve(
        &self,
        context: &ContextSelectionSet<'_>,
        field: &Positioned<ast::Field>,
    ) -> ServerResult<Value> {
        let cause = match &self.0 {
            Ok(value) => return value.resolve(context, field).await,
            Err(cause) => cause.clone(),
        };
        let mut error = context.set_error_path(ServerError::new("", Some(field.pos)));
        error.source = Some(Arc::new(Origin { cause, path: error.path.clone() }));
        if !T::IS_NULLABLE {
            return Err(error);
        }
        context.add_error(error);
        Ok(Value::Null)
    }
}
