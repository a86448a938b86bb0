//! Helper threads that stay for a whole job.
//!
//! A link is a dozen short parallel steps. Starting threads for each would cost more than some of
//! the steps take, so a crew starts them once, and only when it is told that the job is large.

#![allow(unsafe_code)]

use crate::threads::Permit;
use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// How long an idle helper stays awake. Waking a core takes longer than most pauses between steps.
const PATIENCE: Duration = Duration::from_millis(2);

type Task<'a> = &'a (dyn Fn() + Sync);

/// Until [`hire`](Crew::hire) is called, all work is done by the calling thread.
#[derive(Default)]
pub struct Crew {
    board: Arc<Board>,
    helpers: OnceLock<Vec<Thread>>,
}

/// Where the leading thread posts work.
#[derive(Default)]
struct Board {
    task: Mutex<Option<Task<'static>>>,
    postings: AtomicUsize,
    busy_helpers: AtomicUsize,
    dismissed: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Crew {
    /// Starts a helper on each idle core, up to `most`. Only the first call counts.
    pub fn hire(&self, most: usize) {
        let start = |permit: Permit| {
            let board = Arc::clone(&self.board);
            let helper = thread::Builder::new().spawn(move || (board.serve(), drop(permit)));
            Some(helper.ok()?.thread().clone())
        };
        self.helpers.get_or_init(|| (0..most).map_while(|_| start(Permit::acquire()?)).collect());
    }

    /// Stops the helpers, and waits until each has given its jobserver token back.
    pub fn dismiss(&self) {
        self.board.dismissed.store(true, Ordering::Release);
        self.wake();
        while Arc::strong_count(&self.board) > 1 {
            thread::yield_now();
        }
    }

    fn helpers(&self) -> &[Thread] {
        self.helpers.get().map_or(&[], Vec::as_slice)
    }

    /// Applies `work` to every item, and keeps the items' order.
    pub fn map<T, R: Send>(
        &self,
        items: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let mut results = Vec::with_capacity(items.len());
        let Ok(()) = self.pipeline::<_, _, Infallible>(items, work, |result| {
            results.push(result);
            Ok(())
        });
        results
    }

    /// Applies `produce` to the items on any thread, while this thread gives the results to
    /// `consume` in the items' order. Stops at the first error.
    pub fn pipeline<T, R: Send, E>(
        &self,
        items: impl ExactSizeIterator<Item = T> + Send,
        produce: impl Fn(T) -> R + Sync,
        mut consume: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.helpers().is_empty() || items.len() < 2 {
            return items.map(produce).try_for_each(consume);
        }
        let results: Vec<Mutex<Option<R>>> = (0..items.len()).map(|_| Mutex::new(None)).collect();
        let queue = Mutex::new(items.enumerate());
        let produce_next = || {
            let next = lock(&queue).next();
            next.map(|(index, item)| (index, produce(item)))
                .map(|(index, result)| *lock(&results[index]) = Some(result))
        };
        let await_result = |slot: &Mutex<Option<R>>| loop {
            if let Some(result) = lock(slot).take() {
                return result;
            }
            produce_next().unwrap_or_else(thread::yield_now);
        };
        self.with_help(&|| while produce_next().is_some() {}, || {
            results.iter().map(await_result).try_for_each(&mut consume)
        })
    }

    /// Runs `lead` here, while any helper that is free runs `task`.
    fn with_help<R>(&self, task: Task, lead: impl FnOnce() -> R) -> R {
        struct Posting<'a>(&'a Board);
        impl Drop for Posting<'_> {
            fn drop(&mut self) {
                *lock(&self.0.task) = None;
                while self.0.busy_helpers.load(Ordering::Acquire) > 0 {
                    thread::yield_now();
                }
            }
        }
        let _posting = Posting(&self.board);
        // SAFETY: helpers count themselves busy before they release the lock on the task. Dropping
        // the posting, even in a panic, takes the task down and waits for them, so none uses it
        // after this call.
        *lock(&self.board.task) = Some(unsafe { std::mem::transmute::<Task<'_>, Task<'static>>(task) });
        self.wake();
        lead()
    }

    fn wake(&self) {
        self.board.postings.fetch_add(1, Ordering::Release);
        self.helpers().iter().for_each(Thread::unpark);
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.dismiss();
    }
}

impl Board {
    fn serve(&self) {
        let mut seen = 0;
        while !self.dismissed.load(Ordering::Acquire) {
            seen = self.await_posting(seen);
            let task = lock(&self.task).inspect(|_| _ = self.busy_helpers.fetch_add(1, Ordering::Relaxed));
            if let Some(task) = task {
                // The leader would wait for ever for the result of a task that panicked.
                catch_unwind(AssertUnwindSafe(task)).unwrap_or_else(|_| std::process::abort());
                self.busy_helpers.fetch_sub(1, Ordering::Release);
            }
        }
    }

    fn await_posting(&self, seen: usize) -> usize {
        let idle_since = Instant::now();
        loop {
            match self.postings.load(Ordering::Acquire) {
                postings if postings != seen => return postings,
                _ if idle_since.elapsed() < PATIENCE => thread::yield_now(),
                _ => thread::park(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_an_error_stops_the_consumer() {
        let crew = Crew::default();
        crew.hire(3);
        for size in [0, 1, 1000] {
            assert_eq!(crew.map(0..size, |n| n * 2), (0..size).map(|n| n * 2).collect::<Vec<_>>());
        }
        assert_eq!(crew.pipeline(0..1000, |n| n + 1, |n| if n < 500 { Ok(()) } else { Err(n) }), Err(500));
    }
}
