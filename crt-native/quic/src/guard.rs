//! Keeps a panic from ending the JVM.

use std::cell::Cell;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};

extern "C" {
    fn pq_quic_survive(task: extern "C" fn(*mut c_void), context: *mut c_void) -> bool;
}

thread_local! {
    static FIRST_PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

/// Has a panic's message kept for `run`, and not printed.
pub fn install() {
    panic::set_hook(Box::new(|info| {
        let earlier = FIRST_PANIC.take();
        FIRST_PANIC.set(earlier.or_else(|| Some(info.to_string().replace('\n', " "))));
    }));
}

/// Runs `task`, or tells why it did not finish. What it was using must then be leaked: not used, and not dropped.
pub fn run<T>(task: impl FnOnce() -> T) -> Result<T, String> {
    extern "C" fn enter(context: *mut c_void) {
        // SAFETY: `context` is the reference below, which outlives this call.
        let body = unsafe { &mut *context.cast::<&mut dyn FnMut()>() };
        let _ = panic::catch_unwind(AssertUnwindSafe(body));
    }

    let mut task = Some(task);
    let mut result = None;
    let mut body: &mut dyn FnMut() = &mut || result = task.take().map(|task| task());
    // SAFETY: glue.c only calls `enter` with this pointer.
    unsafe { pq_quic_survive(enter, (&raw mut body).cast()) };
    result.ok_or_else(|| {
        let cause = FIRST_PANIC.take();
        let cause = cause.as_deref().unwrap_or("aborted");
        format!("an internal error: the QUIC library {cause}")
    })
}

/// For tests: panics, if asked from under a C frame, which cannot be unwound.
pub fn provoke(under_c: bool) {
    extern "C" fn callback() {
        panic!("on purpose");
    }

    if under_c {
        callback();
    }
    panic!("on purpose");
}
