//! The lanes against brute force and the trail engine, on every instruction set that this CPU has.

use fastrand::Rng;

use super::program::{Program, Purpose};
use super::{Encoding, InstructionSet, Quota, Tally, Walk};
use crate::prelude::*;

type Values = Vec<i64>;

/// A view of one of `vars`, or now and then a constant.
fn random_view(rng: &mut Rng, vars: &[IntVar]) -> IntVar {
    let x = vars[rng.usize(..vars.len())];
    match rng.u8(..16) {
        0 => IntVar::constant(rng.i64(0..3)),
        1 => -x + 2,
        2..=4 => x + rng.i64(-1..=1),
        _ => x,
    }
}

fn random_atom(rng: &mut Rng, vars: &[IntVar]) -> Atom {
    let (x, value) = (random_view(rng, vars), rng.i64(0..4));
    [x.eq(value), x.eq(value), x.eq(value), x.ne(value), x.le(value), x.ge(value)][rng.usize(..6)]
}

/// A small model with every kind of rule that compiles.
fn random_model(rng: &mut Rng) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let domain = |rng: &mut Rng| match rng.u8(..6) {
        0 | 1 => Domain::from(0..=1),
        2 => Domain::from([-1, 1, 2]),
        _ => Domain::from(0..=rng.i64(0..4)),
    };
    let vars: Vec<_> = (0..rng.usize(1..8)).map(|_| model.int_var(domain(rng))).collect();
    for _ in 0..rng.usize(..6) {
        let views: Vec<_> = (0..rng.usize(..5)).map(|_| random_view(rng, &vars)).collect();
        let atoms: Vec<_> = (0..rng.usize(1..6)).map(|_| random_atom(rng, &vars)).collect();
        let (x, y) = (random_view(rng, &vars), random_view(rng, &vars));
        match rng.u8(..10) {
            0 | 1 => model.post(all_different(views)),
            2 | 3 => model.post(exactly_one(atoms)),
            4 => model.post(at_most_one(atoms)),
            5 => model.post(atoms[0] | random_atom(rng, &vars)),
            6 => model.post(x.eq(y)),
            7 => model.post(x.le(y)),
            _ => (0..views.len()).for_each(|i| views[..i].iter().for_each(|&other| model.post(other.ne(views[i])))),
        }
    }
    (model, vars)
}

/// Random sets of Booleans, of which one or at most one is true.
fn random_cover(rng: &mut Rng) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let (options, items) = (model.bool_vars(rng.usize(20..150)), rng.usize(8..22));
    let mut takers = vec![Vec::new(); items];
    for &option in &options {
        let size = rng.usize(2..5);
        rng.choose_multiple(0..items, size).into_iter().for_each(|item| takers[item].push(option));
    }
    for (item, atoms) in takers.into_iter().enumerate() {
        if item % 7 == 6 { model.post(at_most_one(atoms)) } else { model.post(exactly_one(atoms)) }
    }
    (model, options.iter().map(|option| option.var()).collect())
}

fn sudoku(box_height: usize, box_width: usize) -> (Model, Vec<IntVar>) {
    let (mut model, size) = (Model::new(), box_height * box_width);
    let cells = model.grid(size, size, 1..=size as i64);
    for house in cells.rows().chain(cells.columns()).chain(cells.boxes(box_height, box_width)) {
        model.post(all_different(house));
    }
    let vars = model.variables().collect();
    (model, vars)
}

/// Queens by pairwise constraints, with a transposition and a reflection declared.
fn queens(n: i64) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let rows = model.int_vars(n as usize, 0..n);
    for (i, &x) in rows.iter().enumerate() {
        for (&y, distance) in rows[i + 1..].iter().zip(1..) {
            model.post(x.ne(y) & x.ne(y + distance) & x.ne(y - distance));
        }
    }
    let vars = rows.clone();
    model.symmetry(move |x, column| (rows[column as usize], x.index() as i64 - 1));
    model.symmetry(move |x, column| (x, n - 1 - column));
    (model, vars)
}

fn brute_force(model: &Model, assumptions: &[Atom]) -> Vec<Values> {
    let mut all = vec![Vec::new()];
    for domain in model.domains() {
        all = all
            .iter()
            .flat_map(|start: &Values| domain.values().map(move |value| [&start[..], &[value]].concat()))
            .collect();
    }
    all.retain(|values| {
        let solution = model.solution(values.clone());
        model.accepts(&solution) && assumptions.iter().all(|&atom| solution[atom])
    });
    all
}

fn by_trail(model: &Model, assumptions: &[Atom], limit: usize) -> Vec<Values> {
    let mut solver = model.solver().propagation(Propagation::Full);
    let mut all: Vec<_> =
        solver.assume(assumptions).solutions().unwrap().take(limit).map(|found| found.by_index().to_vec()).collect();
    all.sort();
    all
}

/// Lists the solutions, and checks that every instruction set gives them in the same order for the same effort.
fn by_lanes(model: &Model, encoding: &Encoding) -> Vec<Values> {
    let list = |set| {
        let (mut walk, mut all) = (Walk::new(encoding.problem.clone(), &[], set), Vec::new());
        while walk.list(|literals| all.push(encoding.solution(model, literals).by_index().to_vec())) {}
        (all, walk.take_effort())
    };
    let mut runs: Vec<_> = InstructionSet::available().map(list).collect();
    assert!(runs.iter().all(|run| *run == runs[0]));
    runs[0].0.sort();
    runs.swap_remove(0).0
}

/// Counts with the model's symmetries. Returns the nodes too.
fn count(model: &Model, assumptions: &[Atom], set: InstructionSet) -> (u128, u64) {
    let encoding = Encoding::new(model, assumptions, &[]).unwrap();
    let mut first = Walk::new(encoding.problem.clone(), &encoding.symmetries(model), set);
    // Two walks by turns, as threads would be.
    let (mut second, mut sum) = (first.fork(), crate::Subtotal::default());
    while first.count(3) | second.count(2) {
        first.give_away().into_iter().for_each(|cube| second.take_over(cube));
    }
    first.tallies().chain(second.tallies()).for_each(|(orbit, hits, found)| sum.weigh(orbit, hits, found));
    (sum.total().unwrap(), first.take_effort().nodes + second.take_effort().nodes)
}

/// Checks each instance's tally and answer against the trail engine, and the instruction sets against each other.
fn check_batch(model: &Model, vars: &[IntVar], givens: &[u8], wanted: u32) {
    let encoding = Encoding::new(model, &[], vars).unwrap();
    let run = |set| {
        let (mut tallies, mut answers) = (vec![Tally::UNTRIED; givens.len() / vars.len()], vec![0; givens.len()]);
        let quota = Quota { solutions: wanted, work: 1 << 40 };
        let effort = encoding.batcher(model, vars, set)?.run(givens, quota, &|| false, &mut tallies, &mut answers);
        let answers = answers
            .chunks(vars.len())
            .zip(&tallies)
            .map(|(answer, tally)| (tally.solutions > 0).then(|| answer.to_vec()));
        Some((answers.collect::<Vec<_>>(), tallies, effort))
    };
    let runs: Vec<_> = InstructionSet::available().map(run).collect();
    assert!(runs.iter().all(|run| *run == runs[0]));
    let Some((answers, tallies, _)) = &runs[0] else {
        return assert_eq!(by_trail(model, &[], 1), [[]; 0], "only a model without solutions may be declined");
    };
    let atoms = |bytes: &[u8]| -> Vec<Atom> {
        let given = vars.iter().zip(bytes).filter(|&(_, &byte)| byte != 0);
        given.map(|(&x, &byte)| x.eq(model.domain(x).min() + i64::from(byte) - 1)).collect()
    };
    let mut oracle = model.solver().propagation(Propagation::Full).solution_limit(wanted.into());
    for ((instance, answer), tally) in givens.chunks(vars.len()).zip(answers).zip(tallies) {
        assert_eq!(
            tally.solutions as usize,
            oracle.assume(atoms(instance)).solutions().unwrap().count(),
            "{instance:?}"
        );
        assert!(!tally.unfinished);
        if let Some(answer) = answer {
            assert!(!answer.contains(&0));
            assert!(oracle.assume([atoms(instance), atoms(answer)].concat()).first().unwrap().solution().is_some());
        }
    }
}

#[test]
fn small_models_have_the_solutions_of_brute_force() {
    let mut compiled = 0;
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let (model, vars) = random_model(rng);
        let assumptions: Vec<_> = (0..rng.usize(..4) / 2).map(|_| random_atom(rng, &vars)).collect();
        if let Some(encoding) = Encoding::new(&model, &assumptions, &[]) {
            assert_eq!(by_lanes(&model, &encoding), brute_force(&model, &assumptions), "seed {seed}");
            compiled += 1;
        }
    }
    assert!(compiled > 500, "{compiled}");
}

#[test]
fn exact_covers_have_the_solutions_of_the_trail_engine() {
    for seed in 0..30 {
        let (model, _) = random_cover(&mut Rng::with_seed(seed));
        let expected = by_trail(&model, &[], 5000);
        if expected.len() < 5000 {
            assert_eq!(by_lanes(&model, &Encoding::new(&model, &[], &[]).unwrap()), expected, "seed {seed}");
        }
    }
}

#[test]
fn batches_of_random_models_agree_with_the_trail_engine() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (model, mut vars) = if seed % 20 == 0 { random_cover(rng) } else { random_model(rng) };
        rng.shuffle(&mut vars);
        vars.truncate(rng.usize(1..=vars.len()));
        vars[0] = -vars[0] + 5;
        let byte = |rng: &mut Rng| match rng.usize(..8 * vars.len()) {
            0 => rng.u8(..),
            1..12 => rng.u8(1..=3),
            _ => 0,
        };
        let givens: Vec<_> = (0..20 * vars.len()).map(|_| byte(rng)).collect();
        if Encoding::new(&model, &[], &vars).is_some() {
            check_batch(&model, &vars, &givens, [1, 2, 50][seed as usize % 3]);
        }
    }
}

#[test]
fn batches_with_bands_agree_with_the_trail_engine() {
    for (box_height, box_width, instances) in [(2, 2, 1100), (2, 3, 600), (3, 3, 530), (3, 4, 5)] {
        let (model, vars) = sudoku(box_height, box_width);
        let (rng, size) = (&mut Rng::with_seed(1), box_height * box_width);
        let problem = Encoding::new(&model, &[], &vars).unwrap().problem;
        assert!(!Program::new(&problem, InstructionSet::Words, Purpose::Deciding).unwrap().bands.is_empty());
        let full = &by_trail(&model, &[], 1)[0][1..];
        let mut givens = Vec::new();
        for _ in 0..instances {
            let share = rng.u8(25..75);
            let mut puzzle: Vec<_> =
                full.iter().map(|&digit| if rng.u8(..100) < share { digit as u8 } else { 0 }).collect();
            puzzle[rng.usize(..vars.len())] = rng.u8(..=size as u8) * rng.u8(..2);
            givens.extend(puzzle);
        }
        check_batch(&model, &vars, &givens, 3);
    }
}

#[test]
fn bands_with_parts_of_unequal_size_agree_with_the_trail_engine() {
    let (mut model, vars) = sudoku(2, 3);
    model.post(vars[0].ne(1) & vars[7].le(3) & vars[20].eq(5));
    let rng = &mut Rng::with_seed(2);
    let givens: Vec<_> = (0..100 * 36).map(|_| if rng.u8(..7) == 0 { rng.u8(1..=6) } else { 0 }).collect();
    check_batch(&model, &vars, &givens, 40);
}

#[test]
fn an_instance_over_its_quota_is_left_unfinished() {
    let (model, vars) = sudoku(3, 3);
    let mut batcher =
        Encoding::new(&model, &[], &vars).unwrap().batcher(&model, &vars, InstructionSet::preferred()).unwrap();
    let givens = [[0; 81], [1; 81]].concat();
    for (work, is_stopped) in [(100_000, false), (1 << 40, true)] {
        let mut tallies = [Tally::UNTRIED; 2];
        batcher.run(&givens, Quota { solutions: u32::MAX, work }, &|| is_stopped, &mut tallies, &mut []);
        assert_eq!(tallies.map(|tally| tally.unfinished), [true, false]);
    }
}

#[test]
fn pairwise_queens_become_cliques_with_both_symmetries() {
    let (model, _) = queens(8);
    let encoding = Encoding::new(&model, &[], &[]).unwrap();
    assert_eq!((encoding.problem.exact, encoding.problem.groups.len()), (16, 16 + 2 * 13));
    assert_eq!(encoding.symmetries(&model).len(), 2);
}

#[test]
fn symmetric_counts_are_exact() {
    for (n, expected) in (1..).zip([1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200]) {
        let counts: Vec<_> = InstructionSet::available().map(|set| count(&queens(n).0, &[], set)).collect();
        assert!(counts.iter().all(|&count| count == (expected, counts[0].1)), "{n} queens: {counts:?}");
    }
}

#[test]
fn symmetry_saves_most_of_the_search() {
    let (model, _) = queens(11);
    let mut walk = Walk::new(Encoding::new(&model, &[], &[]).unwrap().problem, &[], InstructionSet::preferred());
    assert!(!walk.count(usize::MAX));
    assert!(5 * count(&model, &[], InstructionSet::preferred()).1 < walk.take_effort().nodes);
}

#[test]
fn symmetries_that_assumptions_break_are_not_used() {
    let (model, rows) = queens(9);
    for assumptions in
        [vec![rows[0].eq(1)], vec![rows[2].eq(4)], vec![rows[3].ne(3)], vec![rows[1].ne(2), rows[1].ne(6)]]
    {
        let expected = by_trail(&model, &assumptions, usize::MAX).len() as u128;
        assert_eq!(count(&model, &assumptions, InstructionSet::preferred()).0, expected, "{assumptions:?}");
    }
}

#[test]
fn any_declared_symmetry_leaves_the_count_right() {
    let mut used = 0;
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let (mut model, vars) = random_model(rng);
        let [a, b] = [(); 2].map(|()| vars[rng.usize(..vars.len())]);
        model.symmetry(move |x, value| {
            (
                if x == a {
                    b
                } else if x == b {
                    a
                } else {
                    x
                },
                value,
            )
        });
        model.symmetry(|x, value| (x, value ^ 1));
        model.symmetry(move |x, value| (x, if x == a { 0 } else { value }));
        model.symmetry(|_, _| (Model::new().int_var(0..=1), i64::MAX));
        if let Some(encoding) = Encoding::new(&model, &[], &[]) {
            used += encoding.symmetries(&model).iter().filter(|image| !image.is_sorted()).count();
            assert_eq!(
                count(&model, &[], InstructionSet::preferred()).0,
                brute_force(&model, &[]).len() as u128,
                "seed {seed}"
            );
        }
    }
    assert!(used > 30, "{used}");
}

#[test]
fn helpers_compile_only_if_the_answer_decides_them() {
    let mut model = Model::new();
    let (x, y) = (model.int_var(0..=2), model.int_var(0..=2));
    model.answer([x]);
    let mut decided = model.clone();
    model.post(x.ne(y));
    decided.post(x.eq(-y + 2));
    assert!(Encoding::new(&model, &[], &[]).is_none());
    assert_eq!(count(&decided, &[], InstructionSet::preferred()).0, 3);
}

/// Splits a count twice over, and counts each part under `strategy`, which need not be the one that made it.
fn count_in_parts(model: &Model, assumptions: &[Atom], wanted: usize, strategy: &Strategy) -> Option<u128> {
    let (mut cutter, mut counter) = (model.solver(), model.solver().strategy(strategy.clone()));
    let mut sum = crate::Subtotal::default();
    counter.assume(assumptions);
    for part in cutter.assume(assumptions).split_count(wanted).unwrap() {
        for part in counter.split(&part, 3).unwrap() {
            sum += &counter.count_part(&part).unwrap().unwrap();
        }
    }
    sum.total()
}

#[test]
fn parts_add_up_to_the_count_on_both_engines() {
    let strategies = [Strategy::default(), Strategy::default().propagation(Propagation::Full)];
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let (mut model, vars) = match seed % 20 {
            0 => random_cover(rng),
            1 | 2 => queens(rng.i64(1..10)),
            _ => random_model(rng),
        };
        model.symmetry(|x, value| (x, value ^ 1));
        match rng.u8(..6) {
            0 => model.answer(&vars[..vars.len().div_ceil(2)]),
            1 => model.post(sum(&vars).ne(3)),
            _ => {}
        }
        let assumptions: Vec<_> = (0..rng.usize(..2)).map(|_| random_atom(rng, &vars)).collect();
        let expected = Some(by_trail(&model, &assumptions, usize::MAX).len() as u128);
        for strategy in &strategies {
            assert_eq!(count_in_parts(&model, &assumptions, rng.usize(1..12), strategy), expected, "seed {seed}");
        }
    }
}

#[test]
fn parts_keep_the_saving_of_symmetry() {
    let (model, _) = queens(12);
    let (mut solver, parts) = (model.solver(), model.solver().split_count(20).unwrap());
    parts.iter().for_each(|part| assert!(solver.count_part(part).unwrap().is_ok()));
    assert_eq!(parts.len(), 20);
    assert!(2 * solver.statistics().nodes < 3 * count(&model, &[], InstructionSet::preferred()).1);
}

#[test]
fn a_scout_finds_every_solution_alike_on_each_instruction_set() {
    let mut scouted = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let (model, _) = if seed % 3 == 0 { random_cover(&mut rng) } else { random_model(&mut rng) };
        let (encoding, expected) = (Encoding::new(&model, &[], &[]).unwrap(), by_trail(&model, &[], 5000));
        let list = |set| {
            let (mut scout, mut all) = (super::Scout::new(&encoding.problem, set)?, Vec::new());
            while scout.round(|literals| all.push(encoding.solution(&model, &literals).by_index().to_vec())) {}
            Some(all)
        };
        let runs: Vec<_> = InstructionSet::available().filter(|_| expected.len() < 5000).filter_map(list).collect();
        if let Some(mut found) = runs.first().cloned() {
            assert!(runs.iter().all(|run| *run == found), "seed {seed}");
            found.sort();
            found.dedup();
            assert_eq!(found, expected, "seed {seed}");
            scouted += 1;
        }
    }
    assert!(scouted > 60, "{scouted}");
}
