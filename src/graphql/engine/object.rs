//! The macros that give a type's one definition to both async-graphql and the fast path.

/// Defines a GraphQL object type from an `impl` block, much as `#[Object]` does.
///
/// Each function is a field, and is not async. After `&self` it may take `&mut Execution`, and then
/// its arguments, each with a `#[graphql(desc = …)]`. It returns its value, or a `Step` of it if it
/// can wait or fail. Doc comments become descriptions.
macro_rules! object {
    (
        $(name = $type_name:literal,)?
        $(#[$($type_attribute:tt)*])*
        impl $type:ident {
            $(
                $(#[$($attribute:tt)*])*
                fn $name:ident(
                    &$this:ident
                    $(, $execution:ident: &mut Execution)?
                    $(, #[$($argument_attribute:tt)*] $argument:ident: $argument_type:ty)*
                    $(,)?
                ) -> $returned:ty $body:block
            )*
        }
    ) => {
        #[allow(clippy::too_many_arguments, reason = "the API decides a field's arguments")]
        const _: () = {
            use $crate::graphql::{
                engine::{self, Execution, Returned, Writer},
                gate::Field,
            };

            trait Functions {
                $(fn $name(&self, execution: &mut Execution, arguments: ($($argument_type,)*)) -> $returned;)*
            }

            impl Functions for $type {
                $(
                    #[inline]
                    fn $name(&$this, _execution: &mut Execution, ($($argument,)*): ($($argument_type,)*)) -> $returned {
                        $(let $execution = _execution;)?
                        $body
                    }
                )*
            }

            #[async_graphql::Object($(name = $type_name)?)]
            $(#[$($type_attribute)*])*
            impl $type {
                $(
                    $(#[$($attribute)*])*
                    async fn $name(
                        &self,
                        context: &async_graphql::Context<'_>,
                        $(#[$($argument_attribute)*] $argument: $argument_type,)*
                    ) -> engine::Answer<<$returned as Returned>::Value> {
                        engine::resolve(context, |execution| {
                            Functions::$name(self, execution, ($($argument,)*)).into_step()
                        })
                    }
                )*
            }

            impl engine::Object for $type {
                const IS_ROOT: bool = matches!(stringify!($type).as_bytes(), b"Query" | b"Mutation");
                const FIELDS: &[(&str, fn(&Self, &Field, &mut Writer<'_>))] = &[
                    ("__typename", |_, _, writer| {
                        writer.plain_text(<$type as async_graphql::OutputType>::type_name().as_bytes());
                    }),
                    $((stringify!($name), |object, field, writer| {
                        let mut _indexes = 0..;
                        $(
                            let read = _indexes.next().and_then(|index| writer.argument(field, index));
                            let Some($argument) = read else { return };
                        )*
                        let returned = Functions::$name(object, writer.execution, ($($argument,)*));
                        writer.step(returned.into_step(), field);
                    }),)*
                ];
            }

            impl engine::Output for $type {
                fn write(&self, field: &Field, writer: &mut Writer<'_>) {
                    writer.object(self, field);
                }
            }
        };
    };
}

/// Lets the fast path write an enum that derives async-graphql's `Enum`.
macro_rules! enum_output {
    ($type:ty) => {
        impl $crate::graphql::engine::Output for $type {
            fn write(
                &self,
                _: &$crate::graphql::gate::Field,
                writer: &mut $crate::graphql::engine::Writer<'_>,
            ) {
                let items = <$type as async_graphql::resolver_utils::EnumType>::items();
                writer.plain_text(items[*self as usize].name.as_bytes());
            }
        }
    };
}

/// Lets a field take an enum that derives async-graphql's `Enum`, or a list of them.
macro_rules! enum_input {
    ($type:ty) => {
        impl $crate::graphql::engine::Input for $type {}
    };
}

pub(in crate::graphql) use {enum_input, enum_output, object};
