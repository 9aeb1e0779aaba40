use std::{fmt::Write, path::PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use serde_json::Value;

use super::settings;
use crate::{
    config::Config,
    data::counted,
    domain::{Now, Programme, writes},
    service::Origin,
    store::Purpose,
};

const PREVIEW_DAYS: i32 = 31;

#[derive(Args)]
pub struct Apply {
    /// A configuration file. Its other settings count too, unless there is a --config
    pub file: PathBuf,
    /// Show what would change, and what a month of check-ins would pay, and save nothing
    #[arg(long)]
    dry_run: bool,
}

impl Apply {
    pub async fn run(self, config: &Config) -> anyhow::Result<()> {
        let file = Config::read(&self.file)?;
        let faults = file.faults();
        ensure!(faults.is_empty(), "{}", faults.join("\n"));
        let proposals = file.proposals();
        ensure!(!proposals.is_empty(), "{} has no programme in it", self.file.display());

        let (service, mut opened) = settings::open(config, Purpose::Fill).await?;
        let (before, now) = (service.catalogue(), service.now());
        let mut after = (*before).clone();
        after.propose(&proposals, Origin::Apply, &now).context("nothing was saved")?;
        if !self.dry_run {
            settings::start_writing(&service, &mut opened).await?;
            service.propose(&proposals, Origin::Apply).await?;
            after = (*service.catalogue()).clone();
        }

        let mut text = String::new();
        for (key, _) in &proposals {
            let (old, new) = (before.find(key), after.named(key)?);
            if old.is_some_and(|old| old.version == new.version) {
                writeln!(text, "{key}: unchanged, at version {}.", new.version)?;
            } else {
                let verb = if self.dry_run { "would be saved" } else { "saved" };
                writeln!(text, "{key}: {verb} as version {}.", new.version)?;
                let unsaved = Programme::unsaved(new.id, key, new.horizon);
                let old = old.unwrap_or(&unsaved).definition.to_json();
                write_changes(&mut text, "", &old, &new.definition.to_json())?;
            }
            if self.dry_run {
                write_preview(&mut text, new, &now)?;
            }
        }
        super::print(text)
    }
}

/// A line for each setting that differs.
fn write_changes(text: &mut String, setting: &str, old: &Value, new: &Value) -> std::fmt::Result {
    let (Value::Object(old_table), Value::Object(new_table)) = (old, new) else {
        let shown =
            |value: &Value| if value.is_null() { "left out".to_owned() } else { value.to_string() };
        return if old == new {
            Ok(())
        } else {
            writeln!(text, "  {setting}: {} -> {}", shown(old), shown(new))
        };
    };
    let dropped = old_table.keys().filter(|&key| !new_table.contains_key(key));
    for key in new_table.keys().chain(dropped) {
        let path = if setting.is_empty() { key.clone() } else { format!("{setting}.{key}") };
        write_changes(text, &path, &old[key], &new[key])?;
    }
    Ok(())
}

fn write_preview(text: &mut String, programme: &Programme, now: &Now) -> anyhow::Result<()> {
    let days = writes::preview(programme, PREVIEW_DAYS, now)?;
    let Some((first, _)) = days.first().filter(|_| !programme.definition.archived) else {
        return Ok(writeln!(text, "  It has no open day left to pay for.")?);
    };
    let total: u64 = days.iter().map(|(_, reward)| reward.points() as u64).sum();
    let (length, total) = (counted(days.len() as u64, "day"), counted(total, "point"));
    writeln!(text, "  Checking in daily for {length} from {first} would pay {total}:")?;
    for week in days.chunks(7) {
        let paid = week.iter().map(|(_, reward)| {
            let keys =
                reward.milestones.iter().map(|reached| format!(" +{}", reached.key.escape_debug()));
            format!("{}{}", reward.points(), keys.collect::<String>())
        });
        writeln!(text, "    {}  {}", week[0].0, paid.collect::<Vec<_>>().join(", "))?;
    }
    Ok(())
}
