//! The rules as plainly as they can be put: maps of days, a job that runs at every midnight, and
//! brute force. It shares no rule with the server.

mod calendar;
mod days;
mod definition;
mod examples;
mod excuses;
mod midnight;
mod milestones;
mod programme;
mod runs;
mod signing;
mod standing;
mod travel;
mod user;
mod view;

pub use self::{
    days::*,
    definition::{BOARDS, Definition},
    examples::{campaign, daily, goal, weekly},
    midnight::Notice,
    programme::Programme,
    standing::Mark,
    user::{User, amounts},
};
