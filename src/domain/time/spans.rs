use super::{Month, MonthBits, Span};

/// A set of dates, as spans that are in order and do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spans(Vec<Span>);

impl Spans {
    pub fn as_slice(&self) -> &[Span] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, span: Span) {
        let first = self.0.partition_point(|other| other.to.next() < span.from);
        let end = self.0.partition_point(|other| other.from <= span.to.next());
        let mut joined = span;
        for other in self.0.drain(first..end.max(first)) {
            joined = Span { from: joined.from.min(other.from), to: joined.to.max(other.to) };
        }
        self.0.insert(first, joined);
    }

    pub fn remove(&mut self, span: Span) {
        let mut left = Vec::new();
        for &Span { from, to } in &self.0 {
            if from < span.from {
                left.push(Span { from, to: to.min(span.from.previous()) });
            }
            if to > span.to {
                left.push(Span { from: from.max(span.to.next()), to });
            }
        }
        self.0 = left;
    }

    pub fn count_within(&self, span: Span) -> i32 {
        self.0.iter().filter_map(|own| own.within(span)).map(Span::length).sum()
    }

    pub fn days_of(&self, month: Month) -> MonthBits {
        self.0.iter().fold(MonthBits::NONE, |days, span| days | span.days_of(month))
    }
}

impl FromIterator<Span> for Spans {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut set = Self::default();
        for span in spans {
            set.add(span);
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::example::span;

    #[test]
    fn spans_that_touch_join_and_a_removal_splits_them() {
        let mut set: Spans =
            [span("06-08", "06-09"), span("06-01", "06-02"), span("06-03", "06-07")]
                .into_iter()
                .collect();
        assert_eq!(set.as_slice(), [span("06-01", "06-09")]);
        set.remove(span("06-04", "06-05"));
        assert_eq!(set.as_slice(), [span("06-01", "06-03"), span("06-06", "06-09")]);
        assert_eq!(set.count_within(span("06-03", "06-06")), 2);
    }
}
