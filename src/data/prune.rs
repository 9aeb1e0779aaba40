use futures_util::TryStreamExt;

use super::progress;
use crate::{domain::Month, service::Service, store::Listed};

/// Returns the first month kept for everyone, and how many user-months were dropped.
pub async fn prune(
    service: &Service,
    keep_months: u16,
    dry_run: bool,
) -> anyhow::Result<(Month, u64)> {
    let now = service.now();
    // Around the 1st, the last month is still the current one for users further west.
    let current = now.rule.earliest_date(now.instant).month();
    let horizon = current.plus(-i32::from(keep_months)).max(Month::FIRST);
    if !dry_run {
        // First, so that nothing is written behind the scan.
        service.raise_horizon(horizon).await?;
    }
    let bar = progress::bar("Pruning", "users", None);
    let prune_group = async |users: Vec<Listed>| {
        bar.inc(users.len() as u64);
        Ok(service.prune(users, horizon, dry_run).await?)
    };
    let dropped = service
        .for_all_users(&prune_group)
        .try_fold(0, async |sum, dropped| Ok(sum + dropped))
        .await?;
    Ok((horizon, dropped))
}
