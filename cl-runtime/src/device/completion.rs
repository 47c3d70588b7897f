//! Awaiting a command, under any executor.
//!
//! A thread waits for the command and wakes the task. A driver's callback would instead run the executor's
//! code on the driver's thread, inside its locks. There is no such thread until a poll finds the command
//! unfinished.

use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use crate::backend::Event;
use crate::backend::ops::*;
use crate::sync::lock;

#[derive(Default)]
pub(crate) struct Completion {
    /// Whom the waiting thread wakes. The thread empties it when its wait has ended.
    waker: Option<Arc<Mutex<Option<Waker>>>>,
}

impl Completion {
    /// Once this is ready the caller waits for the event, which gives the command's error if it has one. That
    /// wait blocks only if no thread could be started.
    pub fn poll(&mut self, event: &Arc<Event>, context: &Context<'_>) -> Poll<()> {
        if event.is_complete() != Ok(false) {
            return Poll::Ready(());
        }
        if let Some(slot) = &self.waker {
            let mut slot = lock(slot);
            let Some(waker) = &mut *slot else { return Poll::Ready(()) };
            waker.clone_from(context.waker());
            return Poll::Pending;
        }
        let slot = self.waker.insert(Arc::new(Mutex::new(Some(context.waker().clone())))).clone();
        let event = event.clone();
        let wake_when_done = move || {
            _ = event.wait();
            drop(event);
            let waker = lock(&slot).take();
            waker.into_iter().for_each(Waker::wake);
        };
        match std::thread::Builder::new().name("cl-runtime wait".to_owned()).spawn(wake_when_done) {
            Ok(_) => Poll::Pending,
            Err(_) => Poll::Ready(()),
        }
    }
}
