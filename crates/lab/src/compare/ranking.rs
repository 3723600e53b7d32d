//! Ranks strategies, and says how sure that is.
//!
//! Costs of searches spread over orders of magnitude, so strategies are compared by the logarithms of their costs on
//! the same problem and seed. Seeds of one problem are not independent evidence about other problems, so they are
//! averaged first, and Student's interval is taken over problems. With one problem it is taken over seeds.

use serde::Serialize;

use super::{Results, Run};

/// Below the resolution of any clock; it only keeps the logarithm finite.
const SHORTEST_SECONDS: f64 = 1e-7;

/// What a search costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// CPU time.
    Time,
    /// Nodes, plus one so that none has a logarithm.
    Nodes,
    /// Failures, plus one.
    Failures,
}

impl Metric {
    fn log_cost(self, run: &Run) -> f64 {
        match self {
            Self::Time => run.seconds.max(SHORTEST_SECONDS).ln(),
            Self::Nodes => (run.nodes as f64).ln_1p(),
            Self::Failures => (run.failures as f64).ln_1p(),
        }
    }
}

/// The geometric mean of one strategy's cost over another's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ratio {
    /// The estimate. A run that was cut short counts at what it had cost by then, and two such as equal.
    pub mean: f64,
    /// Its 95% confidence interval, which takes two problems or two seeds.
    pub interval: Option<(f64, f64)>,
}

impl Ratio {
    fn tells_apart(&self) -> bool {
        self.interval.is_some_and(|(low, high)| low > 1.0 || high < 1.0)
    }
}

/// One strategy's row in a [`Ranking`]. The totals include runs that were cut short.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// The strategy's position in the comparison.
    pub contender: usize,
    /// Its name.
    pub name: String,
    /// Runs that ended with an answer, be it that there is no solution.
    pub solved: usize,
    /// Runs that hit a limit.
    pub cut: usize,
    /// Nodes in all.
    pub nodes: u64,
    /// Failures in all.
    pub failures: u64,
    /// CPU time of search in all.
    pub seconds: f64,
    /// Its cost over that of the best.
    pub ratio: Ratio,
    /// The ranks, from 1, of the strategies that these runs cannot tell it from.
    pub ties: Vec<usize>,
}

/// The strategies by most runs solved and then least cost. It displays as a table with notes.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// The cost that it goes by.
    pub metric: Metric,
    /// Best first. Empty if no problem has been run by every strategy.
    pub standings: Vec<Standing>,
    pub(super) summary: String,
    pub(super) notes: Vec<String>,
}

/// The runs of every strategy on one problem with one seed.
type Heat<'r> = &'r [Run];

impl Ranking {
    pub(super) fn new(results: &Results, metric: Metric) -> Self {
        let contenders = results.contenders.len();
        let heats = results.runs.chunk_by(|a, b| (a.job.problem, a.seed) == (b.job.problem, b.seed));
        let heats: Vec<Heat> = heats.filter(|heat| heat.len() == contenders).collect();
        let costs = Costs::new(&heats, contenders, metric);
        let solved = |contender: usize| heats.iter().filter(|heat| heat[contender].is_finished()).count();
        let mut order: Vec<(usize, f64, usize)> =
            (0..contenders).filter(|_| !heats.is_empty()).map(|c| (solved(c), costs.total(c), c)).collect();
        order.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.total_cmp(&b.1)));

        let standing = |&(solved, _, contender): &(usize, f64, usize)| {
            let runs = || heats.iter().map(|heat| &heat[contender]);
            let is_tie = |other: usize| other != contender && !costs.ratio(contender, other).tells_apart();
            Standing {
                contender,
                name: results.contenders[contender].clone(),
                solved,
                cut: heats.len() - solved,
                nodes: runs().map(|run| run.nodes).fold(0, u64::saturating_add),
                failures: runs().map(|run| run.failures).fold(0, u64::saturating_add),
                seconds: runs().map(|run| run.seconds).sum(),
                ratio: costs.ratio(contender, order[0].2),
                ties: (1..).zip(&order).filter(|(_, other)| is_tie(other.2)).map(|(rank, _)| rank).collect(),
            }
        };
        let standings: Vec<Standing> = order.iter().map(standing).collect();
        let notes = results.notes(&standings, metric, heats.len() * contenders);
        Self { metric, standings, summary: results.summary(), notes }
    }
}

struct Costs {
    /// For each strategy and heat, the logarithm of the cost and whether the run finished.
    logs: Vec<Vec<(f64, bool)>>,
    /// How many heats make up each independent sample.
    samples: Vec<usize>,
}

impl Costs {
    fn new(heats: &[Heat], contenders: usize, metric: Metric) -> Self {
        let logs = |c: usize| heats.iter().map(|heat| (metric.log_cost(&heat[c]), heat[c].is_finished())).collect();
        let problems: Vec<usize> =
            heats.chunk_by(|a, b| a[0].job.problem == b[0].job.problem).map(<[_]>::len).collect();
        let samples = if problems.len() > 1 { problems } else { vec![1; heats.len()] };
        Self { logs: (0..contenders).map(logs).collect(), samples }
    }

    fn total(&self, contender: usize) -> f64 {
        self.logs[contender].iter().map(|&(log, _)| log).sum()
    }

    fn ratio(&self, over: usize, under: usize) -> Ratio {
        let pairs = self.logs[over].iter().zip(&self.logs[under]);
        let mut differences = pairs.map(|(a, b)| if a.1 || b.1 { a.0 - b.0 } else { 0.0 });
        let mean_of = |&heats: &usize| differences.by_ref().take(heats).sum::<f64>() / heats as f64;
        let samples: Vec<f64> = self.samples.iter().map(mean_of).collect();
        let n = samples.len() as f64;
        let mean = samples.iter().sum::<f64>() / n;
        let interval = (samples.len() > 1).then(|| {
            let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (n - 1.0);
            let margin = student(samples.len() - 1) * (variance / n).sqrt();
            ((mean - margin).exp(), (mean + margin).exp())
        });
        Ratio { mean: mean.exp(), interval }
    }
}

/// The 97.5% quantile of Student's t. From 5 degrees of freedom on, its expansion in 1/ν is within 0.1%.
fn student(freedom: usize) -> f64 {
    let inverse = 1.0 / freedom as f64;
    let expansion = [1.6, 2.556, 2.8225, 2.3723, 1.96].iter().fold(0.0, |sum, term| sum * inverse + term);
    [12.706, 4.303, 3.182, 2.776].get(freedom - 1).copied().unwrap_or(expansion)
}

#[test]
fn quantiles_match_the_tables() {
    for (freedom, quantile) in [(1, 12.706), (5, 2.571), (10, 2.228), (30, 2.042), (120, 1.980)] {
        assert!((student(freedom) - quantile).abs() < 0.002, "{freedom}");
    }
}
