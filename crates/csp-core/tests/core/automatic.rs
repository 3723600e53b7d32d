//! The default strategy, on problems hard enough for all its modes to take turns.

use csp_core::Method;
use csp_core::prelude::*;
use fastrand::Rng;

/// A random graph's vertices as bit sets of neighbours.
fn graph(rng: &mut Rng, vertices: usize, percent: u32) -> Vec<u64> {
    let mut neighbours = vec![0; vertices];
    for (a, b) in (0..vertices).flat_map(|a| (0..a).map(move |b| (a, b))) {
        if rng.u32(..100) < percent {
            neighbours[a] |= 1 << b;
            neighbours[b] |= 1 << a;
        }
    }
    neighbours
}

fn heaviest_independent_set(open: u64, neighbours: &[u64], weights: &[i64]) -> i64 {
    if open == 0 {
        return 0;
    }
    let (vertex, rest) = (open.trailing_zeros() as usize, open & (open - 1));
    let with = weights[vertex] + heaviest_independent_set(rest & !neighbours[vertex], neighbours, weights);
    with.max(heaviest_independent_set(rest, neighbours, weights))
}

/// A sum of weights, with cliques among its terms, is what cores work on.
#[test]
fn the_heaviest_independent_set_is_the_one_by_brute_force() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let neighbours = graph(&mut rng, 56, 30);
        let weights: Vec<i64> = (0..56).map(|_| rng.i64(1..=1 << (seed % 4 * 3))).collect();
        let mut model = Model::new();
        let chosen = model.int_vars(56, 0..=1);
        for (a, &x) in chosen.iter().enumerate() {
            (0..a).filter(|b| neighbours[a] >> b & 1 == 1).for_each(|b| model.post(x.eq(0) | chosen[b].eq(0)));
        }
        let halves =
            [0..28, 28..56].map(|half| model.var_for(sum(half.map(|vertex| weights[vertex] * chosen[vertex]))));
        model.maximise(halves[0] + halves[1] - 7);
        let expected = heaviest_independent_set((1 << 56) - 1, &neighbours, &weights) - 7;
        let hint = Strategy::default().hint(Phase::new(&chosen, var::input_order(), value::max()));
        let optimum = model
            .solver()
            .threads(1 + seed as usize % 3)
            .strategy(hint)
            .optimise(|better| assert!(better.bound >= expected, "seed {seed}"));
        let Ok(Optimum::Optimal(best)) = optimum else { panic!("seed {seed}: {optimum:?}") };
        assert!(model.accepts(&best));
        assert_eq!(best[model.objective().unwrap().var()], expected, "seed {seed}");
    }
}

/// Learning is of no use on these, and solutions are few, so the search passes from mode to mode between them.
#[test]
fn subset_sums_are_counted_exactly_across_changes_of_mode() {
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let weights: Vec<i64> = (0..17).map(|_| rng.i64(1..=100 << seed)).collect();
        let total_of =
            |subset: u32| (0..17).filter(|item| subset >> item & 1 == 1).map(|item| weights[item]).sum::<i64>();
        let target = total_of(0x15555);
        let mut model = Model::new();
        let taken = model.bool_vars(17);
        model.post(sum(weights.iter().zip(&taken).map(|(&weight, &item)| weight * item)).eq(target));
        let expected = (0..1 << 17).filter(|&subset| total_of(subset) == target).count();
        let mut solver = model.solver();
        assert_eq!(solver.count(), Ok(Count::Exact(expected as u128)), "seed {seed}");
        assert!(seed < 6 || solver.statistics().methods().any(|method| method == Method::Learning));
        let with_first = (0..1 << 17).filter(|&subset| subset & 1 == 1 && total_of(subset) == target).count();
        assert_eq!(solver.assume([taken[0]]).count(), Ok(Count::Exact(with_first as u128)), "seed {seed}");
        assert_eq!(
            solver.assume([!taken[0]]).count(),
            Ok(Count::Exact((expected - with_first) as u128)),
            "seed {seed}"
        );
    }
}

/// The ways to cover the `open` items with sets, each as the sets' places in ascending order.
fn covers(open: u64, sets: &[(usize, u64)]) -> Vec<Vec<usize>> {
    let fitting: Vec<_> = sets.iter().copied().filter(|&(_, set)| set & !open == 0).collect();
    let firsts = fitting.iter().filter(|&&(_, set)| set.trailing_zeros() == open.trailing_zeros());
    let with = |&(place, set): &(usize, u64)| {
        covers(open & !set, &fitting).into_iter().map(move |mut rest| {
            rest.insert(rest.partition_point(|&other| other < place), place);
            rest
        })
    };
    if open == 0 { vec![Vec::new()] } else { firsts.flat_map(with).collect() }
}

/// The implied sum keeps the lanes from answering by themselves, so they take part only as a scout.
#[test]
fn a_scout_loses_and_repeats_no_exact_cover() {
    let mut scouted = [0; 2];
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let mut random_set = || rng.choose_multiple(0..50, 5).into_iter().fold(0, |set, item: u32| set | 1 << item);
        let sets: Vec<(usize, u64)> = (0..360 + 12 * seed as usize).map(|place| (place, random_set())).collect();
        let mut model = Model::new();
        let taken = model.bool_vars(sets.len());
        let covered = |item: u32| exactly_one(sets.iter().filter(|set| set.1 >> item & 1 == 1).map(|set| taken[set.0]));
        let clues: Vec<_> = (0..50).map(|item| model.clue(format!("item {item}"), covered(item))).collect();
        model.implied(clues, sum(&taken).le(10));
        // Selectors that are assumed must not stand in the scout's way.
        let relaxed = model.relaxed_where(|_| seed % 2 == 1);
        let mut solver = relaxed.model.solver();
        solver.assume(&relaxed.selectors);
        let places = |solution: Solution| (0..sets.len()).filter(|&place| solution[taken[place]]).collect::<Vec<_>>();
        let (mut found, mut expected) =
            (solver.solutions().unwrap().map(places).collect::<Vec<_>>(), covers((1 << 50) - 1, &sets));
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "seed {seed}");
        scouted[seed as usize % 2] += solver.statistics().methods().filter(|&method| method == Method::Lanes).count();
    }
    assert!(scouted.iter().all(|&count| count >= 2), "{scouted:?}");
}

/// Golomb rulers take long enough for helper threads to start and to share. The shortest with 9 marks is 44 long.
#[test]
fn a_portfolio_of_threads_gives_exact_results() {
    let mut model = Model::new();
    let marks = model.int_vars(9, 0..=60);
    model.post(marks[0].eq(0) & all(marks.windows(2).map(|pair| pair[0].lt(pair[1]))));
    model.post(all_different((0..9).flat_map(|b| (0..b).map(move |a| (a, b))).map(|(a, b)| marks[b] - marks[a])));
    model.post((marks[1] - marks[0]).lt(marks[8] - marks[7]));
    model.minimise(marks[8]);
    let (mut solver, mut lengths) = (model.solver().threads(3), Vec::new());
    let optimum = solver.optimise(|better| lengths.push(better.objective));
    assert!(matches!(optimum, Ok(Optimum::Optimal(best)) if best[marks[8]] == 44 && model.accepts(&best)));
    assert!(lengths.is_sorted_by(|a, b| a > b) && lengths.last() == Some(&44), "{lengths:?}");
    assert!(model.accepts(&solver.assume([marks[8].le(44)]).first().unwrap().solution().unwrap()));
    assert_eq!(solver.assume([marks[8].le(41)]).first(), Ok(Outcome::None));
}

#[test]
#[should_panic(expected = "a helper's own panic")]
fn a_panic_on_a_helper_thread_reaches_the_caller() {
    let (mut model, caller) = (Model::new(), std::thread::current().id());
    let weights = (0..60).map(|item| 2 * Rng::with_seed(item).i64(1 << 40..1 << 41));
    let (taken, spare) = (model.bool_vars(60), model.int_var(0..=1));
    model.post((sum(weights.zip(&taken).map(|(weight, &item)| weight * item)) + spare).eq(90 << 40));
    model.post(predicate([spare], move |_| {
        assert!(std::thread::current().id() == caller, "a helper's own panic");
        true
    }));
    _ = model.solver().threads(2).first();
}
