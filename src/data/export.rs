use std::{io::Write, pin::pin};

use futures_util::TryStreamExt;

use super::{progress, spreadsheet::id_field};
use crate::{
    domain::{DayStatus, Need, Participant, Span, UserId},
    service::{Service, Snapshot},
    store::Listed,
};

const HEADER: &[u8] = b"user_id,date,status\n";

/// Writes every signed, made-up, frozen and revoked day that a programme has in the span, each
/// user's together and in order.
pub async fn export(
    service: &Service,
    programme: &str,
    user: Option<UserId>,
    span: Span,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let (catalogue, now) = (service.catalogue(), service.now());
    let programme = catalogue.named(programme)?;
    let rows_of = async |users: Vec<Listed>| {
        let (count, mut text) = (users.len(), Vec::new());
        for snapshot in service.load_whole(users, &now).await {
            let user = snapshot.loaded()?.in_programme(programme, &now)?;
            write_rows(&snapshot.user, user, span, &mut text)?;
        }
        anyhow::Ok((count, text))
    };
    if let Some(user) = user {
        service.record.admit(&user)?;
        let (_, text) =
            rows_of(vec![Listed { user, months: Snapshot::possible_months(&now).collect() }])
                .await?;
        return Ok(out.write_all(&[HEADER, &text].concat())?);
    }
    let bar = progress::bar("Exporting", "users", None);
    let mut groups = pin!(service.for_all_users(&rows_of));
    bar.suspend(|| out.write_all(HEADER))?;
    while let Some((users, text)) = groups.try_next().await? {
        bar.suspend(|| out.write_all(&text))?;
        bar.inc(users as u64);
    }
    Ok(())
}

fn write_rows(
    id: &UserId,
    user: Participant<'_>,
    span: Span,
    text: &mut Vec<u8>,
) -> Result<(), Need> {
    let id = id_field(id) + ",";
    for view in user.calendar()?.used_months()? {
        for date in (view.recorded() & span.days_of(view.month)).dates(view.month) {
            text.extend_from_slice(id.as_bytes());
            text.extend_from_slice(&date.ascii());
            text.extend_from_slice(match view.status(date, user.today()) {
                DayStatus::MadeUp => b",MADE_UP\n",
                DayStatus::Frozen => b",FROZEN\n",
                DayStatus::Revoked => b",REVOKED\n",
                _ => b",SIGNED\n",
            });
        }
    }
    Ok(())
}
