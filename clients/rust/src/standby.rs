//! A thread that runs the runtime while the bot thinks for long, so that answers, pings and signals get
//! through.
//!
//! Otherwise the bot's own thread does that. Handing each message from one thread to another and back would
//! cost as much as ten turns.

use std::sync::Arc;
use std::thread::{self, Thread};
use std::time::Instant;

use tokio::runtime::Runtime;
use tokio::sync::watch::{self, Receiver, Sender};

use crate::outbox::LINGER;

pub struct Standby {
    thinking_since: Sender<Option<Instant>>,
    thread: Thread,
}

impl Standby {
    pub fn new(runtime: Arc<Runtime>) -> Self {
        let (thinking_since, watched) = watch::channel(None);
        let handle = thread::spawn(move || keep_watch(&runtime, watched));
        Self {
            thinking_since,
            thread: handle.thread().clone(),
        }
    }

    /// Runs what may take long, such as the author's code.
    pub fn during<T>(&self, think: impl FnOnce() -> T) -> T {
        self.thinking_since.send_replace(Some(Instant::now()));
        self.thread.unpark();
        let outcome = think();
        self.thinking_since.send_replace(None);
        outcome
    }
}

fn keep_watch(runtime: &Runtime, mut thinking_since: Receiver<Option<Instant>>) {
    loop {
        let since = *thinking_since.borrow();
        match since.map(|since| LINGER.checked_sub(since.elapsed())) {
            // While batches keep coming it does not stay parked, so none has to wake it.
            None => {
                thread::park();
                thread::sleep(LINGER);
            }
            Some(Some(left)) => thread::sleep(left),
            Some(None) => {
                let over = thinking_since.wait_for(|now| *now != since);
                if runtime.block_on(over).is_err() {
                    return;
                }
            }
        }
    }
}
