//! Ctrl-C and other signals. Where a handler cannot be set, the signal still stops the program, only less tidily.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use csp_core::CancelToken;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::error::Status;

static IS_CANCELLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static IS_ABRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Sets the handlers, and returns the token that Ctrl-C cancels.
pub fn watch() -> CancelToken {
    let _ = flag::register_conditional_shutdown(SIGINT, Status::CutShort.code().into(), IS_ABRUPT.clone());
    let _ = flag::register(SIGINT, IS_CANCELLED.clone());
    // Once this is handled, a write past the limit on a file's size fails like any other.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    IS_CANCELLED.clone().into()
}

/// Makes a request to terminate cancel the token too.
pub fn watch_termination() {
    let _ = flag::register(SIGTERM, IS_CANCELLED.clone());
}

/// Runs work that may wait for ever and has nothing to lose, such as reading a pipe. Ctrl-C meanwhile ends the process.
pub fn abruptly<T>(work: impl FnOnce() -> T) -> T {
    IS_ABRUPT.store(true, Ordering::SeqCst);
    let result = work();
    IS_ABRUPT.store(false, Ordering::SeqCst);
    result
}
