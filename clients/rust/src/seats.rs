//! The seats of one stream, and every call into the author's code. No failure of that code gets out.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};

use crate::Bot;
use crate::v1::{
    Answer, Backlog, MatchEnd, MatchStart, Turn, UnoEvent, UnoHeartsEvent, backlog, match_end, turn,
};

pub struct Seats<B>(HashMap<(String, u32), Seat<B>>);

struct Seat<B> {
    /// The bot, or why it could not be made.
    bot: Result<B, String>,
    uno_backlog: Vec<UnoEvent>,
    hearts_backlog: Vec<UnoHeartsEvent>,
}

impl<B: Bot> Seats<B> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    pub fn start(&mut self, start: &MatchStart) {
        let seat = Seat {
            bot: guarded(|| B::new(start)),
            uno_backlog: Vec::new(),
            hearts_backlog: Vec::new(),
        };
        self.0.insert((start.match_id.clone(), start.seat), seat);
    }

    pub fn backlog(&mut self, backlog: Backlog) {
        let Some(seat) = self.0.get_mut(&(backlog.match_id, backlog.seat)) else {
            return;
        };
        match backlog.game {
            Some(backlog::Game::Uno(game)) => seat.uno_backlog.extend(game.events),
            Some(backlog::Game::UnoHearts(game)) => seat.hearts_backlog.extend(game.events),
            None => {}
        }
    }

    pub fn answer(&mut self, mut turn: Turn) -> Answer {
        let mut answer = Answer {
            turn_id: turn.id,
            ..Default::default()
        };
        match self.choose(&mut turn) {
            Ok(index) => answer.index = index as u32,
            Err(error) => {
                eprintln!(
                    "cardref: match {}, seat {}: {error}",
                    turn.match_id, turn.seat
                );
                answer.error = error;
            }
        }
        answer
    }

    pub fn end(&mut self, mut end: MatchEnd) {
        let Some(mut seat) = self.0.remove(&(end.match_id.clone(), end.seat)) else {
            return;
        };
        match &mut end.game {
            Some(match_end::Game::Uno(game)) => prepend(&mut seat.uno_backlog, &mut game.events),
            Some(match_end::Game::UnoHearts(game)) => {
                prepend(&mut seat.hearts_backlog, &mut game.events);
            }
            None => {}
        }
        if let Ok(mut bot) = seat.bot {
            // A panic has printed itself, and there is no turn left to fail.
            let _ = guarded(move || bot.end(&end));
        }
    }

    fn choose(&mut self, turn: &mut Turn) -> Result<usize, String> {
        let seat = self.0.get_mut(&(turn.match_id.clone(), turn.seat));
        let seat = seat.ok_or("a turn came before its match's start: tell the organiser")?;
        let legal = match &mut turn.game {
            Some(turn::Game::Uno(game)) => {
                prepend(&mut seat.uno_backlog, &mut game.events);
                game.legal.len()
            }
            Some(turn::Game::UnoHearts(game)) => {
                prepend(&mut seat.hearts_backlog, &mut game.events);
                game.legal.len()
            }
            None => {
                return Err(
                    "the turn is of a game that this client does not know: update it".into(),
                );
            }
        };
        let bot = seat.bot.as_mut().map_err(|error| error.clone())?;
        let index =
            guarded(|| bot.choose(turn))?.map_err(|error| format!("choose failed: {error}"))?;
        if index >= legal {
            return Err(format!(
                "choose returned {index}: return an index under {legal}, the number of legal actions"
            ));
        }
        Ok(index)
    }
}

fn prepend<T>(backlog: &mut Vec<T>, events: &mut Vec<T>) {
    events.splice(..0, backlog.drain(..));
}

fn guarded<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref::<&str>().copied());
        format!("panic: {}", message.unwrap_or("no message"))
    })
}
