//! Finds machines among pairs of tasks that must not overlap, so that the core can reason on all of a machine at once.

use csp_core::Relation;
use rustc_hash::FxHashMap;

use super::cliques::{Edge, cover_by_cliques};
use super::{Constraint, Literal, Problem, REMOVED};
use crate::program::Var;

/// A start, and a positive duration.
pub(super) type Task = (Var, i64);

/// Where `condition` holds, `task` ends before `next` starts.
#[derive(Clone, Copy)]
struct Order {
    condition: Literal,
    task: Task,
    next: Var,
    /// Its place among the constraints.
    place: usize,
}

fn as_order(place: usize, constraint: &Constraint) -> Option<Order> {
    let Constraint::Linear(linear) = constraint else { return None };
    let ([(1, start), (-1, next)] | [(-1, next), (1, start)]) = linear.terms[..] else { return None };
    let duration = i32::try_from(-linear.bound).ok().filter(|&duration| duration > 0)?;
    let order = Order { condition: linear.control.condition, task: (start, duration.into()), next, place };
    (linear.relation == Relation::AtMost && !linear.control.is_reified).then_some(order)
}

impl Problem<'_> {
    /// Replaces cliques of pairs whose flags serve nothing else. Nothing may be rewritten after this.
    pub(super) fn gather_machines(&mut self, visible: &[Var]) {
        let constraints = self.constraints.iter().enumerate();
        let mut orders: Vec<Order> = constraints.filter_map(|(place, entry)| as_order(place, &entry.1)).collect();
        orders.retain(|order| self.is_open(order.condition.var) && self.is_flag(order.condition.var));
        if orders.is_empty() {
            return;
        }
        let uses = self.count_uses(visible);
        orders.retain(|order| uses[order.condition.var as usize] == 2 && self.meaning(order.condition.var).is_none());
        orders.sort_by_key(|order| order.condition);
        let are_opposite = |a: Order, b: Order| a.condition == !b.condition && (a.next, b.next) == (b.task.0, a.task.0);
        let pairs: Vec<[Order; 2]> = orders.array_windows().copied().filter(|&[a, b]| are_opposite(a, b)).collect();

        let mut tasks: Vec<Task> = pairs.iter().flatten().map(|order| order.task).collect();
        tasks.sort_unstable();
        tasks.dedup();
        let node = |order: Order| tasks.partition_point(|&task| task < order.task) as Var;
        let edge = |a: Var, b: Var| (a.min(b), a.max(b), 0);
        let edges: Vec<Edge> = pairs.iter().map(|&[a, b]| edge(node(a), node(b))).collect();
        let mut unused: FxHashMap<Edge, [Order; 2]> = edges.iter().copied().zip(pairs).collect();
        for clique in cover_by_cliques(edges).0 {
            let links = || {
                (0..clique.len()).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| edge(clique[i].0, clique[j].0))
            };
            // Two machines that shared a pair would each make a flag for it.
            if links().all(|link| unused.contains_key(&link)) {
                for order in links().filter_map(|link| unused.remove(&link)).flatten() {
                    self.constraints[order.place].1 = REMOVED;
                    self.discard(order.condition.var);
                }
                let machine = clique.iter().map(|&(node, _)| tasks[node as usize]).collect();
                self.constraints.push((0, Constraint::Disjunctive(machine)));
            }
        }
        self.sweep();
    }
}
