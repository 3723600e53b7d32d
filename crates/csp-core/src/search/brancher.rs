//! Chooses the next branch, from the phases of a strategy or from the activity of literals.

use super::strategy::{Phase, Strategy};
use crate::engine::{Domains, Engine};
use crate::heuristics::{SearchEvent, Shared, State, value, var};
use crate::model::{Atom, IntVar, Model, Test};

/// Left to choose, the search takes variables in input order once a scan of them all would dominate each node.
const MAX_VARIABLES_TO_SCAN: usize = 2000;

/// All variables before this place in the phases are fixed.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed)]
pub(super) struct Cursor {
    /// One byte keeps a step of the path small. Later phases are searched for from here.
    phase: u8,
    position: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Phases,
    /// Under learning, the most active literal goes before the phases.
    Activity,
    /// The same, and values are those of the best solution so far.
    GuidedActivity,
}

pub(super) struct Brancher {
    /// They cover every variable.
    phases: Vec<Phase>,
    style: Style,
    /// Whether the strategy names no heuristic.
    is_free: bool,
    /// The best solution so far, by variable index.
    guide: Vec<i64>,
    /// What to try first, until the next restart: a bolder improvement, or a solution that the lanes found.
    probes: Vec<Atom>,
    /// How far below the best solution the bolder improvement lies.
    stride: i64,
}

impl Brancher {
    pub fn new(model: &Model, strategy: &Strategy) -> Self {
        let (answers, helpers): (Vec<IntVar>, Vec<IntVar>) = model.variables().partition(|&x| model.is_answer(x));
        let remaining = [answers, helpers].into_iter().filter(|vars| !vars.is_empty()).map(|vars| {
            let var_order = strategy.var_order.clone().unwrap_or_else(|| match vars.len() {
                ..=MAX_VARIABLES_TO_SCAN => var::first_fail().into(),
                _ => var::input_order().into(),
            });
            Phase::new(vars, var_order, strategy.value_order.clone().unwrap_or_else(|| value::min().into()))
        });
        Self {
            phases: if strategy.leaves_branching_open() { &strategy.hints } else { &strategy.phases }
                .iter()
                .cloned()
                .chain(remaining)
                .collect(),
            style: if strategy.leaves_branching_open() { Style::GuidedActivity } else { Style::Phases },
            is_free: strategy.leaves_branching_open(),
            guide: Vec::new(),
            probes: Vec::new(),
            stride: 0,
        }
    }

    pub fn listens(&self) -> bool {
        self.phases.iter().any(|phase| phase.var_order.listens() || phase.value_order.listens())
    }

    pub fn notify(&mut self, event: SearchEvent, state: &State) {
        for phase in &mut self.phases {
            phase.var_order.notify(event, state);
            phase.value_order.notify(event, state);
        }
    }

    /// Takes note of a solution that the rest of the search must beat, where none costs less than `bound`.
    pub fn improve_on(&mut self, solution: &Domains, cost: IntVar, bound: i64) {
        if self.is_free {
            // While solutions come without a restart between, each asks for twice the gain. Otherwise an objective
            // with a huge range could improve by one at a time.
            let best = solution.min(cost);
            let was_met = self.probes.iter().any(|&probe| solution.is_true(probe));
            self.stride = if was_met { self.stride.saturating_mul(2) } else { 1 }.min((best - bound) / 2).max(1);
            self.probes = vec![cost.le(best - self.stride)];
            self.guide = solution.minima(solution.len());
        }
    }

    /// Takes note of a solution that another search found.
    pub fn guide_by(&mut self, values: &[i64]) {
        (self.guide, self.probes) = (values.to_vec(), Vec::new());
    }

    pub fn try_first(&mut self, atoms: Vec<Atom>) {
        self.probes = atoms;
    }

    pub fn set_style(&mut self, style: Style) {
        self.style = style;
    }

    pub fn follows_activity(&self) -> bool {
        self.is_free && self.style != Style::Phases
    }

    pub fn restart(&mut self) {
        self.probes.clear();
    }

    /// The next branch, or `None` if every variable is fixed.
    #[inline]
    pub fn choose(&mut self, engine: &mut Engine, shared: &Shared, mut cursor: Cursor) -> Option<(Atom, Cursor)> {
        let guide = if self.style == Style::GuidedActivity { &self.guide[..] } else { &[] };
        if self.is_free && engine.learns() {
            if let Some(&probe) = self.probes.iter().find(|&&probe| engine.domains().truth(probe).is_none()) {
                return Some((probe, cursor));
            }
            if self.style != Style::Phases
                && let Some(atom) = engine.most_active()
            {
                let is_against_guide = guide.get(atom.var().index()).is_some_and(|&value| !atom.holds_for(value));
                return Some((if is_against_guide { !atom } else { atom }, cursor));
            }
        }
        let state = State { engine, shared };
        for (phase, Phase { vars, var_order, value_order }) in
            self.phases.iter_mut().enumerate().skip(cursor.phase.into())
        {
            let start = if phase == cursor.phase.into() { cursor.position as usize } else { 0 };
            let Some(fixed) = vars[start..].iter().position(|&x| !state.is_fixed(x)) else { continue };
            if let Ok(phase) = u8::try_from(phase) {
                cursor = Cursor { phase, position: (start + fixed) as u32 };
            }
            let vars = &vars[start + fixed..];
            // A heuristic that breaks its contract costs time, and never an answer.
            let x = Some(var_order.select(&state, vars)).filter(|&x| !state.is_fixed(x)).unwrap_or(vars[0]);
            let guided = guide.get(x.index()).map(|&value| x.base().eq(value)).filter(|&atom| !state.is_false(atom));
            let atom = guided.unwrap_or_else(|| value_order.branch(&state, x));
            let atom = if state.truth(atom).is_none() { atom } else { x.eq(state.min(x)) };
            return Some((as_bound(&state, atom), cursor));
        }
        None
    }
}

/// Says `x = v` as a bound if `x` is wide and `v` is at an end, so that neither branch needs a hole.
#[inline]
pub(super) fn as_bound(domains: &Domains, atom: Atom) -> Atom {
    let x = atom.var();
    match (domains.cell(x.index()).bits, atom.test()) {
        (0, Test::Equal) if atom.value == domains.min(x) => x.le(atom.value),
        (0, Test::Equal) if atom.value == domains.max(x) => x.ge(atom.value),
        _ => atom,
    }
}
