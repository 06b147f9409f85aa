//! A bot for UNO and UNO Hearts. It gives each legal action a score and takes the best.

mod hearts;
mod uno;

use std::process::ExitCode;

use cardref::v1::{MatchStart, Turn, turn::Game};
use cardref::{Bot, Choice};

// A turn is dozens of small allocations, which this makes more quickly than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// One seat in one match.
struct Player {
    memory: uno::Memory,
}

impl Bot for Player {
    const VERSION: &str = "1";
    // The house rules of UNO that it understands.
    const FEATURES: &[&str] = &["stacking", "seven_zero", "jump_in"];

    // `start` also has the options, and the seed that any randomness should come from.
    fn new(start: &MatchStart) -> Self {
        Self {
            memory: uno::Memory::new(start.players.len()),
        }
    }

    fn choose(&mut self, turn: &Turn) -> Choice {
        match turn.game.as_ref().ok_or("no game")? {
            Game::Uno(turn) => {
                let view = turn.view.as_ref().ok_or("no view")?;
                self.memory.observe(&turn.events);
                best(&turn.legal, |action| uno::score(action, view, &self.memory))
            }
            Game::UnoHearts(turn) => {
                let view = turn.view.as_ref().ok_or("no view")?;
                best(&turn.legal, |action| hearts::score(action, view))
            }
            _ => Err("this bot does not play that game".into()),
        }
    }
}

/// The index of the first action with the highest score.
fn best<A>(legal: &[A], score: impl Fn(&A) -> i32) -> Choice {
    let index = (0..legal.len()).min_by_key(|&index| -score(&legal[index]));
    Ok(index.ok_or("no legal action")?)
}

fn main() -> ExitCode {
    cardref::run::<Player>()
}
