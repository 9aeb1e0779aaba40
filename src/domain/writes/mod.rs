//! Each way in which a user can change. A function here decides, and stores nothing.

mod change;
mod check_in;
mod draft;
mod import;
mod make_up;
mod pause;
mod preview;
mod revoke;
mod reward;
mod settings;
mod settle;
mod upkeep;
mod zone;

pub use change::{Change, Decision, Extent};
pub use check_in::{CheckIn, CheckInRequest, CheckInStatus, When, check_in};
pub use import::{ImportedMonth, import};
pub use make_up::{MakeUp, MakeUpRequest, MakeUpStatus, can_make_up, make_up};
pub use pause::{PauseStatus, pause, resume};
pub use preview::preview;
pub use revoke::{Payment, Revocation, revoke};
pub use reward::{Reward, next_reward};
pub use settings::{SettingsUpdate, adjust_wallet, update_settings};
pub(super) use settle::{Settled, settled_for_reading};
pub use upkeep::{erase, prune, tick};
pub use zone::set_zone;
