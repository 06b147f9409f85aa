//! Connects a bot to a cardref referee: implement [`Bot`] and call [`run`].
//!
//! The client holds no rules. Each turn lists the legal actions, and the bot picks one.

mod batch;
mod connection;
mod outbox;
mod referee;
mod seats;
mod standby;

use std::process::ExitCode;

/// The protocol's messages, generated from the `.proto` files.
#[allow(clippy::large_enum_variant)]
pub mod v1 {
    tonic::include_proto!("cardref.v1");
}

/// The chosen action's place in the turn's legal actions, from 0, or why there is no choice.
pub type Choice = Result<usize, Box<dyn std::error::Error>>;

/// A player. Each seat in each match gets one, and all are called on the thread that called [`run`].
pub trait Bot {
    /// Each version is rated on its own.
    const VERSION: &str;
    /// The games that it plays.
    const GAMES: &[&str] = &["uno", "uno-hearts"];
    /// The additions to the games that it understands. It gets no seat where another is on.
    const FEATURES: &[&str] = &[];
    /// How many matches it takes at once, at most 1,024.
    const CAPACITY: u32 = 1024;

    /// Takes a seat. `start` has the game's options and a seed for the bot's own randomness.
    fn new(start: &v1::MatchStart) -> Self;

    /// Makes a decision. An error, a panic or an index out of range is a fault, and play goes on.
    fn choose(&mut self, turn: &v1::Turn) -> Choice;

    /// Hears the last events and the result.
    fn end(&mut self, _end: &v1::MatchEnd) {}
}

/// Plays until the referee has nothing more to play, and gives the status for `main` to return.
///
/// It finds the referee in `CARDREF_ADDRESS`, `CARDREF_TOKEN` and `CARDREF_CA`, and connects again
/// when the stream breaks. The first SIGINT or SIGTERM lets the running matches finish, and the
/// second ends the process. It blocks, so do not call it from async code.
pub fn run<B: Bot>() -> ExitCode {
    match connection::play::<B>() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cardref: {error}");
            ExitCode::FAILURE
        }
    }
}
