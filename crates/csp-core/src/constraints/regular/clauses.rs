//! The automaton unrolled into clauses, with a Boolean for each state and each edge of each layer (Bacchus, 2007).
//! Unit propagation on them is domain consistent, and learning can name the states.

use super::{Automaton, Transition, sorted_set};
use crate::constraints::membership::within;
use crate::constraints::shared::post_clause;
use crate::model::{Atom, Domain, IntVar, Model};

/// For each variable, the transitions that lie on an accepting run within the declared domains.
pub(super) struct Unrolled(Vec<Vec<Transition>>);

impl Unrolled {
    /// Returns `None` if more than `limit` transitions can be reached.
    pub fn new(model: &Model, vars: &[IntVar], automaton: &Automaton, mut limit: usize) -> Option<Self> {
        let (mut layers, mut live) = (Vec::new(), vec![automaton.start]);
        for domain in vars.iter().map(|&x| model.domain(x)) {
            let leaving = live.iter().flat_map(|&state| automaton.leaving(state));
            let layer: Vec<Transition> = leaving.copied().filter(|transition| domain.contains(transition.1)).collect();
            limit = limit.checked_sub(layer.len())?;
            live = sorted_set(layer.iter().map(|transition| transition.2));
            layers.push(layer);
        }
        live = sorted_set(automaton.accepting.iter().copied());
        for layer in layers.iter_mut().rev() {
            layer.retain(|transition| live.binary_search(&transition.2).is_ok());
            live = sorted_set(layer.iter().map(|transition| transition.0));
        }
        Some(Self(layers))
    }

    /// There must be at least one variable.
    pub fn post(mut self, model: &mut Model, vars: &[IntVar], automaton: &Automaton) {
        let mut states = vec![Atom::TRUE; automaton.states];
        for (layer, &x) in self.0.iter_mut().zip(vars) {
            model.post(within(x, layer.iter().map(|transition| transition.1).collect::<Domain>()));
            layer.sort_unstable_by_key(|&(from, _, to)| (from, to));
            // Edges by their target, and by each of their symbols.
            let (mut arrivals, mut uses) = (Vec::new(), Vec::new());
            for leaving in layer.chunk_by(|a, b| a.0 == b.0) {
                let (source, is_alone) = (states[leaving[0].0], leaving[0].2 == leaving[leaving.len() - 1].2);
                let mut edges = Vec::new();
                for parallel in leaving.chunk_by(|a, b| a.2 == b.2) {
                    let edge = if is_alone { source } else { model.bool_var() };
                    post_clause(model, parallel.iter().map(|transition| x.eq(transition.1)).chain([!edge]));
                    uses.extend(parallel.iter().map(|transition| (transition.1, edge)));
                    arrivals.push((parallel[0].2, edge));
                    edges.push(edge);
                }
                post_union(model, source, &edges);
            }
            uses.sort_by_key(|entry| entry.0);
            for same in uses.chunk_by(|a, b| a.0 == b.0) {
                post_clause(model, same.iter().map(|entry| entry.1).chain([x.ne(same[0].0)]));
            }
            arrivals.sort_by_key(|entry| entry.0);
            for same in arrivals.chunk_by(|a, b| a.0 == b.0) {
                let edges: Vec<Atom> = same.iter().map(|entry| entry.1).collect();
                states[same[0].0] = if let [only] = edges[..] { only } else { model.bool_var() };
                post_union(model, states[same[0].0], &edges);
            }
        }
    }
}

/// A state is passed exactly where one of its edges is.
fn post_union(model: &mut Model, state: Atom, edges: &[Atom]) {
    if edges != [state] {
        edges.iter().for_each(|&edge| post_clause(model, [!edge, state]));
        post_clause(model, edges.iter().copied().chain([!state]));
    }
}
