//! The automaton unrolled into layers (Pesant, 2004), each a bit set of the states that lie on an accepting run.
//!
//! Transitions with the same symbols and the same distance between their states move as one rotation of a word.
//! Only layers next to a change are revisited. Reasons are minimal, as for decision diagrams (Gange et al., 2011).

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Automaton, Transition};
use crate::engine::ones;
use crate::model::{Assignment, Atom, IntVar};
use crate::propagator::{Conflict, Context, Propagator, Setup, Trailed, Wake, Why};

/// The payload of a failure. That of a removal is its layer times 64, plus the bit of its symbol.
const NO_RUN: u32 = u32::MAX;

/// On any of `symbols`, the `states` of one word lead to themselves, rotated, in another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    symbols: u64,
    from: u16,
    to: u16,
    rotation: u32,
    states: u64,
}

#[derive(Clone)]
pub(super) struct Moves {
    /// The symbol that bit 0 stands for.
    first: i64,
    list: Arc<[Move]>,
}

impl Moves {
    /// Returns `None` unless the symbols fit a word.
    pub fn new(automaton: &Automaton) -> Option<Self> {
        let symbols = || automaton.transitions.iter().map(|transition| transition.1);
        let first = symbols().min().filter(|&first| symbols().all(|symbol| symbol.abs_diff(first) < 64))?;
        let first = Some(first).filter(|first| first.unsigned_abs() <= crate::MAX_VALUE as u64)?;
        let mut transitions = automaton.transitions.to_vec();
        transitions.sort_unstable_by_key(|&(from, _, to)| (from, to));
        let single = |same: &[Transition]| {
            let (from, _, to) = same[0];
            let symbols = same.iter().fold(0, |symbols, transition| symbols | 1 << (transition.1 - first));
            let rotation = (to.wrapping_sub(from) % 64) as u32;
            Move { symbols, from: (from / 64) as u16, to: (to / 64) as u16, rotation, states: 1 << (from % 64) }
        };
        let mut singles: Vec<Move> = transitions.chunk_by(|a, b| (a.0, a.2) == (b.0, b.2)).map(single).collect();
        singles.sort_unstable();
        let groups = singles.chunk_by(|a, b| Move { states: b.states, ..*a } == *b);
        let list = groups.map(|same| Move { states: same.iter().fold(0, |all, one| all | one.states), ..same[0] });
        Some(Self { first, list: list.collect() })
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Where `symbols` lead from `states`.
    #[inline(always)]
    fn forward<const W: usize>(&self, states: &[u64; W], symbols: u64) -> [u64; W] {
        let mut next = [0; W];
        for step in self.list.iter() {
            let moving = if step.symbols & symbols != 0 { states[step.from as usize % W] & step.states } else { 0 };
            next[step.to as usize % W] |= moving.rotate_left(step.rotation);
        }
        next
    }

    /// Those of `states` that `symbols` lead into `next`, and the symbols of the moves that do so.
    #[inline(always)]
    fn backward<const W: usize>(&self, states: &[u64; W], symbols: u64, next: &[u64; W]) -> ([u64; W], u64) {
        let (mut sources, mut used) = ([0; W], 0);
        for step in self.list.iter() {
            let from = step.from as usize % W;
            let moving = next[step.to as usize % W].rotate_right(step.rotation) & step.states & states[from];
            let moving = if step.symbols & symbols != 0 { moving } else { 0 };
            sources[from] |= moving;
            used |= if moving != 0 { step.symbols } else { 0 };
        }
        (sources, used)
    }
}

/// The propagator for automata whose states fit `W` words.
#[derive(Clone)]
pub(super) struct Layers<const W: usize> {
    vars: Vec<IntVar>,
    automaton: Automaton,
    moves: Moves,
    start: [u64; W],
    accepting: [u64; W],
    /// The live states before each variable, and after the last.
    live: Trailed,
    /// By variable: the symbols that `live` takes it to have, or 0 before the first run.
    seen: Trailed,
    /// The layers that the forward pass revised, each with its symbols.
    revised: Vec<(usize, u64)>,
}

impl<const W: usize> Layers<W> {
    pub fn new(vars: Vec<IntVar>, automaton: Automaton, moves: Moves) -> Self {
        let set_of = |states: &[usize]| {
            let mut set = [0; W];
            states.iter().for_each(|state| set[state / 64] |= 1 << (state % 64));
            set
        };
        let (start, accepting, unset) = (set_of(&[automaton.start]), set_of(&automaton.accepting), Trailed::default());
        Self { vars, automaton, moves, start, accepting, live: unset, seen: unset, revised: Vec::new() }
    }

    #[inline(always)]
    fn live(&self, cx: &impl Context, layer: usize) -> [u64; W] {
        std::array::from_fn(|word| cx.load(self.live.at(layer * W + word)))
    }

    /// Keeps only `states` in a layer, and says whether that dropped any.
    #[inline(always)]
    fn narrow(&self, cx: &mut impl Context, layer: usize, states: [u64; W]) -> bool {
        let old = self.live(cx, layer);
        (0..W).for_each(|word| cx.store(self.live.at(layer * W + word), old[word] & states[word]));
        (0..W).any(|word| old[word] & !states[word] != 0)
    }
}

impl<const W: usize> Propagator for Layers<W> {
    fn scope(&self) -> Vec<IntVar> {
        self.vars.clone()
    }

    fn holds(&self, values: Assignment) -> bool {
        self.automaton.accepts(values.values(&self.vars))
    }

    fn attach(&mut self, setup: &mut Setup) {
        setup.wake_on_each(&self.vars, Wake::Domain);
        setup.idempotent();
        let between = std::iter::repeat_n(!0, (self.vars.len() - 1) * W);
        self.live = setup.trailed_block(self.start.into_iter().chain(between).chain(self.accepting));
        self.seen = setup.trailed_block(self.vars.iter().map(|_| 0));
    }

    fn propagate(&mut self, cx: &mut impl Context) -> Result<(), Conflict> {
        let (first, mut has_changed) = (self.moves.first, false);
        self.revised.clear();
        for (layer, &x) in self.vars.iter().enumerate() {
            let (symbols, seen) = (cx.word(x, first), cx.load(self.seen.at(layer)));
            if symbols == seen && seen != 0 && !has_changed {
                continue;
            }
            if seen == 0 {
                cx.set_min(x, first, |why| why.always())?;
                cx.set_max(x, first + 63, |why| why.always())?;
            }
            self.revised.push((layer, symbols));
            has_changed = self.narrow(cx, layer + 1, self.moves.forward(&self.live(cx, layer), symbols));
            if self.live(cx, layer + 1) == [0; W] {
                return cx.fail(|why| why.later(NO_RUN));
            }
        }
        while let Some((layer, symbols)) = self.revised.pop() {
            let (sources, used) = self.moves.backward(&self.live(cx, layer), symbols, &self.live(cx, layer + 1));
            if self.narrow(cx, layer, sources) && self.revised.last().map_or(0, |entry| entry.0 + 1) < layer {
                self.revised.push((layer - 1, cx.load(self.seen.at(layer - 1))));
            }
            cx.store(self.seen.at(layer), symbols & used);
            if symbols & !used != 0 {
                let payload = |value: i64| 64 * layer as u32 + (value - first) as u32;
                cx.remove_word(self.vars[layer], first, !used, |value, why| why.later(payload(value)))?;
            }
        }
        Ok(())
    }

    fn explain(&self, _: Atom, payload: u32, why: &mut Why) {
        let (first, assumed_layer, assumed) = (self.moves.first, payload as usize / 64, 1 << (payload % 64));
        // The states after each variable from which a run could still accept, last first.
        let mut hopeful = SmallVec::<[[u64; W]; 64]>::new();
        hopeful.push(self.accepting);
        for (layer, &x) in self.vars.iter().enumerate().skip(1).rev() {
            let symbols = if layer == assumed_layer { assumed } else { why.word(x, first) };
            hopeful.push(self.moves.backward(&[!0; W], symbols, &hopeful[hopeful.len() - 1]).0);
        }
        // Every symbol is let through, unless it would lead to such a state.
        why.always();
        let mut reached = self.start;
        for (layer, (&x, hopeful)) in self.vars.iter().zip(hopeful.iter().rev()).enumerate() {
            let mut symbols = assumed;
            if layer != assumed_layer {
                symbols = why.root_word(x, first);
                let barred = self.moves.backward(&reached, symbols, hopeful).1 & symbols;
                if barred != 0 {
                    why.add_absent(x, ones(barred).map(|bit| first + i64::from(bit)));
                }
                symbols &= !barred;
            }
            reached = self.moves.forward(&reached, symbols);
            if reached == [0; W] {
                break;
            }
        }
    }
}
