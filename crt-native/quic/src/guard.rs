//! Keeps a panic from ending the JVM. Rust aborts when a panic reaches a C frame, so it is caught before each: by `run`
//! under a call from Java, and by `in_callback` under a call from s2n-tls.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static FIRST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
    static PANIC_IN_NEXT_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Has a panic's message kept for `run`, and not printed.
pub fn install() {
    panic::set_hook(Box::new(|info| {
        let earlier = FIRST_PANIC.take();
        FIRST_PANIC.set(earlier.or_else(|| Some(info.to_string().replace('\n', " "))));
    }));
}

/// Runs `task`, or returns the message of its panic. What it was using must then be leaked: not used, and not dropped.
pub fn run<T>(task: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(task))
        .map_err(|_| format!("an internal error: the QUIC library {}", FIRST_PANIC.take().unwrap_or_default()))
}

/// Runs `task` for a callback from C. None if it panics, or if an earlier callback has and `resume` is still to come.
pub fn in_callback<T>(task: impl FnOnce() -> T) -> Option<T> {
    let task = || {
        assert!(!PANIC_IN_NEXT_CALLBACK.take(), "on purpose");
        task()
    };
    if has_panicked() {
        return None;
    }
    panic::catch_unwind(AssertUnwindSafe(task)).ok()
}

/// Call it when C has returned. It continues a panic that `in_callback` stopped.
pub fn resume() {
    if has_panicked() {
        panic::resume_unwind(Box::new(()));
    }
}

fn has_panicked() -> bool {
    FIRST_PANIC.with_borrow(Option::is_some)
}

/// For tests.
pub fn panic_in_next_callback() {
    PANIC_IN_NEXT_CALLBACK.set(true);
}
