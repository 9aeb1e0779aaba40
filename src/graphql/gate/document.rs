//! Parsing and validation, by apollo-compiler, which follows the specification and has limits.

use apollo_compiler::{
    ExecutableDocument, Schema,
    parser::Parser,
    validation::{DiagnosticList, Valid},
};
use async_graphql::Pos;

use super::{GraphqlLimits, Refusal, Work, expansion};
use crate::{graphql::errors::Reported, service::Code};

const MAX_ERRORS: usize = 10;
const MAX_MESSAGE_BYTES: usize = 400;

pub fn validated(
    query: &str,
    schema: &Valid<Schema>,
    limits: &GraphqlLimits,
    work: &mut Work,
) -> Result<Valid<ExecutableDocument>, Refusal> {
    let (nesting, tokens) = (limits.nesting, limits.document_tokens);
    let mut parser = Parser::new().recursion_limit(nesting).token_limit(tokens);
    let parsed = parser.parse_ast(query, "query.graphql");
    work.add(parser.tokens_reached(), Work::DOCUMENT_PART);
    if parser.recursion_reached() > nesting {
        return Err(limits.too_deep().into());
    }
    if parser.tokens_reached() > tokens {
        return Err(Code::LimitExceeded
            .because(format!("the document has more than {tokens} tokens"))
            .into());
    }
    let parsed = parsed.map_err(|invalid| refusal(Code::ParseFailed, &invalid.errors))?;
    expansion::check(&parsed, limits, work)?;
    parsed
        .to_executable_validate(schema)
        .map_err(|invalid| refusal(Code::ValidationFailed, &invalid.errors))
}

fn refusal(code: Code, diagnostics: &DiagnosticList) -> Refusal {
    let errors = diagnostics.iter().take(MAX_ERRORS).map(|diagnostic| {
        let mut error = diagnostic.to_json();
        error.message.truncate(error.message.floor_char_boundary(MAX_MESSAGE_BYTES));
        let places =
            error.locations.iter().map(|place| Pos { line: place.line, column: place.column });
        Reported { locations: places.collect(), ..code.because(error.message).into() }
    });
    Refusal::Invalid(errors.collect())
}
