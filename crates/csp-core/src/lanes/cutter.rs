//! Looks at [parts](crate::Part) of a model as the lanes would: where to cut them, and how large they are.

use fastrand::Rng;

use super::compile::Encoding;
use super::cubes::{Cube, Cubes, branching_order};
use super::kernel::InstructionSet;
use super::problem::Literal;
use super::symmetry;
use super::walk::Walk;
use crate::model::{Atom, Claim, Model};

/// The random descents that estimate the size of a tree. A larger problem gets fewer, since each costs more.
const MAX_DESCENTS: usize = 16;
const LITERALS_IN_ALL_DESCENTS: usize = 16_384;

/// Translates between atoms on a model's answer and cubes.
pub struct Cutter<'m> {
    model: &'m Model,
    encoding: Encoding,
    order: Vec<usize>,
}

impl<'m> Cutter<'m> {
    /// The atoms given to the other methods must be among `named`, or have come from this cutter.
    pub fn new(model: &'m Model, assumptions: &[Atom], named: &[Atom]) -> Option<Self> {
        let explicit: Vec<_> = named.iter().map(|atom| atom.var()).collect();
        let encoding = Encoding::new(model, assumptions, &explicit)?;
        Some(Self { model, order: branching_order(&encoding.problem), encoding })
    }

    /// What a literal says, if it speaks of the answer.
    fn atom(&self, literal: Literal) -> Option<Atom> {
        let (var, value) = self.encoding.meaning(literal);
        let x = self.model.variable(var);
        self.model.is_answer(x).then(|| x.equals(value))
    }

    /// The conditions and orbit of each [root](symmetry::roots), if there is a useful symmetry within the answer.
    pub fn symmetric_roots(&self) -> Option<Vec<(Vec<Atom>, Vec<Atom>)>> {
        let (cubes, orbits) = symmetry::roots(&self.encoding.problem, &self.encoding.symmetries(self.model));
        let (mut roots, mut excluded) = (Vec::new(), Vec::new());
        for cube in cubes.iter().rev() {
            let chosen = self.atom(cube.true_literals().next()?)?;
            let orbit: Vec<_> = orbits[cube.class].iter().map(|&literal| self.atom(literal)).collect::<Option<_>>()?;
            let conditions = [&excluded[..], &[chosen]].concat();
            excluded.extend(orbit.iter().map(|&atom| !atom));
            roots.push((conditions, orbit));
        }
        Some(roots)
    }

    /// The propagated cube in which `conditions` hold, or `None` if it fails.
    fn cube(&self, conditions: &[Atom]) -> Option<Cube> {
        let problem = &*self.encoding.problem;
        let mut cube = Cube::whole(problem);
        for &atom in conditions {
            for literal in self.encoding.literals_of(atom.var()) {
                let holds = atom.holds_for(self.encoding.meaning(literal).1);
                let is_required = holds && matches!(atom.claim(), Claim::Equal(_));
                if cube.is_open(literal) && is_required {
                    cube.assert(problem, literal);
                } else if cube.is_true(literal) != holds && (is_required || !holds) {
                    return None;
                } else if !holds {
                    cube.refute(problem, literal);
                }
            }
        }
        cube.propagate(problem).then_some(cube)
    }

    /// The estimated nodes under `conditions` and the atom to branch on there, or `None` if they fail.
    pub fn examine(&self, conditions: &[Atom]) -> Option<(f64, Option<Atom>)> {
        let (cube, problem) = (self.cube(conditions)?, &*self.encoding.problem);
        let others = (0..problem.literals as Literal).filter(|&literal| cube.is_open(literal));
        let branch = cube.choices(problem, &self.order).chain(others).find_map(|literal| self.atom(literal));
        let descents = (LITERALS_IN_ALL_DESCENTS / problem.literals.max(1)).clamp(1, MAX_DESCENTS);
        let mut rng = Rng::with_seed(conditions.len() as u64);
        let nodes: f64 = (0..descents).map(|_| self.descend(cube.clone(), &mut rng)).sum();
        Some((nodes / descents as f64, branch))
    }

    /// Knuth's estimate: the size that the tree would have if every path were like one random path.
    fn descend(&self, mut cube: Cube, rng: &mut Rng) -> f64 {
        let (problem, mut level, mut nodes) = (&*self.encoding.problem, 1.0, 1.0);
        while cube.propagate(problem) {
            let choices: Vec<_> = cube.choices(problem, &self.order).collect();
            let Some(&literal) = rng.choice(&choices) else { break };
            level *= choices.len() as f64;
            nodes += level;
            cube.assert(problem, literal);
        }
        nodes
    }

    /// A walk that tallies the solutions under `conditions` by how much of `orbit` holds, or `None` if they fail.
    pub fn walk(&self, conditions: &[Atom], orbit: &[Atom]) -> Option<Walk> {
        let literals = orbit.iter().flat_map(|&atom| {
            let holds = move |&literal: &Literal| atom.holds_for(self.encoding.meaning(literal).1);
            self.encoding.literals_of(atom.var()).filter(holds)
        });
        let cubes = Cubes::new(self.encoding.problem.clone(), vec![self.cube(conditions)?]);
        Some(Walk::through(cubes, [literals.collect()].into(), InstructionSet::preferred()))
    }
}
