//! A progress bar on standard error, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(500);

/// Shows nothing unless standard error is a terminal, and clears itself when dropped.
#[derive(Default)]
pub struct Progress(Option<ProgressBar>);

impl Progress {
    /// A bar for `length` units of work, or a spinner if that is not known.
    pub fn new(length: Option<u64>) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let template =
            if length.is_some() { "{bar:30} {percent}% {elapsed} {msg}" } else { "{spinner} {elapsed} {msg}" };
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(template).expect("the templates are well formed"));
        let late = bar.downgrade();
        thread::spawn(move || {
            thread::sleep(DELAY);
            if let Some(bar) = late.upgrade().filter(|bar| !bar.is_finished()) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
        Self(Some(bar))
    }

    /// Moves the bar to `position`, with `done` of `what` beside it.
    pub fn set(&self, position: u64, done: u64, what: &str) {
        if let Some(bar) = &self.0 {
            bar.set_position(position);
            bar.set_message(format!("{what}: {}", HumanCount(done)));
        }
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn around<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.0 {
            bar.finish_and_clear();
        }
    }
}
