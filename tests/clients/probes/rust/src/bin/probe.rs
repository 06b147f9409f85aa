//! A bot that does what the match id says. See tests/clients/test_stream.py.

use std::process::ExitCode;

use cardref::v1::{
    MatchEnd, MatchStart, Turn, UnoEvent, UnoHeartsEvent, match_end, turn, uno_event,
    uno_hearts_event,
};
use cardref::{Bot, Choice};

struct Probe {
    next: usize,
}

impl Bot for Probe {
    const VERSION: &str = "probe";

    fn new(start: &MatchStart) -> Self {
        assert!(start.match_id != "no-player", "no luck");
        Self {
            next: start.seed as usize,
        }
    }

    fn choose(&mut self, turn: &Turn) -> Choice {
        match (turn.match_id.as_str(), &turn.game) {
            ("error", _) => return Err(format!("no luck{}", "é".repeat(1_000_000)).into()),
            ("crash", _) => panic!("no luck"),
            ("hang", _) => loop {
                std::hint::spin_loop();
            },
            ("events", Some(turn::Game::Uno(game))) => report(&game.events, &[]),
            ("events", Some(turn::Game::UnoHearts(game))) => report(&[], &game.events),
            _ => {}
        }
        self.next += 1;
        Ok(self.next - 1)
    }

    fn end(&mut self, end: &MatchEnd) {
        assert!(end.match_id != "crash", "no luck");
        match &end.game {
            Some(match_end::Game::Uno(game)) => report(&game.events, &[]),
            Some(match_end::Game::UnoHearts(game)) => report(&[], &game.events),
            _ => report(&[], &[]),
        }
    }
}

fn report(uno: &[UnoEvent], hearts: &[UnoHeartsEvent]) {
    print!("rounds");
    for event in uno {
        if let Some(uno_event::Kind::RoundStarted(started)) = event.kind {
            print!(" {}", started.round);
        }
    }
    for event in hearts {
        if let Some(uno_hearts_event::Kind::RoundStarted(started)) = event.kind {
            print!(" {}", started.round);
        }
    }
    println!();
}

fn main() -> ExitCode {
    cardref::run::<Probe>()
}
