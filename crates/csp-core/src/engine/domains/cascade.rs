//! Clears masks from narrow domains, on and on as that fixes more of them.
//!
//! Whether a domain holds a given value is a coin toss, so the inner loop takes no branch on it. It touches the bits
//! alone; bounds and the trail are brought up to date at the end, and only if nothing failed.

use super::{Change, Domains};

/// Room to work in. Entries past those in use are written to, and then not counted.
#[derive(Clone, Default)]
pub(crate) struct Cascade {
    /// Each variable that lost something, with the bits it had.
    log: Vec<(u32, u64)>,
    fixed: Vec<u32>,
    /// Whether a failure keeps the pruning that led to it, for heuristics and observers to see.
    pub shows_failures: bool,
}

impl Domains {
    /// `masks` gives, for a fixed variable and its bit, what each of its neighbours loses. A failure changes nothing
    /// unless it is to be shown, and gives a fixed variable and the neighbour that it would have emptied.
    #[inline(always)]
    pub(crate) fn cascade<I: ExactSizeIterator<Item = (u32, u64)>>(
        &mut self,
        first: usize,
        masks: impl Fn(usize, u32) -> I,
        Cascade { log, fixed, shows_failures }: &mut Cascade,
    ) -> Result<(), (usize, u32)> {
        let cells = &mut self.cells[..];
        let (mut source, mut logged, mut waiting) = (first, 0, 0);
        let outcome = loop {
            let masks = masks(source, cells[source].bits.trailing_zeros());
            if log.len() < logged + masks.len() {
                log.resize(2 * (logged + masks.len()), (0, 0));
                fixed.resize(log.len(), 0);
            }
            let (log, fixed, first_new) = (&mut log[..], &mut fixed[..], waiting);
            for (var, mask) in masks {
                let bits = &mut cells[var as usize].bits;
                let (old, new) = (*bits, *bits & !mask);
                (*bits, log[logged], fixed[waiting]) = (new, (var, old), var);
                logged += usize::from(new != old);
                // An emptied domain counts as fixed here, and is caught below.
                waiting += usize::from((new != old) & (new & new.wrapping_sub(1) == 0));
            }
            if let Some(&victim) = fixed[first_new..waiting].iter().find(|&&var| cells[var as usize].bits == 0) {
                if !*shows_failures {
                    log[..logged].iter().rev().for_each(|&(var, old)| cells[var as usize].bits = old);
                    return Err((source, victim));
                }
                for &(var, old) in log[..logged].iter().rev() {
                    if cells[var as usize].bits == 0 {
                        cells[var as usize].bits = old;
                    }
                }
                break Err((source, victim));
            }
            if waiting == 0 {
                break Ok(());
            }
            waiting -= 1;
            source = fixed[waiting] as usize;
        };
        self.trail.extend(log[..logged].iter().map(|&(var, old)| {
            let cell = &mut cells[var as usize];
            cell.set_bits(cell.bits);
            Change::of_bits(var, old, cell.bits)
        }));
        outcome
    }
}
