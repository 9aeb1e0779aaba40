use apollo_compiler::{Schema, schema::ExtendedType};

use crate::support::*;

#[test]
fn schema_graphql_is_what_the_code_defines() {
    let printed = Daybit::unconfigured().run("schema");
    assert!(
        printed == include_str!("../../schema.graphql"),
        "run: cargo run -- schema > schema.graphql"
    );
}

#[test]
fn everything_in_the_schema_has_a_description() {
    let schema =
        Schema::parse_and_validate(include_str!("../../schema.graphql"), "schema.graphql").unwrap();
    for (name, ty) in schema.types.iter().filter(|(_, ty)| !ty.is_built_in()) {
        let members: Vec<_> = match ty {
            ExtendedType::Object(object) => {
                let arguments = object.fields.values().flat_map(|field| &field.arguments);
                let fields = object.fields.values().map(|field| (&field.name, &field.description));
                fields
                    .chain(arguments.map(|argument| (&argument.name, &argument.description)))
                    .collect()
            }
            ExtendedType::InputObject(input) => {
                input.fields.values().map(|field| (&field.name, &field.description)).collect()
            }
            ExtendedType::Enum(values) => {
                values.values.values().map(|value| (&value.value, &value.description)).collect()
            }
            _ => Vec::new(),
        };
        assert!(ty.description().is_some(), "{name}");
        for (member, description) in members {
            assert!(description.is_some(), "{name} {member}");
        }
    }
}
