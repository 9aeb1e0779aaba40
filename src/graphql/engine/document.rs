//! Turns a plan back into a document for async-graphql. It has no variables, named fragments,
//! directives or repeated fields, which keeps clear of the ways in which it mishandles those.

use std::collections::HashMap;

use async_graphql::{
    Pos, Positioned, Request,
    parser::types::{
        self as ast, DocumentOperations, ExecutableDocument, OperationDefinition, OperationType,
    },
};

use crate::graphql::gate::{Admitted, Bindings, Field, Selection};

/// A request for some of the plan's root fields.
pub fn request<'a>(admitted: &Admitted, fields: impl IntoIterator<Item = &'a Field>) -> Request {
    let items = fields.into_iter().map(|root| field(root, &admitted.bindings));
    let operation = OperationDefinition {
        ty: if admitted.plan.is_mutation { OperationType::Mutation } else { OperationType::Query },
        variable_definitions: Vec::new(),
        directives: Vec::new(),
        selection_set: set(items),
    };
    let operations = DocumentOperations::Single(nowhere(operation));
    let mut request = Request::new("");
    request.set_parsed_query(ExecutableDocument { operations, fragments: HashMap::new() });
    request
}

fn field(field: &Field, bindings: &Bindings) -> ast::Selection {
    let mut arguments = Vec::new();
    for (name, argument) in &field.arguments {
        if let Some(value) = bindings.value(argument) {
            arguments.push((nowhere(name.clone()), nowhere(value.clone().into_value())));
        }
    }
    let selection_set = match &field.selections[..] {
        [only] => fields(only, bindings),
        several => set(several.iter().map(|selection| fragment(selection, bindings))),
    };
    let node = ast::Field {
        alias: Some(nowhere(field.key.clone())),
        name: nowhere(field.name.clone()),
        arguments,
        directives: Vec::new(),
        selection_set,
    };
    ast::Selection::Field(Positioned::new(node, field.position))
}

fn fragment(selection: &Selection, bindings: &Bindings) -> ast::Selection {
    ast::Selection::InlineFragment(nowhere(ast::InlineFragment {
        type_condition: Some(nowhere(ast::TypeCondition { on: nowhere(selection.on.clone()) })),
        directives: Vec::new(),
        selection_set: fields(selection, bindings),
    }))
}

fn fields(selection: &Selection, bindings: &Bindings) -> Positioned<ast::SelectionSet> {
    set(selection.fields.iter().map(|child| field(child, bindings)))
}

fn set(items: impl Iterator<Item = ast::Selection>) -> Positioned<ast::SelectionSet> {
    nowhere(ast::SelectionSet { items: items.map(nowhere).collect() })
}

/// Only a field's position is ever reported.
fn nowhere<T>(node: T) -> Positioned<T> {
    Positioned::new(node, Pos::default())
}
