//! The command line. Results go to standard output, and messages to standard error.

mod apply;
mod dump;
mod export;
mod import;
mod log;
mod prune;
mod reindex;
mod report;
mod restore;
mod serve;
mod settings;
mod signals;
mod token;
mod webhook;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand};

use self::settings::Settings;
use crate::{config::COMMENTED_DEFAULTS, graphql};

const EXAMPLES: &str = "\
Examples:
  daybit                                 Serve from ./daybit-data, and print a page to open
  daybit --store redis://localhost:6379  Serve from Redis
  daybit token --user 42                 Print a token for user 42
  daybit config > daybit.toml            Write out every setting, for --config daybit.toml";

/// A daily check-in server: calendars, streaks and rewards over GraphQL
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the API and the pages (the default)
    Serve(serve::Serve),
    /// Print a token
    Token(token::Token),
    /// Print the GraphQL schema
    Schema,
    /// Print the default configuration, with comments
    Config,
    /// Save the programmes of a configuration file in the store
    Apply(apply::Apply),
    /// Read check-ins from a CSV file
    Import(import::Import),
    /// Write check-ins as CSV: user_id,date,status
    Export(export::Export),
    /// Write everything in the store to one file
    Dump(dump::Dump),
    /// Fill an empty store from a dump
    Restore(restore::Restore),
    /// Drop old months
    Prune(prune::Prune),
    /// Work out every count, board and timer afresh, with bits that other programs have set
    Reindex,
    /// Show active users, streaks and retention for a month
    Report(report::Report),
    /// Try a webhook
    #[command(subcommand)]
    Webhook(webhook::Webhook),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let Err(error) = run(Cli::parse()) else {
        return ExitCode::SUCCESS;
    };
    // As with `daybit export | head`, the reader has all that it wants.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    for line in format!("{error:#}").lines() {
        eprintln!("error: {line}");
    }
    ExitCode::FAILURE
}

fn run(Cli { command, serve, settings }: Cli) -> anyhow::Result<()> {
    signals::exit_at_once()?;
    // With one CPU, handing work between threads is all cost.
    let mut runtime = match std::thread::available_parallelism().map_or(1, usize::from) {
        1 => tokio::runtime::Builder::new_current_thread(),
        _ => tokio::runtime::Builder::new_multi_thread(),
    };
    let runtime = runtime.enable_all().build()?;
    let result = runtime.block_on(async {
        match command {
            None => serve.run(settings.load()?).await,
            Some(Command::Serve(command)) => command.or(serve).run(settings.load()?).await,
            Some(Command::Token(command)) => command.run(&settings.checked()?),
            Some(Command::Schema) => print(graphql::sdl(settings.checked()?.graphql.federation)),
            Some(Command::Config) => print(COMMENTED_DEFAULTS),
            Some(Command::Apply(command)) => {
                let config = settings.or_file(&command.file).checked()?;
                command.run(&config).await
            }
            Some(Command::Reindex) => reindex::run(&settings.checked()?).await,
            Some(Command::Import(command)) => command.run(&settings.checked()?).await,
            Some(Command::Export(command)) => command.run(&settings.checked()?).await,
            Some(Command::Dump(command)) => command.run(&settings.checked()?).await,
            Some(Command::Restore(command)) => command.run(settings.checked()?).await,
            Some(Command::Prune(command)) => command.run(&settings.checked()?).await,
            Some(Command::Report(command)) => command.run(&settings.checked()?).await,
            Some(Command::Webhook(command)) => command.run(&settings.checked()?).await,
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "daybit", &mut script);
                print(script)
            }
        }
    });
    // A thread that is still reading standard input must not keep a failed command from ending.
    runtime.shutdown_timeout(std::time::Duration::from_secs(2));
    result
}

fn print(text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    Ok(io::stdout().write_all(text.as_ref())?)
}
