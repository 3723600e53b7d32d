//! Counts of the work that searches did.

use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

/// What learning a clause, and watching it afterwards, costs in steps of propagation. Measured from 200 to 700.
const STEPS_PER_NOGOOD: u64 = 300;

/// A way of searching.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Many search nodes at once, in vector lanes.
    Lanes,
    /// The trail engine, without learning.
    Backtracking,
    /// The trail engine, learning clauses.
    Learning,
    /// Local search. Its nodes are placements and repairs, and its failures are repairs that gained nothing.
    Local,
}

impl Method {
    const ALL: [Self; 4] = [Self::Lanes, Self::Backtracking, Self::Learning, Self::Local];
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lanes => "lanes",
            Self::Backtracking => "backtracking",
            Self::Learning => "learning",
            Self::Local => "local",
        })
    }
}

/// Totals over searches. They add up with `+=`, and display as `name: value` lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// Branches taken, left and right.
    pub nodes: u64,
    /// Dead ends met.
    pub failures: u64,
    /// Solutions met.
    pub solutions: u64,
    /// Times that the search began again.
    pub restarts: u64,
    /// Clauses learnt.
    pub nogoods: u64,
    /// Steps of propagation on the trail engine: changes passed on and propagators run.
    pub propagations: u64,
    /// The most decisions in force at once.
    pub peak_depth: u64,
    /// The work of the lanes and of local search, in steps of propagation.
    pub(crate) other_steps: u64,
    /// A bit for each method that ran.
    methods: u8,
}

impl Statistics {
    /// The methods that ran.
    pub fn methods(&self) -> impl Iterator<Item = Method> + use<> {
        let methods = self.methods;
        Method::ALL.into_iter().filter(move |&method| methods >> method as u8 & 1 == 1)
    }

    /// The work of all methods in one unit, of which a core does some tens of millions a second.
    ///
    /// It is counted and not timed, so it is the same on any machine.
    pub fn work(&self) -> u64 {
        self.propagations + self.other_steps + self.bookkeeping()
    }

    /// The work that goes into nodes and nogoods, apart from propagation.
    #[inline]
    pub(crate) fn bookkeeping(&self) -> u64 {
        self.nodes + STEPS_PER_NOGOOD * self.nogoods
    }

    pub(crate) fn note(&mut self, method: Method) {
        self.methods |= 1 << method as u8;
    }
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.solutions += other.solutions;
        self.restarts += other.restarts;
        self.nogoods += other.nogoods;
        self.propagations += other.propagations;
        self.other_steps += other.other_steps;
        self.peak_depth = self.peak_depth.max(other.peak_depth);
        self.methods |= other.methods;
    }
}

impl Sum for Statistics {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let methods: Vec<String> = self.methods().map(|method| method.to_string()).collect();
        writeln!(f, "methods: {}", if methods.is_empty() { "none".to_owned() } else { methods.join(", ") })?;
        writeln!(f, "nodes: {}", self.nodes)?;
        writeln!(f, "failures: {}", self.failures)?;
        writeln!(f, "solutions: {}", self.solutions)?;
        writeln!(f, "restarts: {}", self.restarts)?;
        writeln!(f, "nogoods: {}", self.nogoods)?;
        writeln!(f, "propagations: {}", self.propagations)?;
        write!(f, "peak depth: {}", self.peak_depth)
    }
}
