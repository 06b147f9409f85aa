//! The sending half of one stream. It gathers answers into few messages, and lets none wait long.

use std::mem;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::mpsc::UnboundedSender;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until};

use crate::v1::{Answer, PlayRequest};

/// How long an answer waits for the rest of its batch.
pub const LINGER: Duration = Duration::from_millis(2);
/// These two keep a message under the referee's limit of 1 MiB.
const MAX_ANSWERS: usize = 1024;
const MAX_ERROR_CHARS: usize = 200;

pub struct Outbox {
    requests: UnboundedSender<PlayRequest>,
    runtime: Handle,
    waiting: Mutex<Waiting>,
}

#[derive(Default)]
struct Waiting {
    answers: Vec<Answer>,
    timer: Option<JoinHandle<()>>,
}

impl Outbox {
    pub fn new(requests: UnboundedSender<PlayRequest>, runtime: Handle) -> Arc<Self> {
        Arc::new(Self {
            requests,
            runtime,
            waiting: Mutex::default(),
        })
    }

    pub fn is_closed(&self) -> bool {
        self.requests.is_closed()
    }

    pub fn send(&self, request: PlayRequest) {
        // It fails only when the stream is over, and the reading half learns why.
        let _ = self.requests.send(request);
    }

    pub fn add(self: &Arc<Self>, mut answer: Answer) {
        answer.error = answer.error.chars().take(MAX_ERROR_CHARS).collect();
        let mut waiting = self.waiting.lock().unwrap();
        waiting.answers.push(answer);
        if waiting.answers.len() == MAX_ANSWERS {
            drop(waiting);
            self.flush();
        } else if waiting.timer.is_none() {
            let outbox = Arc::clone(self);
            let deadline = Instant::now() + LINGER;
            waiting.timer = Some(self.runtime.spawn(async move {
                sleep_until(deadline).await;
                outbox.flush();
            }));
        }
    }

    pub fn flush(&self) {
        let mut waiting = self.waiting.lock().unwrap();
        let Waiting { answers, timer } = mem::take(&mut *waiting);
        if let Some(timer) = timer {
            timer.abort();
        }
        if !answers.is_empty() {
            self.send(PlayRequest {
                answers,
                ..Default::default()
            });
        }
    }
}
