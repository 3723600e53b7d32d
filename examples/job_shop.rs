//! The shortest schedule for jobs that each visit some machines in order: `cargo run --example job_shop`

use csp_core::prelude::*;

const MACHINES: [&str; 4] = ["saw", "lathe", "drill", "paint"];
/// Each job's steps, as a machine and a duration.
const JOBS: &[&[(usize, i64)]] = &[
    &[(0, 4), (1, 6), (2, 2), (3, 5)],
    &[(1, 3), (0, 5), (3, 4)],
    &[(2, 7), (1, 2), (0, 3), (3, 3)],
    &[(0, 2), (2, 6), (1, 5), (3, 2)],
    &[(3, 3), (2, 4), (0, 6), (1, 4)],
];

fn main() -> Result<(), ModelError> {
    let horizon: i64 = JOBS.iter().copied().flatten().map(|step| step.1).sum();
    let mut model = Model::new();
    let (mut bookings, mut ends) = (vec![Vec::new(); MACHINES.len()], Vec::new());
    for (job, steps) in ('A'..).zip(JOBS) {
        let mut ready = IntVar::constant(0);
        for &(machine, duration) in *steps {
            let start = model.int_var(0..=horizon);
            model.post(start.ge(ready));
            bookings[machine].push((job, start, duration));
            ready = start + duration;
        }
        ends.push(ready);
    }
    for steps in &bookings {
        model.post(disjunctive(steps.iter().map(|&(_, start, duration)| (start, duration))));
    }
    let makespan = model.var_for(maximum(ends));
    model.minimise(makespan);

    let Optimum::Optimal(solution) = model.solver().optimise(|_| {})? else { panic!("no limit was set") };
    for (machine, steps) in MACHINES.into_iter().zip(&bookings) {
        let mut chart = vec!['.'; solution[makespan] as usize];
        for &(job, start, duration) in steps {
            chart[solution[start] as usize..][..duration as usize].fill(job);
        }
        println!("{machine:6} {}", String::from_iter(chart));
    }
    println!("{} hours, and no schedule is shorter", solution[makespan]);
    Ok(())
}
