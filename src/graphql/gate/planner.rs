//! Turns a valid operation, whose expansion has been bounded, into a [`Plan`].

use std::sync::OnceLock;

use apollo_compiler::{
    ExecutableDocument, Node, ast,
    collections::IndexMap,
    executable::{self, DirectiveList, Selection, SelectionSet},
    validation::Valid,
};
use async_graphql::{Name, Pos, Value};

use super::{
    GraphqlLimits, Rules,
    coerce::{self, variables_in},
    plan::{self, Argument, Composite, Field, Plan, Switch, Variable},
};
use crate::{
    domain::quoted,
    service::{Code, Result},
};

/// Also returns the switches, whose settings are built into the plan.
pub fn plan(
    document: &Valid<ExecutableDocument>,
    source: &str,
    name: Option<&str>,
    rules: &Rules,
    limits: &GraphqlLimits,
    setting: &dyn Fn(&Switch) -> bool,
) -> Result<(Plan, Vec<Switch>)> {
    let operation = document.operations.get(name).map_err(|_| {
        Code::ValidationFailed.because(match name {
            None => "the document has several operations, so the request needs an operationName"
                .to_owned(),
            Some(name) => format!("the document has no operation named {}", quoted(name)),
        })
    })?;
    let variable = |definition: &Node<ast::VariableDefinition>| {
        let default = definition
            .default_value
            .as_ref()
            .map(|literal| coerce::literal(literal, &definition.ty, rules, &|_| None));
        let default = default
            .transpose()
            .map_err(|cause| coerce::refusal("the default of $", &definition.name, &cause))?;
        Ok(Variable {
            name: Name::new(&definition.name),
            ty: (*definition.ty).clone(),
            default,
            uses: 0,
            must_not_be_null: false,
        })
    };
    let variables: Vec<Variable> =
        operation.variables.iter().map(variable).collect::<Result<_>>()?;
    let switches = switches(&variables);
    let mut planner = Planner {
        document,
        rules,
        limits,
        line_starts: std::iter::once(0)
            .chain(source.match_indices('\n').map(|(offset, _)| offset + 1))
            .collect(),
        switched_on: switches
            .iter()
            .filter(|switch| setting(switch))
            .map(|switch| switch.variable.clone())
            .collect(),
        has_conditions: false,
        argument_bytes: 0,
        plan: Plan {
            is_mutation: operation.is_mutation(),
            introspects: false,
            fields: Vec::new(),
            variables,
            composites: Vec::new(),
            bytes: 0,
        },
    };
    let fields = planner.fields(operation.object_type(), &[&operation.selection_set])?;
    if operation.is_mutation() && fields.len() > limits.mutation_fields {
        return Err(Code::LimitExceeded.because(format!(
            "the request has more than {} mutation fields",
            limits.mutation_fields
        )));
    }
    let Planner { plan, argument_bytes, has_conditions, .. } = planner;
    let bytes = plan.bytes + argument_bytes + size_of_val(&plan.variables[..]);
    let introspects = fields.iter().any(Field::is_introspection);
    Ok((
        Plan { fields, bytes, introspects, ..plan },
        if has_conditions { switches } else { Vec::new() },
    ))
}

/// Every Boolean variable counts, since which conditions are reached depends on the settings.
fn switches(variables: &[Variable]) -> Vec<Switch> {
    let booleans = variables.iter().filter(|variable| variable.ty.inner_named_type() == "Boolean");
    let switch = |variable: &Variable| Switch {
        variable: variable.name.clone(),
        default: variable.default == Some(Value::Boolean(true)),
    };
    booleans.map(switch).collect()
}

/// The occurrences of each response key, in the order of their first.
type Groups<'a> = IndexMap<&'a str, Vec<&'a Node<executable::Field>>>;

struct Planner<'a> {
    document: &'a ExecutableDocument,
    rules: &'a Rules,
    limits: &'a GraphqlLimits,
    line_starts: Vec<usize>,
    switched_on: foldhash::HashSet<Name>,
    has_conditions: bool,
    argument_bytes: usize,
    plan: Plan,
}

impl<'a> Planner<'a> {
    /// What these selections ask of an object of one type.
    fn fields(&mut self, object: &str, sets: &[&'a SelectionSet]) -> Result<Vec<Field>> {
        let mut groups = Groups::default();
        for set in sets {
            self.collect(object, set, &mut groups);
        }

        let mut fields = Vec::with_capacity(groups.len());
        for (key, occurrences) in groups {
            let first = occurrences[0];
            let definition = self.rules.schema.type_field(object, &first.name);
            let definition = definition.expect("the document is valid");
            let arguments =
                definition.arguments.iter().map(|argument| self.argument(first, argument));
            let arguments: Vec<_> = arguments.collect::<Result<_>>()?;
            self.argument_bytes += 3 * key.len();
            self.limits.check_argument_bytes(self.argument_bytes)?;
            self.plan.bytes += 2 * size_of::<Field>() + size_of_val(&arguments[..]);
            let child_sets: Vec<_> = occurrences.iter().map(|field| &field.selection_set).collect();
            let mut selections = Vec::new();
            for child in self.rules.possible_types(definition.ty.inner_named_type()) {
                let fields = self.fields(child, &child_sets)?;
                selections.push(plan::Selection { on: Name::new(child), fields });
            }
            fields.push(Field {
                key: Name::new(key),
                name: Name::new(&first.name),
                position: self.position(first),
                opening: format!("{}\"{key}\":", if fields.is_empty() { '{' } else { ',' })
                    .into_bytes()
                    .into(),
                arguments,
                selections,
                place: OnceLock::new(),
                is_list: definition.ty.is_list(),
                size: self.rules.size(object, &first.name),
            });
        }
        Ok(fields)
    }

    fn collect(&mut self, object: &str, set: &'a SelectionSet, groups: &mut Groups<'a>) {
        // A fragment's selections have the type of its condition.
        if !self.rules.is_a(object, &set.ty) {
            return;
        }
        for selection in &set.selections {
            if self.is_left_out(selection.directives()) {
                continue;
            }
            match selection {
                Selection::Field(field) => {
                    groups.entry(field.response_key()).or_default().push(field)
                }
                Selection::InlineFragment(fragment) => {
                    self.collect(object, &fragment.selection_set, groups)
                }
                Selection::FragmentSpread(spread) => {
                    let fragment = &self.document.fragments[&spread.fragment_name];
                    self.collect(object, &fragment.selection_set, groups)
                }
            }
        }
    }

    fn is_left_out(&mut self, directives: &DirectiveList) -> bool {
        let mut condition = |directive: &str| {
            let condition = directives.get(directive)?.specified_argument_by_name("if")?;
            let Some(variable) = condition.as_variable() else {
                return condition.to_bool();
            };
            self.has_conditions = true;
            let slot = self.slot_of(variable)?;
            self.plan.variables[slot].must_not_be_null = true;
            Some(self.switched_on.contains(variable.as_str()))
        };
        (condition("skip") == Some(true)) | (condition("include") == Some(false))
    }

    fn argument(
        &mut self,
        field: &executable::Field,
        definition: &ast::InputValueDefinition,
    ) -> Result<(Name, Argument)> {
        let (name, ty) = (Name::new(&definition.name), &*definition.ty);
        let given = field.specified_argument_by_name(&definition.name);
        let mut used = Vec::new();
        given.inspect(|literal| variables_in(literal, &mut used));
        let slots: Vec<usize> = used.iter().filter_map(|name| self.slot_of(name)).collect();
        slots.iter().for_each(|&slot| self.plan.variables[slot].uses += 1);

        let (slot, constant) = match given {
            Some(literal) if literal.as_variable().is_some() => {
                self.plan.variables[slots[0]].must_not_be_null |= ty.is_non_null();
                (Some(slots[0]), definition.default_value.as_ref())
            }
            Some(literal) if !slots.is_empty() => {
                let slot = self.plan.variables.len() + self.plan.composites.len();
                self.argument_bytes += literal.location().map_or(0, |span| span.node_len())
                    + used.len() * size_of::<Value>();
                self.plan.composites.push(Composite {
                    argument: name.clone(),
                    ty: ty.clone(),
                    literal: literal.clone(),
                });
                (Some(slot), None)
            }
            _ => (None, given.or(definition.default_value.as_ref())),
        };
        let fallback = constant.map(|literal| coerce::literal(literal, ty, self.rules, &|_| None));
        let fallback =
            fallback.transpose().map_err(|cause| coerce::refusal("argument ", &name, &cause))?;
        self.argument_bytes += coerce::measure(fallback.as_ref().unwrap_or(&Value::Null)).bytes;
        Ok((name, Argument { slot, fallback }))
    }

    fn slot_of(&self, variable: &str) -> Option<usize> {
        self.plan.variables.iter().position(|declared| declared.name == variable)
    }

    /// apollo-compiler's own look-up counts along the line, which is quadratic on a long one.
    fn position(&self, field: &Node<executable::Field>) -> Pos {
        let offset = field.location().map_or(0, |span| span.offset());
        let line = self.line_starts.partition_point(|&start| start <= offset);
        Pos { line, column: offset - self.line_starts[line - 1] + 1 }
    }
}
