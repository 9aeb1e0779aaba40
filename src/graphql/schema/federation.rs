//! Apollo Federation 2. async-graphql's own `_entities` is not used, since one user that the token
//! may not read would fail the whole list.

use std::{borrow::Cow, sync::LazyLock};

use async_graphql::{
    Any, Context, ContextSelectionSet, OutputType, Positioned, ServerResult, Union, Value,
    parser::types as ast, registry::Registry,
};

use super::{sdl, user::User};
use crate::{
    graphql::{
        engine::{Execution, Input, Output, Writer, object},
        gate::Field,
    },
    service::{Code, Result},
};

/// The root fields that an accounts subgraph would own.
pub const ACCOUNT_FIELDS: [&str; 3] = ["me", "user", "users"];
/// The root fields and types that only a subgraph has.
pub const FEDERATION_NAMES: [&str; 5] = ["_entities", "_service", "_Any", "_Entity", "_Service"];

/// Whether the server is a subgraph, which decides what introspection shows.
pub struct Federated(pub bool);

pub fn is_subgraph(context: &Context<'_>) -> bool {
    context.data_unchecked::<Federated>().0
}

pub fn is_standalone(context: &Context<'_>) -> bool {
    !is_subgraph(context)
}

impl Input for Any {}

pub struct Subgraph;

object!(
    name = "_Service",
    /// What a gateway needs to know of this subgraph.
    impl Subgraph {
        /// The schema, with its federation directives.
        fn sdl(&self) -> String {
            static SDL: LazyLock<String> = LazyLock::new(|| sdl(true));
            SDL.clone()
        }
    }
);

/// The types that a gateway can ask for by key.
#[derive(Union)]
#[graphql(name = "_Entity")]
enum EntityUnion {
    User(User),
}

/// Typed as the union and resolved as its one member, since a plan has no fragments left in it.
pub struct Entity(User);

impl Entity {
    pub fn find(execution: &mut Execution, representation: &Any) -> Result<Self> {
        let field = |name: &str| match &representation.0 {
            Value::Object(fields) => fields.get(name),
            _ => None,
        };
        let id = match field("id").filter(|_| field("__typename") == Some(&"User".into())) {
            Some(Value::String(id)) => id.clone(),
            Some(Value::Number(id)) if !id.is_f64() => id.to_string(),
            _ => {
                return Err(Code::BadUserInput
                    .because(r#"a representation needs the __typename "User" and an id"#));
            }
        };
        User::find(execution, &id).map(Self)
    }
}

impl OutputType for Entity {
    fn type_name() -> Cow<'static, str> {
        EntityUnion::type_name()
    }

    fn create_type_info(registry: &mut Registry) -> String {
        EntityUnion::create_type_info(registry)
    }

    async fn resolve(
        &self,
        context: &ContextSelectionSet<'_>,
        field: &Positioned<ast::Field>,
    ) -> ServerResult<Value> {
        self.0.resolve(context, field).await
    }
}

impl Output for Entity {
    fn write(&self, field: &Field, writer: &mut Writer<'_>) {
        self.0.write(field, writer);
    }
}
