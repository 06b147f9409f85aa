//! The life of the process: one stream after another, until the referee or a signal ends it.
//!
//! The bot thinks on the caller's thread, which also moves the bytes between two batches.

use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, process, thread};

use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc;
use tonic::{Code, Status};

use crate::Bot;
use crate::batch::Batch;
use crate::outbox::Outbox;
use crate::referee::Referee;
use crate::seats::Seats;
use crate::standby::Standby;
use crate::v1::update::Kind;
use crate::v1::{Hello, PlayRequest};

const FIRST_DELAY: Duration = Duration::from_millis(100);
const LAST_DELAY: Duration = Duration::from_secs(5);
const FATAL: [Code; 4] = [
    Code::Unauthenticated,
    Code::InvalidArgument,
    Code::ResourceExhausted,
    Code::Aborted,
];

/// What a signal needs to know.
#[derive(Default)]
struct Presence {
    leaving: bool,
    /// Set while the referee has accepted a stream.
    outbox: Option<Arc<Outbox>>,
}

struct Connection {
    runtime: Arc<Runtime>,
    standby: Standby,
    referee: Referee,
    process_id: String,
    presence: Arc<Mutex<Presence>>,
}

pub fn play<B: Bot>() -> Result<(), Box<dyn std::error::Error>> {
    let runtime = Arc::new(Builder::new_current_thread().enable_all().build()?);
    let connection = Connection {
        standby: Standby::new(Arc::clone(&runtime)),
        runtime,
        referee: Referee::from_environment()?,
        process_id: format!("{:032x}", fastrand::u128(..)),
        presence: Arc::default(),
    };
    connection.watch_signals()?;

    let mut delay = FIRST_DELAY;
    let mut reported = None;
    while let Err(status) = connection.stream::<B>() {
        if FATAL.contains(&status.code()) {
            return Err(status.message().into());
        }
        if connection.presence.lock().unwrap().outbox.take().is_some() {
            (delay, reported) = (FIRST_DELAY, None);
        }
        if reported.as_deref() != Some(status.message()) {
            let address = &connection.referee.address;
            eprintln!(
                "cardref: no stream to {address} ({}): trying again",
                status.message()
            );
            reported = Some(status.message().to_owned());
        }
        let pause = delay.mul_f64(0.8 + 0.4 * fastrand::f64());
        connection.standby.during(|| thread::sleep(pause));
        delay = LAST_DELAY.min(delay * 2);
    }
    Ok(())
}

impl Connection {
    /// Plays one stream to its end. Its seats and unsent answers end with it.
    fn stream<B: Bot>(&self) -> Result<(), Status> {
        let (sender, requests) = mpsc::unbounded_channel();
        let outbox = Outbox::new(sender, self.runtime.handle().clone());
        let leaving = self.presence.lock().unwrap().leaving;
        let hello = Hello {
            version: B::VERSION.to_owned(),
            games: B::GAMES.iter().map(|&game| game.to_owned()).collect(),
            features: B::FEATURES.iter().map(|&name| name.to_owned()).collect(),
            capacity: Some(if leaving { 0 } else { B::CAPACITY }),
            parallel: false,
            process_id: self.process_id.clone(),
        };
        outbox.send(PlayRequest {
            hello: Some(hello),
            ..Default::default()
        });

        let mut responses = self.runtime.block_on(self.referee.open(requests))?;
        let mut seats = Seats::<B>::new();
        while let Some(batch) = self.runtime.block_on(responses.message())? {
            self.standby
                .during(|| self.take(&batch, &mut seats, &outbox))?;
        }
        Ok(())
    }

    fn take<B: Bot>(
        &self,
        batch: &Batch,
        seats: &mut Seats<B>,
        outbox: &Arc<Outbox>,
    ) -> Result<(), Status> {
        for update in batch.updates() {
            let Some(kind) = update?.kind else { continue };
            match kind {
                Kind::Welcome(_) => self.presence.lock().unwrap().outbox = Some(outbox.clone()),
                Kind::Start(start) => seats.start(&start),
                Kind::Backlog(backlog) => seats.backlog(backlog),
                // The turn comes again on the next stream.
                Kind::Turn(_) if outbox.is_closed() => {}
                Kind::Turn(turn) => outbox.add(seats.answer(turn)),
                Kind::End(end) => seats.end(end),
                Kind::Notice(notice) => eprintln!("cardref: {}", notice.message),
            }
        }
        outbox.flush();
        Ok(())
    }

    fn watch_signals(&self) -> io::Result<()> {
        let _context = self.runtime.enter();
        #[cfg(unix)]
        let (mut interrupt, mut terminate) = {
            use tokio::signal::unix::{SignalKind, signal};
            (
                signal(SignalKind::interrupt())?,
                signal(SignalKind::terminate())?,
            )
        };
        #[cfg(windows)]
        let (mut interrupt, mut terminate) = {
            use tokio::signal::windows::{ctrl_break, ctrl_c};
            (ctrl_c()?, ctrl_break()?)
        };
        let presence = Arc::clone(&self.presence);
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    _ = interrupt.recv() => {}
                    _ = terminate.recv() => {}
                }
                presence.lock().unwrap().leave();
            }
        });
        Ok(())
    }
}

impl Presence {
    fn leave(&mut self) {
        if self.leaving {
            process::exit(1);
        }
        let Some(outbox) = &self.outbox else {
            process::exit(0)
        };
        self.leaving = true;
        eprintln!("cardref: leaving after the running matches; interrupt again to stop now");
        outbox.send(PlayRequest {
            capacity: Some(0),
            ..Default::default()
        });
    }
}
