//! Short work that another core does before it is needed, if it gets to it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

/// A lazy value, computed by whichever thread needs it first.
pub type Prefetch<T> = Arc<LazyLock<T, Box<dyn FnOnce() -> T + Send>>>;

/// The work is not done if its result is dropped first.
pub fn start<T: Send + Sync + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Prefetch<T> {
    let result: Prefetch<T> = Arc::new(LazyLock::new(Box::new(work)));
    let wanted = Arc::downgrade(&result);
    let force = move || wanted.upgrade().map(|result| _ = LazyLock::force(&result));
    // A panic that left rayon's own thread would end the server.
    rayon::spawn(move || _ = catch_unwind(AssertUnwindSafe(force)));
    result
}
