//! The schema as text. The code defines one schema with every field; a server shows either the
//! fields for standing alone or those for being a federation's subgraph.

use apollo_compiler::{
    Schema,
    ast::{Definition, Document},
    validation::Valid,
};

use super::{
    builder,
    federation::{ACCOUNT_FIELDS, FEDERATION_NAMES},
};

const SUBGRAPH_HEADER: &str =
    r#"extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key"])"#;

/// What `daybit schema` prints and, with federation, what a gateway composes.
pub fn sdl(federation: bool) -> String {
    if !federation {
        return without(&FEDERATION_NAMES).to_string();
    }
    let types = without(&[&FEDERATION_NAMES[..], &ACCOUNT_FIELDS].concat()).to_string();
    format!(
        "{SUBGRAPH_HEADER}\n\n{}",
        types.replacen("type User {", r#"type User @key(fields: "id") {"#, 1)
    )
}

/// What documents are validated against.
pub fn served_schema(federation: bool) -> Valid<Schema> {
    let hidden: &[&str] = if federation { &ACCOUNT_FIELDS } else { &FEDERATION_NAMES };
    without(hidden).to_schema_validate().expect("the schema is valid")
}

/// The schema, less the types and root fields with these names.
fn without(names: &[&str]) -> Document {
    let mut document = Document::parse(builder().finish().sdl(), "schema.graphql")
        .expect("async-graphql prints valid SDL");
    document.definitions.retain_mut(|definition| match definition {
        // Both hold nothing but what every schema has.
        Definition::DirectiveDefinition(_) | Definition::SchemaDefinition(_) => false,
        Definition::ObjectTypeDefinition(root) if root.name == "Query" => {
            root.make_mut().fields.retain(|field| !names.contains(&field.name.as_str()));
            true
        }
        other => other.name().is_none_or(|name| !names.contains(&name.as_str())),
    });
    document
}
