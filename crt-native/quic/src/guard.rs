//! Keeps a panic from ending the JVM. Rust aborts when a panic reaches a C frame, so it is caught before each: by `run`
//! under a call from Java, and by `in_callback` under a call from s2n-tls.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static FIRST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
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

/// This file needs no other, so scripts/lint tests it with `rustc --test`, and links none of the C libraries.
#[cfg(test)]
mod tests {
    use super::*;

    /// Like a callback from s2n-tls. A panic that left it would abort the test.
    extern "C" fn callback(panics: bool) -> bool {
        in_callback(|| assert!(!panics, "in a callback")).is_some()
    }

    #[test]
    fn panic_becomes_an_error_and_the_next_call_works() {
        install();
        let direct = run(|| panic!("on purpose"));
        let mut results = Vec::new();
        let under_c = run(|| {
            results.extend([callback(false), callback(true), callback(false)]);
            resume();
        });
        let next = run(|| {
            resume();
            callback(false)
        });
        drop(panic::take_hook());

        assert!(direct.is_err_and(|text| text.starts_with("an internal error") && text.ends_with("on purpose")));
        assert!(under_c.is_err_and(|text| text.ends_with("in a callback")));
        assert_eq!(results, [true, false, false]);
        assert_eq!(next, Ok(true));
    }
}
