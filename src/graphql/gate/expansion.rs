//! Bounds a document as it would be with its fragments written out. It comes before validation,
//! which walks every fragment again for each operation that uses it.

use apollo_compiler::{
    Name,
    ast::{Definition, Document, Selection},
};
use foldhash::HashMap;

use super::{GraphqlLimits, Work};
use crate::service::{Code, Result};

/// Arguments and directives of this many bytes are as much work as one more selection.
const BYTES_PER_SELECTION: usize = 32;

pub fn check(document: &Document, limits: &GraphqlLimits, work: &mut Work) -> Result<()> {
    let fragments = document.definitions.iter().filter_map(Definition::as_fragment_definition);
    let fragments =
        fragments.map(|fragment| (&fragment.name, &fragment.selection_set[..])).collect();
    let mut walk = Walk { fragments, entered: Vec::new(), selections: 0, limits };
    let mut operations =
        document.definitions.iter().filter_map(Definition::as_operation_definition);
    let checked = operations.try_for_each(|operation| walk.through(&operation.selection_set, 1));
    work.add(walk.selections, Work::DOCUMENT_PART);
    checked
}

struct Walk<'a> {
    fragments: HashMap<&'a Name, &'a [Selection]>,
    /// The fragments that the walk is within.
    entered: Vec<&'a Name>,
    selections: usize,
    limits: &'a GraphqlLimits,
}

impl<'a> Walk<'a> {
    fn through(&mut self, selections: &'a [Selection], depth: usize) -> Result<()> {
        let most = self.limits.document_tokens;
        for selection in selections {
            self.selections += 1 + own_bytes(selection) / BYTES_PER_SELECTION;
            if self.selections > most {
                return Err(Code::LimitExceeded.because(format!(
                    "with its fragments expanded, the document has more than {most} selections"
                )));
            }
            if depth.max(self.entered.len()) > self.limits.nesting {
                return Err(self.limits.too_deep());
            }
            match selection {
                Selection::Field(field) => self.through(&field.selection_set, depth + 1)?,
                Selection::InlineFragment(inline) => self.through(&inline.selection_set, depth)?,
                Selection::FragmentSpread(spread) => self.enter(&spread.fragment_name, depth)?,
            }
        }
        Ok(())
    }

    /// An unknown fragment or a cycle is left for validation to name.
    fn enter(&mut self, name: &'a Name, depth: usize) -> Result<()> {
        if let Some(&selections) =
            self.fragments.get(name).filter(|_| !self.entered.contains(&name))
        {
            self.entered.push(name);
            self.through(selections, depth)?;
            self.entered.pop();
        }
        Ok(())
    }
}

fn own_bytes(selection: &Selection) -> usize {
    let (arguments, directives) = match selection {
        Selection::Field(field) => (&field.arguments[..], &field.directives),
        Selection::InlineFragment(inline) => (&[][..], &inline.directives),
        Selection::FragmentSpread(spread) => (&[][..], &spread.directives),
    };
    let spans = arguments.iter().map(|argument| argument.location());
    let spans = spans.chain(directives.iter().map(|directive| directive.location()));
    spans.flatten().map(|span| span.node_len()).sum()
}
