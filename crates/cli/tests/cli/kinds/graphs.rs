use std::collections::BTreeSet;

use csp_core::Position;
use csp_graphs::colouring::{Colouring, Goal, Graph};
use csp_graphs::hashi::Hashi;
use csp_graphs::slitherlink::Slitherlink;
use csp_kit::generate::Rng;
use csp_kit::prelude::*;

use super::{answers, assignments, check_against_brute_force, is_one_piece, slipped};

/// The four sides of a cell, each as two dots.
fn sides((r, c): Position) -> [(Position, Position); 4] {
    [((r, c), (r, c + 1)), ((r + 1, c), (r + 1, c + 1)), ((r, c), (r + 1, c)), ((r, c + 1), (r + 1, c + 1))]
}

/// The sides that belong to just one of the marked cells of a 3x4 grid.
fn outline(inside: &[i64]) -> Vec<(Position, Position)> {
    let all: Vec<_> = (0..12).filter(|&cell| inside[cell] == 1).flat_map(|cell| sides((cell / 4, cell % 4))).collect();
    all.iter().copied().filter(|side| all.iter().filter(|other| *other == side).count() == 1).collect()
}

#[test]
fn slitherlink_agrees_with_brute_force() {
    let is_one_loop = |inside: &Vec<i64>| {
        let links = outline(inside);
        let dots: BTreeSet<Position> = links.iter().flat_map(|&(a, b)| [a, b]).collect();
        !links.is_empty() && dots.len() == links.len() && is_one_piece(&dots, &links)
    };
    let loops: Vec<_> = assignments(12, 2).filter(is_one_loop).collect();
    assert_eq!(loops.len(), 1049, "the number of cycles in a grid of 4x5 dots");
    let taken =
        |links: &[(Position, Position)], cell| sides(cell).iter().filter(|side| links.contains(side)).count() as i64;
    check_against_brute_force(40, |random| {
        let links = outline(random.choice(&loops).unwrap());
        let clues = Grid::from_fn(3, 4, |cell| random.bool().then(|| slipped(taken(&links, cell), random).min(4)));
        (Instance::new(Slitherlink { clues: clues.clone() }), loops.clone(), move |candidate: &[i64]| {
            let links = outline(candidate);
            clues.positions().filter_map(|cell| Some(clues[cell]? == taken(&links, cell))).collect()
        })
    });
}

#[test]
fn hashi_agrees_with_brute_force() {
    check_against_brute_force(150, |random| {
        let mut islands = random.choose_multiple((0..12).map(|cell| (cell / 4, cell % 4)), 6);
        islands.truncate(random.usize(2..=6));
        islands.sort_unstable();
        let facing = |cell: usize| {
            let from: Position = islands[cell / 2];
            let in_line =
                |to: &&Position| **to > from && if cell.is_multiple_of(2) { to.0 == from.0 } else { to.1 == from.1 };
            Some((cell, from, *islands.iter().find(in_line)?))
        };
        let spans: Vec<_> = (0..2 * islands.len()).filter_map(facing).collect();
        let network = |counts: Vec<i64>| {
            let mut cells = vec![0; 2 * islands.len()];
            spans.iter().zip(counts).for_each(|(span, count)| cells[span.0] = count);
            let links: Vec<_> = spans.iter().filter(|span| cells[span.0] > 0).map(|span| (span.1, span.2)).collect();
            let crosses = |&(a, b): &(Position, Position)| {
                links.iter().any(|&(c, d)| a.1 < c.1 && c.1 < b.1 && c.0 < a.0 && a.0 < d.0)
            };
            (!links.iter().any(crosses) && is_one_piece(&islands.iter().copied().collect(), &links)).then_some(cells)
        };
        let networks: Vec<_> = assignments(spans.len(), 3).filter_map(network).collect();
        let degree = move |cells: &[i64], island: Position| -> i64 {
            spans.iter().filter(|span| span.1 == island || span.2 == island).map(|span| cells[span.0]).sum()
        };
        let answer = random.choice(&networks);
        let map = Grid::from_fn(3, 4, |cell| {
            islands.contains(&cell).then(|| Some(slipped(answer.map_or(2, |cells| degree(cells, cell)), random)))
        });
        (Instance::new(Hashi::new(&map, 2)), networks, move |candidate: &[i64]| {
            islands.iter().map(|&island| map[island] == Some(Some(degree(candidate, island)))).collect()
        })
    });
}

fn random_graph(size: usize, random: &mut Rng) -> Graph {
    let (pairs, density) = ((0..size).flat_map(|a| (0..a).map(move |b| (a, b))), random.u8(..=10));
    Graph::new(size, pairs.filter(|_| random.u8(..10) < density))
}

fn colourings(size: usize, colours: usize) -> impl Iterator<Item = Vec<i64>> {
    assignments(size, colours as i64).map(|colours| colours.iter().map(|colour| colour + 1).collect())
}

#[test]
fn every_colouring_agrees_with_brute_force() {
    check_against_brute_force(60, |random| {
        let (graph, colours) = (random_graph(5, random), random.usize(1..=4));
        let instance = Instance::new(Colouring { graph: graph.clone(), goal: Goal::Every(colours) });
        (instance, colourings(5, colours).collect(), move |candidate: &[i64]| {
            graph.edges().map(|(a, b)| candidate[a] != candidate[b]).collect()
        })
    });
}

#[test]
fn the_fewest_colours_agree_with_brute_force() {
    /// Whether `colours` can be extended to the whole graph with none above `most`.
    fn extends(graph: &Graph, colours: &[i64], most: i64) -> bool {
        let is_proper = graph.edges().all(|(a, b)| b >= colours.len() || colours[a] != colours[b]);
        let next = 1..=most.min(colours.iter().max().unwrap_or(&0) + 1);
        is_proper
            && (colours.len() == graph.size()
                || next.into_iter().any(|c| extends(graph, &[colours, &[c]].concat(), most)))
    }
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let graph = random_graph(random.usize(1..=13), random);
        let fewest = (1..).find(|&most| extends(&graph, &[], most)).unwrap();
        let posed = |goal| Instance::new(Colouring { graph: graph.clone(), goal });
        let modelled = posed(Goal::Fewest).modelled();
        let Ok(Optimum::Optimal(solution)) = modelled.solver(&[]).optimise(|_| ()) else { panic!("seed {seed}") };
        let colours = modelled.answer(&solution);
        assert!(extends(&graph, &colours, fewest) && colours.iter().max() == Some(&fewest), "seed {seed}");
        let is_solved = |most| matches!(posed(Goal::Any(most)).modelled().solver(&[]).first(), Ok(Outcome::Found(_)));
        assert!(is_solved(fewest as usize) && is_solved(100), "seed {seed}");
        assert!(fewest == 1 || answers(&posed(Goal::Any(fewest as usize - 1))).is_empty(), "seed {seed}");
    }
}
