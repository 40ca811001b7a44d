//! Turns a panic into a message that says what the core was doing.

use super::message::{Message, Result};
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static CURRENT: Cell<&'static str> = const { Cell::new("") };
    static STAGED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Names the work that this thread does from here on.
pub fn begin(name: &'static str) {
    CURRENT.set(name);
    assert!(STAGED.with_borrow(|staged| staged.as_deref() != Some(name)), "staged");
}

/// For tests: the activity of that name panics as it begins.
pub fn stage_panic(name: Option<String>) {
    STAGED.set(name);
}

pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Message::bug(&format!("in {}: {}", CURRENT.get(), cause.unwrap_or("panic"))))
    })
}
