//! Building and solving easy models of growing size. Ten times the variables should take about ten times as long.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use csp_core::prelude::*;

fn chain(length: usize) -> Model {
    let mut model = Model::new();
    let vars = model.int_vars(length, 0..=2 * length as i64);
    vars.windows(2).for_each(|pair| model.post(pair[0].lt(pair[1])));
    model
}

fn long_sum(length: usize) -> Model {
    let mut model = Model::new();
    let chosen = model.bool_vars(length);
    model.post(sum(chosen).eq(length as i64 / 2));
    model
}

fn scale(criterion: &mut Criterion) {
    for (name, build) in [("chain", chain as fn(usize) -> Model), ("long sum", long_sum)] {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        for length in [10_000, 100_000, 1_000_000] {
            group.throughput(Throughput::Elements(length as u64));
            group.bench_function(BenchmarkId::from_parameter(length), |bencher| {
                bencher.iter(|| assert!(matches!(build(length).solver().first(), Ok(Outcome::Found(_)))));
            });
        }
    }
}

criterion_group!(benches, scale);
criterion_main!(benches);
