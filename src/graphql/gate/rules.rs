//! What the gate knows of a schema: its types, the sizes of its lists and how to check its scalars.

use anyhow::{bail, ensure};
use apollo_compiler::{Schema, ast::FieldDefinition, schema::ExtendedType, validation::Valid};
use async_graphql::Value;
use foldhash::HashMap;

use super::size::{INTROSPECTION, Size};
use crate::domain::Invalid;

/// Tells whether a value, which is not null, belongs to a scalar type.
pub type ScalarCheck = fn(&Value) -> Result<(), Invalid>;

pub struct Rules {
    pub(super) schema: Valid<Schema>,
    /// By `Type.field`.
    sizes: HashMap<&'static str, Size>,
    scalars: &'static [(&'static str, ScalarCheck)],
}

impl Rules {
    /// Refuses a schema in which a request's cost could not be worked out, or its input checked.
    pub fn new(
        schema: Valid<Schema>,
        sizes: &[(&'static str, Size)],
        scalars: &'static [(&'static str, ScalarCheck)],
    ) -> anyhow::Result<Self> {
        let sizes = sizes.iter().chain(INTROSPECTION).copied().collect();
        let rules = Self { schema, sizes, scalars };
        for (name, ty) in &rules.schema.types {
            match ty {
                ExtendedType::Object(object) => {
                    for field in object.fields.values() {
                        rules.check_field(name, field)?;
                    }
                }
                ExtendedType::Scalar(_) if !ty.is_built_in() => {
                    ensure!(rules.scalar(name).is_some(), "the scalar {name} has no check");
                }
                _ => {}
            }
        }
        Ok(rules)
    }

    pub(super) fn size(&self, ty: &str, field: &str) -> Option<Size> {
        self.sizes.get(format!("{ty}.{field}").as_str()).copied()
    }

    pub(super) fn scalar(&self, name: &str) -> Option<ScalarCheck> {
        self.scalars.iter().find(|(scalar, _)| *scalar == name).map(|&(_, check)| check)
    }

    /// The object types that a value of this type can have.
    pub(super) fn possible_types<'a>(&'a self, ty: &'a str) -> Vec<&'a str> {
        match self.schema.types.get(ty) {
            Some(ExtendedType::Object(_)) => vec![ty],
            Some(ExtendedType::Union(_) | ExtendedType::Interface(_)) => {
                let objects = self.schema.types.iter().filter(|(_, other)| other.is_object());
                let names = objects.map(|(name, _)| name.as_str());
                names.filter(|object| self.is_a(object, ty)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn is_a(&self, object: &str, ty: &str) -> bool {
        object == ty || self.schema.is_subtype(ty, object)
    }

    fn check_field(&self, ty: &str, field: &FieldDefinition) -> anyhow::Result<()> {
        let name = format!("{ty}.{}", field.name);
        let size = self.size(ty, &field.name);
        if field.ty.is_list() {
            ensure!(size.is_some(), "the list {name} has no size");
            ensure!(!field.ty.item_type().is_list(), "the inner lists of {name} have no size");
        }
        if let Some(Size::AsAsked(argument)) = size {
            let Some(definition) = field.argument_by_name(argument) else {
                bail!("{name} is sized by {argument}, and has no such argument");
            };
            ensure!(
                definition.ty.is_non_null(),
                "{name} is sized by {argument}, which can be null"
            );
        }
        let passes_a_size_on = size.is_some() && !field.ty.is_list();
        if let Some(list) = self.list_sized_by_parent(field.ty.inner_named_type()) {
            ensure!(passes_a_size_on, "{name} gives no size to {list}");
        }
        Ok(())
    }

    fn list_sized_by_parent(&self, ty: &str) -> Option<&'static str> {
        let mut lists = self.sizes.iter().filter(|(_, size)| matches!(size, Size::AsParentSays));
        let is_of_type = |list: &str| list.split_once('.').is_some_and(|(of, _)| self.is_a(of, ty));
        lists.find(|(list, _)| is_of_type(list)).map(|(list, _)| *list)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(sdl: &str, sizes: &[(&'static str, Size)]) -> Option<String> {
        let schema = Schema::parse_and_validate(sdl, "schema.graphql").unwrap();
        Rules::new(schema, sizes, &[]).err().map(|fault| fault.to_string())
    }

    #[test]
    fn a_list_needs_a_size_under_its_own_type() {
        let sdl = "type Query { days: [Int], other: Other } type Other { days: [Int] }";
        let sizes = [("Query.days", Size::AtMost(1)), ("Other.days", Size::AtMost(1))];
        assert_eq!(fault(sdl, &sizes[..1]).unwrap(), "the list Other.days has no size");
        assert_eq!(fault(sdl, &sizes), None);
    }

    #[test]
    fn every_way_to_a_page_gives_its_size() {
        let sdl = "type Query { a(first: Int!): Page, b: Page } type Page { nodes: [Int] }";
        let sizes = [
            ("Page.nodes", Size::AsParentSays),
            ("Query.a", Size::AsAsked("first")),
            ("Query.b", Size::AtMost(5)),
        ];
        assert_eq!(fault(sdl, &sizes[..2]).unwrap(), "Query.b gives no size to Page.nodes");
        assert_eq!(fault(sdl, &sizes), None);
    }

    #[test]
    fn a_size_comes_from_an_argument_that_is_always_there() {
        let sdl = "type Query { list(first: Int): [Int] }";
        let sized_by = |argument| fault(sdl, &[("Query.list", Size::AsAsked(argument))]).unwrap();
        assert!(sized_by("last").ends_with("has no such argument"));
        assert!(sized_by("first").ends_with("can be null"));
    }

    #[test]
    fn a_scalar_needs_a_check() {
        let fault = fault("scalar Colour type Query { a(colour: Colour): Int }", &[]);
        assert_eq!(fault.unwrap(), "the scalar Colour has no check");
    }
}
