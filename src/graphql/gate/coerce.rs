//! Input coercion, for literals and variables alike. It also checks the schema's own scalars, so
//! that no field meets a bad one.

use apollo_compiler::{
    ast,
    schema::{ExtendedType, InputObjectType},
};
use async_graphql::{Name, Number, Value};
use indexmap::IndexMap;

use super::Rules;
use crate::{
    domain::quoted,
    service::{Code, Error},
};

type Coerced<T> = Result<T, String>;

pub fn refusal(kind: &str, name: &str, cause: &str) -> Error {
    Code::BadUserInput.because(format!("{kind}{name}: {cause}"))
}

/// Checks a value against a type, and leaves it in the type's own form.
pub fn value(value: &mut Value, ty: &ast::Type, rules: &Rules) -> Coerced<()> {
    if matches!(value, Value::Null) {
        return if ty.is_non_null() { Err(format!("{ty} cannot be null")) } else { Ok(()) };
    }
    if ty.is_list() {
        if !matches!(value, Value::List(_)) {
            *value = Value::List(vec![std::mem::take(value)]);
        }
        let Value::List(items) = value else { unreachable!("it has just been made a list") };
        return items.iter_mut().try_for_each(|item| self::value(item, ty.item_type(), rules));
    }
    match (ty.inner_named_type().as_str(), &mut *value) {
        ("ID" | "String", Value::String(_)) | ("Boolean", Value::Boolean(_)) => {}
        ("ID", Value::Number(number)) if !number.is_f64() => {
            *value = Value::String(number.to_string())
        }
        ("Int", Value::Number(number)) => {
            let whole = number.as_f64().filter(|&float| f64::from(float as i32) == float);
            *value = Value::from(
                whole.ok_or_else(|| format!("{number} is not a whole number of 32 bits"))? as i32,
            );
        }
        (name, _) => return defined(value, name, rules),
    }
    Ok(())
}

/// A value of a type that the schema defines.
fn defined(value: &mut Value, ty: &str, rules: &Rules) -> Coerced<()> {
    if let Some(check) = rules.scalar(ty) {
        return check(value).map_err(|invalid| invalid.0);
    }
    match (rules.schema.types.get(ty), &mut *value) {
        (Some(ExtendedType::InputObject(input)), Value::Object(fields)) => {
            object(fields, input, rules)
        }
        // Validation has checked a literal.
        (Some(ExtendedType::Enum(_)), Value::Enum(_)) => Ok(()),
        (Some(ExtendedType::Enum(known)), Value::String(name)) => {
            if !known.values.contains_key(name.as_str()) {
                let names: Vec<&str> = known.values.keys().map(|name| name.as_str()).collect();
                return Err(format!("{} is not one of {}", quoted(name), names.join(", ")));
            }
            *value = Value::Enum(Name::new(name));
            Ok(())
        }
        (_, other) => Err(format!("{} is not a valid {ty}", quoted(&other.to_string()))),
    }
}

/// A field that is left out and has no default stays left out.
fn object(fields: &mut IndexMap<Name, Value>, ty: &InputObjectType, rules: &Rules) -> Coerced<()> {
    if let Some(unknown) = fields.keys().find(|key| !ty.fields.contains_key(key.as_str())) {
        return Err(format!("{} has no field {}", ty.name, quoted(unknown)));
    }
    for (key, definition) in &ty.fields {
        if let (None, Some(default)) = (fields.get(key.as_str()), &definition.default_value) {
            fields.insert(Name::new(key), convert(default, &|_| None).unwrap_or_default());
        }
        let mut left_out = Value::Null;
        let field = fields.get_mut(key.as_str()).unwrap_or(&mut left_out);
        value(field, &definition.ty, rules).map_err(|cause| format!("field {key}: {cause}"))?;
    }
    Ok(())
}

/// `variable` gives the value of each variable that was provided.
pub fn literal(
    literal: &ast::Value,
    ty: &ast::Type,
    rules: &Rules,
    variable: &dyn Fn(&str) -> Option<Value>,
) -> Coerced<Value> {
    let mut converted = convert(literal, variable).unwrap_or_default();
    value(&mut converted, ty, rules).map(|()| converted)
}

/// Nothing, for a variable that was not provided: an object then leaves the field out.
fn convert(literal: &ast::Value, variable: &dyn Fn(&str) -> Option<Value>) -> Option<Value> {
    // Only an ID can be too long for a number, and it is text in any case.
    let number = |text: &str| text.parse::<Number>().ok().filter(|number| !number.is_f64());
    Some(match literal {
        ast::Value::Variable(name) => variable(name)?,
        ast::Value::Null => Value::Null,
        ast::Value::Boolean(boolean) => Value::Boolean(*boolean),
        ast::Value::Enum(name) => Value::Enum(Name::new(name)),
        ast::Value::String(text) => Value::String(text.clone()),
        ast::Value::Int(int) => {
            number(int.as_str()).map_or_else(|| int.as_str().into(), Value::Number)
        }
        ast::Value::Float(float) => {
            float.as_str().parse().map_or_else(|_| float.as_str().into(), Value::Number)
        }
        ast::Value::List(items) => Value::List(
            items.iter().map(|item| convert(item, variable).unwrap_or_default()).collect(),
        ),
        ast::Value::Object(fields) => Value::Object(
            fields
                .iter()
                .filter_map(|(key, field)| Some((Name::new(key), convert(field, variable)?)))
                .collect(),
        ),
    })
}

pub fn variables_in<'a>(literal: &'a ast::Value, found: &mut Vec<&'a apollo_compiler::Name>) {
    match literal {
        ast::Value::Variable(name) => found.push(name),
        ast::Value::List(items) => items.iter().for_each(|item| variables_in(item, found)),
        ast::Value::Object(fields) => {
            fields.iter().for_each(|(_, field)| variables_in(field, found))
        }
        _ => {}
    }
}

pub struct Measure {
    pub bytes: usize,
    pub depth: usize,
}

/// The parsers have already bounded the depth to what the stack can take.
pub fn measure(value: &Value) -> Measure {
    let leaf = |text_bytes: usize| Measure { bytes: size_of::<Value>() + text_bytes, depth: 0 };
    let holding = |sum: Measure, item: Measure| Measure {
        bytes: sum.bytes + item.bytes,
        depth: sum.depth.max(item.depth + 1),
    };
    match value {
        Value::String(text) => leaf(text.len()),
        Value::List(items) => items.iter().map(measure).fold(leaf(0), holding),
        Value::Object(fields) => fields
            .values()
            .map(measure)
            .fold(leaf(fields.keys().map(|key| key.len()).sum()), holding),
        _ => leaf(0),
    }
}
