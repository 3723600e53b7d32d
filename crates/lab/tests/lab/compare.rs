//! Running, checking and ranking.

use csp_core::prelude::*;
use csp_lab::{CompareError, Comparison, Contender, Job, Limits, Metric, Problem, Question, Results, Run, Status};

use crate::{node_limit, page_data, queens, queens_comparison};

fn node_counts(results: &Results) -> Vec<(Job, u64, u64)> {
    results.runs().iter().map(|run| (run.job, run.nodes, run.failures)).collect()
}

#[test]
fn node_counts_are_the_solvers_own_on_any_number_of_threads() {
    let comparison = queens_comparison([8, 11]).seeds(5..8);
    let results = comparison.run().unwrap();
    let jobs: std::collections::BTreeSet<Job> = comparison.jobs().collect();
    assert!(jobs.len() == 18 && results.runs().iter().map(|run| run.job).eq(jobs));
    assert_eq!(node_counts(&results), node_counts(&comparison.threads(4).run().unwrap()));
    for run in results.runs() {
        let modelled = csp_kit::Instance::new(csp_queens::Queens(run.size as usize)).modelled();
        let [var, val, level, restart] = [&run.var, &run.val, &run.propagation, &run.restart].map(|name| Some(&**name));
        let strategy = Strategy::from_names(var, val, level, restart).unwrap();
        let mut solver = modelled.model.solver().strategy(strategy).seed(run.seed);
        solver.first().unwrap();
        assert_eq!((run.nodes, run.failures), (solver.statistics().nodes, solver.statistics().failures));
    }
}

#[test]
fn jobs_made_apart_merge_into_the_same_results() {
    let comparison = queens_comparison([6, 9]).seeds(0..2);
    let part = |start| comparison.run_jobs(comparison.jobs().skip(start).step_by(2), |_, _| {}).unwrap();
    let (odd, even) = (part(1), part(0));
    assert_eq!(odd.missing(), 6);
    let merged = comparison.results([odd.runs(), even.runs()].concat()).unwrap();
    assert_eq!(node_counts(&merged), node_counts(&comparison.run().unwrap()));
}

/// Real runs, with these times in place of the measured ones. A negative time marks a run as cut short.
fn with_times<const N: usize>(times: &[[f64; N]]) -> Results {
    let contenders = ["a", "b", "c", "d"][..N]
        .iter()
        .map(|&name| Contender::new(name, Strategy::default().value_order(value::min())));
    let comparison = Comparison::new().problems(times.iter().map(|_| queens(4))).contenders(contenders);
    let retimed = |run: &Run| match times[run.job.problem][run.job.contender] {
        seconds @ 0.0.. => Run { seconds, ..run.clone() },
        cut => {
            let limit = Some(csp_lab::Cutoff::Time);
            Run { seconds: -cut, status: Status::Unknown, limit, time_limit: Some(-cut), ..run.clone() }
        }
    };
    comparison.results(comparison.run().unwrap().runs().iter().map(retimed)).unwrap()
}

#[test]
fn the_interval_is_students_on_paired_logarithms() {
    let ranking = with_times(&[[1.0, 2.0], [10.0, 40.0], [0.5, 4.0]]).ranking(Metric::Time);
    // The ratios are 2, 4 and 8: their logarithms to base 2 have mean 2 and standard deviation 1.
    let (ratio, margin) = (ranking.standings[1].ratio, 2_f64.powf(4.303 / 3_f64.sqrt()));
    let (low, high) = ratio.interval.unwrap();
    assert!([ratio.mean - 4.0, low - 4.0 / margin, high - 4.0 * margin].iter().all(|error| error.abs() < 1e-9));
    assert_eq!(ranking.standings[1].ties, [1]);
}

#[test]
fn the_table_shows_ties_and_runs_that_were_cut_short() {
    let times =
        [[0.011, 0.01, 0.1, 0.001], [0.019, 0.02, 0.21, 0.002], [0.042, 0.04, 0.39, -9.0], [0.08, 0.081, 0.8, -9.0]];
    insta::assert_snapshot!(with_times(&times));
}

#[test]
fn one_sample_tells_nothing_apart() {
    let results = with_times(&[[1.0, 100.0]]);
    assert_eq!(results.ranking(Metric::Time).standings[1].ratio.interval, None);
    assert!(results.to_string().contains("cannot be told apart"));
}

#[test]
fn a_run_at_its_limit_is_kept_and_is_not_solved() {
    let results = queens_comparison([4, 20]).limits(node_limit(1000)).run().unwrap();
    let last = results.ranking(Metric::Nodes).standings.pop().unwrap();
    assert_eq!((&*last.name, last.solved, last.cut), ("input-order", 1, 1));
    assert_eq!((results.runs()[3].status, results.runs()[3].nodes), (Status::Unknown, 1000));
}

#[test]
fn cancelling_keeps_the_runs_made_and_ranks_only_those_that_all_share() {
    let limits = Limits::default();
    let comparison = queens_comparison([5, 6, 7]).limits(limits.clone());
    let results = comparison.run_jobs(comparison.jobs(), |done, _| {
        if done == 4 {
            limits.cancel.cancel()
        }
    });
    let results = results.unwrap();
    assert_eq!((results.runs().len(), results.missing()), (4, 5));
    assert!(results.ranking(Metric::Time).standings.iter().all(|standing| standing.solved == 1));
    assert!(results.to_string().contains("Incomplete: 4 of 9"));
}

/// Means `x < 2`. Its filter removes `doomed` instead, and is not run at the level `check`.
#[derive(Clone)]
struct Faulty {
    x: IntVar,
    doomed: Vec<i64>,
}

impl Propagator for Faulty {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.x]
    }

    fn holds(&self, values: Assignment) -> bool {
        values.value(self.x) < 2
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        self.doomed.iter().try_for_each(|&value| cx.remove(self.x, value, no_reason))
    }
}

fn compare_faulty(doomed: &[i64], question: Question) -> CompareError {
    let mut model = Model::new();
    let x = model.int_var(0..=2);
    model.post(Faulty { x, doomed: doomed.to_vec() });
    model.maximise(x);
    let contenders = Contender::grid(&[], &["max"], &["check", "full"], &[]).unwrap();
    Comparison::new().problem(Problem::new("p", model).question(question)).contenders(contenders).run().unwrap_err()
}

#[test]
fn a_faulty_propagator_is_caught_whatever_the_question() {
    let message = compare_faulty(&[1, 2], Question::Count).to_string();
    assert_eq!(
        message,
        "strategies DISAGREE on p: check (seed 0) found 2 solutions, but full (seed 0) found a solution"
    );
    for question in [Question::Verdict, Question::Optimum] {
        assert!(matches!(compare_faulty(&[1, 2], question), CompareError::Disagreement { .. }));
    }
    assert!(matches!(compare_faulty(&[0, 1, 2], Question::First), CompareError::Disagreement { .. }));
    assert!(matches!(compare_faulty(&[], Question::First), CompareError::WrongSolution { .. }));
}

#[test]
fn grids_that_cannot_run_are_refused_at_once() {
    assert!(matches!(queens_comparison([]).run(), Err(CompareError::Size(0))));
    assert!(matches!(queens_comparison([4]).seeds(0..u64::MAX).run(), Err(CompareError::Size(_))));
    let clash = Contender::grid(&[], &[], &["learn"], &["limited-discrepancy"]).unwrap();
    let comparison = queens_comparison([4]).contenders(clash);
    let outcome = comparison.run_jobs(comparison.jobs(), |_, _| panic!("a run was made"));
    assert!(matches!(outcome, Err(CompareError::Model { .. })));
}

#[test]
#[should_panic = "my heuristic"]
fn a_panic_in_a_heuristic_reaches_the_caller() {
    let broken = Strategy::default().var_order(var::from_fn(|_, _| panic!("my heuristic")));
    let _ = queens_comparison([6, 7]).contender(Contender::new("broken", broken)).threads(3).run();
}

#[test]
fn names_stay_text_in_the_page() {
    let name = "</script><!-- <img src=x>";
    let comparison = queens_comparison([]).problem(Problem::new(name, Model::new()));
    let page = comparison.run().unwrap().to_html(Metric::Time, name);
    assert!(!page.contains("<img") && !page.contains("<!--"));
    assert_eq!(page_data(&page)["problems"][0], name);
}
