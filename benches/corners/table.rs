//! Prints each row as it comes, and then the widest gaps.

use crate::programs::FORMATS;
use crate::{TIME_LIMIT, Time};

/// Added to both sides of a ratio, so that gaps too small to notice do not lead the list. A process starts in 1 ms.
const SLACK_MS: f64 = 5.0;
const GAPS_SHOWN: usize = 12;

#[derive(Default)]
pub struct Row {
    pub name: String,
    /// These two are at the usual size and at the large one.
    pub sizes: [usize; 2],
    pub times: [Time; 2],
    /// The command line at the large size, in the order of [`FORMATS`].
    pub formats: Vec<Time>,
    pub result: String,
}

/// How many times longer something took than its yardstick.
struct Gap {
    ratio: f64,
    is_cut_short: bool,
    words: String,
}

pub struct Table(Vec<Gap>);

fn milliseconds(time: Time) -> f64 {
    time.unwrap_or(TIME_LIMIT).as_secs_f64() * 1e3
}

fn shown(time: Time) -> String {
    let precision = if milliseconds(time) < 10.0 { 2 } else { 0 };
    time.map_or("cut short".into(), |_| format!("{:.precision$}", milliseconds(time)))
}

impl Table {
    pub fn start() -> Self {
        let formats = FORMATS.map(|format| format!("{format:>8}")).concat();
        println!("{:39}{:^28}{:^32}", "Milliseconds", "library", "command line, large");
        println!("{:28}{:>11}{:>10}{:>10}{:>8}{formats}  result", "", "size", "usual", "large", "growth");
        Self(Vec::new())
    }

    pub fn add(&mut self, Row { name, sizes: [from, to], times: [usual, large], formats, result }: Row) {
        let growth = large.map(|_| format!("{:.0}x", milliseconds(large) / milliseconds(usual))).unwrap_or_default();
        let columns: String = formats.iter().map(|&time| format!("{:>8}", shown(time))).collect();
        let sizes = format!("{from}, {to}");
        println!("{name:28}{sizes:>11}{:>10}{:>10}{growth:>8}{columns:32}  {result}", shown(usual), shown(large));

        let mut note = |time: Time, yardstick: f64, words: &str| {
            let ratio = (milliseconds(time) + SLACK_MS) / (yardstick + SLACK_MS);
            self.0.push(Gap { ratio, is_cut_short: time.is_none(), words: format!("{name}: {words}") });
        };
        note(large, 10.0 * milliseconds(usual), "large against ten times usual");
        if let [line, ref others @ ..] = formats[..] {
            note(line, milliseconds(large), "command line against library");
            for (&time, format) in others.iter().zip(&FORMATS[1..]) {
                note(time, milliseconds(line), &format!("{format} against line"));
            }
        }
    }

    pub fn finish(mut self) {
        self.0.sort_by(|a, b| b.is_cut_short.cmp(&a.is_cut_short).then(b.ratio.total_cmp(&a.ratio)));
        println!("\nThe widest gaps, with {SLACK_MS} ms added to each side:");
        for Gap { ratio, is_cut_short, words } in self.0.iter().take(GAPS_SHOWN) {
            println!("{:>8}  {words}", format!("{}{ratio:.1}x", if *is_cut_short { "> " } else { "" }));
        }
    }
}
