//! How many threads a job may start. Under `make -j`, each extra one costs a jobserver token.

use jobserver::{FromEnvError, FromEnvErrorKind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// The stack of every thread that may recurse over its input. Untouched pages cost nothing.
pub const STACK_SIZE: usize = 512 << 20;

struct Budget {
    idle_cores: AtomicUsize,
    jobserver: Option<jobserver::Client>,
}

fn budget() -> &'static Budget {
    static BUDGET: OnceLock<Budget> = OnceLock::new();
    BUDGET.get_or_init(|| {
        let requested = std::env::var("QUARTET_THREADS").ok().and_then(|count| count.parse().ok());
        let jobserver = jobserver();
        let cores = || match jobserver.as_ref().map_err(FromEnvError::kind) {
            Ok(_) | Err(FromEnvErrorKind::NoEnvVar | FromEnvErrorKind::NoJobserver) => {
                rustix::thread::sched_getaffinity(None).map_or(1, |set| set.count() as usize)
            }
            // make is running jobs side by side, but has kept its tokens from this one.
            Err(_) => 1,
        };
        Budget { idle_cores: AtomicUsize::new(requested.unwrap_or_else(cores).max(1) - 1), jobserver: jobserver.ok() }
    })
}

#[allow(unsafe_code)]
fn jobserver() -> Result<jobserver::Client, FromEnvError> {
    // SAFETY: make may name descriptors that it has closed, whose numbers we have since reused for
    // files. The `true` asks for a check that they are pipes before anything is done with them.
    unsafe { jobserver::Client::from_env_ext(true) }.client
}

/// The tokens of all the permits, kept together so that any thread can give them back.
fn tokens() -> MutexGuard<'static, Vec<jobserver::Acquired>> {
    static TOKENS: Mutex<Vec<jobserver::Acquired>> = Mutex::new(Vec::new());
    TOKENS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process while other threads may be running. make gets its tokens back, and the lock keeps it so.
pub fn exit(status: i32) -> ! {
    let mut tokens = tokens();
    tokens.clear();
    std::process::exit(status)
}

/// The right to run one more thread, until it is dropped.
pub struct Permit(());

impl Permit {
    /// Takes an idle core, if there is one now. Never waits.
    pub fn acquire() -> Option<Permit> {
        let (Budget { idle_cores, jobserver }, mut tokens) = (budget(), tokens());
        let token = match jobserver {
            Some(client) => Some(client.try_acquire().ok()??),
            None => None,
        };
        idle_cores.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |idle| idle.checked_sub(1)).ok()?;
        tokens.extend(token);
        Some(Permit(()))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        budget().idle_cores.fetch_add(1, Ordering::Relaxed);
        tokens().pop();
    }
}

/// Applies `work` to every item, on as many idle cores as there are, and keeps the items' order.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let permits: Vec<Permit> = (1..items.len()).map_while(|_| Permit::acquire()).collect();
    if permits.is_empty() {
        return items.into_iter().map(work).collect();
    }
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().expect("no thread panics while it holds the queue").next();
    let drain = || std::iter::from_fn(next).map(|(index, item)| (index, work(item))).collect::<Vec<_>>();
    let mut results = std::thread::scope(|scope| {
        let start = |permit: Permit| {
            let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
            thread.spawn_scoped(scope, || (drain(), crate::heap::bequeath(), drop(permit)).0).ok()
        };
        let helpers: Vec<_> = permits.into_iter().filter_map(start).collect();
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
