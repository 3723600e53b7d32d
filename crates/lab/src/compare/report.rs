//! Results in words: the table for a terminal, and the page.

use std::fmt;

use serde::Serialize;

use super::{Cutoff, Metric, Ranking, Results, Standing};
use crate::{Question, Status, grouped, page};

const BODY: &str = include_str!("../../web/compare.html");
const MODULES: [&str; 4] = [
    include_str!("../../web/plot.js"),
    include_str!("../../web/charts.js"),
    include_str!("../../web/table.js"),
    include_str!("../../web/compare.js"),
];

const HEADINGS: [&str; 10] =
    ["#", "strategy", "solved", "cut", "nodes", "failures", "time", "ratio", "95% interval", "ties with"];
const LEFT_ALIGNED: [usize; 3] = [1, 8, 9];

impl Results {
    pub(super) fn summary(&self) -> String {
        let plural = |count: u64, one, many| format!("{} {}", grouped(count), if count == 1 { one } else { many });
        let task = match self.runs.first().map(|run| run.question) {
            Some(first) if self.runs.iter().any(|run| run.question != first) => "",
            Some(Question::First) => ": find a solution",
            Some(Question::Verdict) => ": solve, and look for a second solution",
            Some(Question::Count) => ": count the solutions",
            Some(Question::Optimum) => ": find and prove the optimum",
            None => "",
        };
        let problems = plural(self.problems.len() as u64, "instance", "instances");
        let contenders = plural(self.contenders.len() as u64, "strategy", "strategies");
        format!("{problems} × {contenders} × {}{task}", plural(self.seeds, "seed", "seeds"))
    }

    /// What a reader must know beside the table, which rests on `ranked` of the runs.
    pub(super) fn notes(&self, standings: &[Standing], metric: Metric, ranked: usize) -> Vec<String> {
        let (mut notes, made) = (Vec::new(), self.runs.len() as u64);
        if self.missing() > 0 {
            let [made, all, ranked] = [made, made + self.missing(), ranked as u64].map(grouped);
            notes.push(format!(
                "Incomplete: {made} of {all} runs made. The table has the {ranked} that all strategies share."
            ));
        }
        if self.resumed > 0 {
            notes.push(format!("Runs taken from the CSV file: {}.", grouped(self.resumed as u64)));
        }
        let Some(best) = standings.first() else { return notes };
        let cost = match metric {
            Metric::Time => "CPU time",
            Metric::Nodes => "nodes",
            Metric::Failures => "failures",
        };
        notes.push(format!("Ranked by runs solved, then by {cost}. The ratio is the geometric mean against the best."));
        for cutoff in [Cutoff::Time, Cutoff::Nodes, Cutoff::Stalled] {
            let cut: Vec<_> = self.runs.iter().filter(|run| run.limit == Some(cutoff)).collect();
            let Some(run) = cut.first() else { continue };
            let limit = match cutoff {
                Cutoff::Time => format!("time limit of {} s", run.time_limit.unwrap_or_default()),
                Cutoff::Nodes => format!("node limit of {}", grouped(run.node_limit.unwrap_or_default())),
                Cutoff::Stalled => "patience of local search".to_owned(),
            };
            let cut = grouped(cut.len() as u64);
            notes.push(format!(
                "Runs cut short by the {limit}: {cut}. Each counts at its cost so far (≥ at least, ~ about)."
            ));
        }
        if standings.len() > 1 && best.ratio.interval.is_none() {
            notes.push(
                "With one instance and one seed, strategies cannot be told apart. Add instances or seeds.".into(),
            );
        } else if standings.iter().any(|standing| !standing.ties.is_empty()) {
            notes.push("A strategy cannot be told apart from those it ties with, at 95% confidence.".into());
        }
        if standings.iter().any(|standing| standing.solved > 0) {
            notes.push("All answers agree.".into());
        }
        notes
    }

    /// One offline page with plots and tables, which opens on `metric`. `command` says how to make the runs again.
    pub fn to_html(&self, metric: Metric, command: &str) -> String {
        let mut sizes = vec![0; self.problems.len()];
        self.runs.iter().for_each(|run| sizes[run.job.problem] = run.size);
        let runs = self.runs.iter().map(|run| {
            let job = run.job;
            RunData(job.problem, job.contender, job.seed.to_string(), run.status, run.seconds, run.nodes, run.failures)
        });
        let rankings = [Metric::Time, Metric::Nodes, Metric::Failures].map(|metric| {
            let ranking = self.ranking(metric);
            RankingData { metric, cells: ranking.cells(), standings: ranking.standings, notes: ranking.notes }
        });
        let data = Data {
            summary: self.summary(),
            command,
            machine: format!("{}; runs at a time: {}", page::machine(), self.threads),
            metric,
            headings: HEADINGS,
            problems: &self.problems,
            sizes,
            contenders: &self.contenders,
            runs: runs.collect(),
            rankings,
        };
        page::assemble("Strategies compared", BODY, &MODULES, &data)
    }
}

/// `web/types.d.ts` describes these to the page.
#[derive(Serialize)]
struct Data<'a> {
    summary: String,
    command: &'a str,
    machine: String,
    metric: Metric,
    headings: [&'static str; 10],
    problems: &'a [String],
    sizes: Vec<u64>,
    contenders: &'a [String],
    runs: Vec<RunData>,
    rankings: [RankingData; 3],
}

#[derive(Serialize)]
struct RunData(usize, usize, String, Status, f64, u64, u64);

#[derive(Serialize)]
struct RankingData {
    metric: Metric,
    standings: Vec<Standing>,
    cells: Vec<[String; 10]>,
    notes: Vec<String>,
}

impl Ranking {
    /// The table's text, under [`HEADINGS`].
    fn cells(&self) -> Vec<[String; 10]> {
        let row = |(rank, standing): (usize, &Standing)| {
            let Standing { name, solved, cut, nodes, failures, seconds, ratio, ties, .. } = standing;
            let at_least = if *cut > 0 { "≥" } else { "" };
            let doubt = match (rank, self.standings[0].cut) {
                (1, _) => "",
                (_, 0) => at_least,
                _ => "~",
            };
            let interval = ratio.interval.filter(|_| rank > 1);
            [
                rank.to_string(),
                name.clone(),
                format!("{}/{}", grouped(*solved as u64), grouped((solved + cut) as u64)),
                grouped(*cut as u64),
                format!("{at_least}{}", grouped(*nodes)),
                format!("{at_least}{}", grouped(*failures)),
                format!("{at_least}{}", duration(*seconds)),
                format!("{doubt}{}", three_digits(ratio.mean)),
                interval
                    .map(|(low, high)| format!("{} to {}", three_digits(low), three_digits(high)))
                    .unwrap_or_default(),
                ranges(ties),
            ]
        };
        (1..).zip(&self.standings).map(row).collect()
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.summary)?;
        let rows = [vec![HEADINGS.map(str::to_owned)], self.cells()].concat();
        let widths: [usize; 10] =
            std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
        for row in rows.iter().filter(|_| rows.len() > 1) {
            let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
                if LEFT_ALIGNED.contains(&column) { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
            });
            writeln!(f, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

fn three_digits(number: f64) -> String {
    match number {
        ..0.005 | 1e6.. => format!("{number:.0e}"),
        ..9.995 => format!("{number:.2}"),
        ..99.95 => format!("{number:.1}"),
        _ => grouped(number.round() as u64),
    }
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{} µs", three_digits(seconds * 1e6)),
        ..1.0 => format!("{} ms", three_digits(seconds * 1e3)),
        _ => format!("{} s", three_digits(seconds)),
    }
}

/// `1, 2, 3, 5` as `1-3, 5`.
fn ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(", ")
}
