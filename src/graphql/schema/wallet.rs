use async_graphql::{Enum, InputObject};

use super::user::User;
use crate::{
    domain,
    graphql::engine::{Id, Input, Step, enum_output, object},
};

pub struct Wallet(pub User);

object!(
    /// What a user holds.
    impl Wallet {
        /// Unique and stable, for client caches.
        fn id(&self, execution: &mut Execution) -> Id {
            self.0.in_default().id_of(execution, "wallet", &[])
        }

        /// Earned by checking in, in any programme. A revocation can take them below zero.
        fn points(&self, execution: &mut Execution) -> Step<i32> {
            execution.ask(self.0.0, |history| history.profile.points)
        }

        /// The default programme's. Each covers one missed day of a live streak, by itself.
        fn freezes(&self, execution: &mut Execution) -> Step<i32> {
            self.0.in_default().freezes_held(execution)
        }

        /// Each pays for one make-up.
        fn make_up_cards(&self, execution: &mut Execution) -> Step<i32> {
            execution.ask(self.0.0, |history| history.profile.make_up_cards)
        }
    }
);

pub struct WalletChange(pub domain::WalletChange);

object!(
    /// What a wallet really gained or, where negative, lost: within its limits, and net of any price.
    impl WalletChange {
        /// The change in points.
        fn points(&self) -> i32 {
            self.0.points
        }

        /// The change in the freezes of its programme.
        fn freezes(&self) -> i32 {
            self.0.freezes
        }

        /// The change in make-up cards.
        fn make_up_cards(&self) -> i32 {
            self.0.make_up_cards
        }
    }
);

/// What to add to a wallet or, where negative, take from it.
#[derive(Clone, InputObject)]
pub struct WalletChangeInput {
    /// The change in points.
    #[graphql(default)]
    points: i32,
    /// The change in freezes.
    #[graphql(default)]
    freezes: i32,
    /// The change in make-up cards.
    #[graphql(default)]
    make_up_cards: i32,
}

impl Input for WalletChangeInput {}

impl From<WalletChangeInput> for domain::WalletChange {
    fn from(WalletChangeInput { points, freezes, make_up_cards }: WalletChangeInput) -> Self {
        Self { points, freezes, make_up_cards }
    }
}

/// How an adjustment ended. A refusal changes nothing.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "domain::AdjustStatus")]
pub enum AdjustWalletStatus {
    /// All of the change was made.
    Adjusted,
    /// An amount would have gone below zero.
    Insufficient,
    /// An amount would have gone above its limit.
    OverLimit,
}

enum_output!(AdjustWalletStatus);

#[derive(Clone)]
pub struct AdjustWalletPayload {
    pub status: AdjustWalletStatus,
    pub replayed: bool,
    pub user: User,
}

object!(
    /// The result of adjustWallet.
    impl AdjustWalletPayload {
        /// How it ended.
        fn status(&self) -> AdjustWalletStatus {
            self.status
        }

        /// True when the idempotency key was seen before, and this is the first call's result.
        fn replayed(&self) -> bool {
            self.replayed
        }

        /// The user, after the write.
        fn user(&self) -> Option<User> {
            Some(self.user)
        }
    }
);
