use std::{io::Write, pin::pin};

use futures_util::TryStreamExt;

use super::{progress, spreadsheet::id_field};
use crate::{
    domain::{Span, UserId},
    service::{Service, Snapshot},
    store::Listed,
};

/// Writes every signed, made-up and frozen day in the span, each user's together and in order.
pub async fn export(
    service: &Service,
    user: Option<UserId>,
    span: Span,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let now = service.now();
    let rows_of = async |users: Vec<Listed>| {
        let mut text = Vec::new();
        for snapshot in service.load_whole(&users, &[], &now).await? {
            write_rows(&snapshot, span, &mut text)?;
        }
        anyhow::Ok((users.len(), text))
    };
    const HEADER: &[u8] = b"user_id,date,status\n";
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

fn write_rows(snapshot: &Snapshot, span: Span, text: &mut Vec<u8>) -> anyhow::Result<()> {
    let id = id_field(&snapshot.user) + ",";
    for view in snapshot.loaded()?.used_months()? {
        for number in (view.covered() & span.days_of(view.month)).numbers() {
            text.extend_from_slice(id.as_bytes());
            text.extend_from_slice(&view.month.day(number).ascii());
            text.extend_from_slice(match (view.made_up.has(number), view.frozen.has(number)) {
                (true, _) => b",MADE_UP\n",
                (_, true) => b",FROZEN\n",
                _ => b",SIGNED\n",
            });
        }
    }
    Ok(())
}
