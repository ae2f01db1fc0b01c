//! Progress on standard error: a bar on a terminal, and otherwise a line now and then.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use neatwork::evolve::Record;

use crate::commands::remark;
use neatwork::figures::{counted, fitness as figure};

pub struct Progress {
    bar: ProgressBar,
    next: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:20} {elapsed:>3} {wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, next: Instant::now() }
    }

    /// Shows the share that is done, if it is time to.
    pub fn show(&mut self, share: f64, message: impl FnOnce() -> String) {
        let now = Instant::now();
        if now < self.next {
            return;
        }
        if self.bar.is_hidden() {
            remark(message());
            self.next = now + Duration::from_secs(5);
        } else {
            self.bar.set_message(message());
            self.bar.set_position((share * 1000.0) as u64);
            self.next = now + Duration::from_millis(50);
        }
    }

    pub fn show_generation(&mut self, record: &Record, share: f64) {
        self.show(share, || {
            let (evaluations, best) =
                (counted(record.evaluations, "evaluation"), figure(record.best));
            format!(
                "generation {}, {evaluations}, best {best}, {} species",
                record.generation,
                record.species.len()
            )
        });
    }
}
