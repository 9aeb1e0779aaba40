mod bitmap;
mod day;
mod month;
mod span;
mod spans;
mod weekday;
mod zone;

pub use bitmap::MonthBits;
pub use day::Day;
pub use month::Month;
pub use span::Span;
pub use spans::Spans;
pub use weekday::Weekday;
pub use zone::{DayRule, Instant, Now, Today, Zone};
