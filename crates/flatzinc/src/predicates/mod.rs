//! The predicates that a constraint item may call.

mod builtins;
mod globals;

use std::sync::LazyLock;

use csp_core::{Constraint, Domain};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::program::{Call, Program, Span, Value};
use crate::read::quote;
use crate::simplify::{Literal, Problem, View};
use crate::translate::Builder;

/// The long arrays that have passed for a letter of a signature. Thousands of calls may share one table.
pub(crate) type Checked = FxHashSet<(Span, u8)>;
/// A shorter array is checked sooner than it is looked up.
const MAX_RECHECKED: u32 = 64;

/// A predicate, and how to state it.
pub(crate) struct Predicate {
    name: &'static str,
    /// A letter for each argument: `i` an integer, `v` an integer variable, `b` a Boolean variable, `s` a set.
    /// A capital is an array of those, and `=` after one gives it the length of the argument before.
    signature: &'static str,
    pub meaning: Meaning,
}

#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    /// Is stated in the simplifier's own terms.
    Simple(fn(&mut Problem, Arguments)),
    /// The same for a predicate that also has the forms `_reif` and `_imp`.
    Logical(fn(&mut Problem, Arguments, Control)),
    /// Passes the simplifier by, and goes to a constraint of the core.
    Global(fn(&mut Builder, Arguments) -> Constraint),
}

/// Where a constraint must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Control {
    /// It must hold where this does.
    pub condition: Literal,
    /// Whether it must also fail where the condition does.
    pub is_reified: bool,
}

impl Control {
    pub const ALWAYS: Self = Self::only_if(Literal::TRUE);

    pub const fn only_if(condition: Literal) -> Self {
        Self { condition, is_reified: false }
    }

    pub const fn exactly_if(condition: Literal) -> Self {
        Self { condition, is_reified: true }
    }
}

const fn simple(name: &'static str, signature: &'static str, state: fn(&mut Problem, Arguments)) -> Predicate {
    Predicate { name, signature, meaning: Meaning::Simple(state) }
}

impl Predicate {
    /// The predicate of this name that takes `arity` arguments, or why there is none.
    pub fn find(name: &str, arity: usize) -> Result<&'static Self, String> {
        type Overloads = SmallVec<[(usize, &'static Predicate); 2]>;
        static BY_NAME: LazyLock<FxHashMap<&str, Overloads>> = LazyLock::new(|| {
            let mut by_name = FxHashMap::<_, SmallVec<_>>::default();
            for predicate in builtins::BUILTINS.iter().chain(globals::GLOBALS) {
                let arity = predicate.signature.replace('=', "").len();
                by_name.entry(predicate.name).or_default().push((arity, predicate));
            }
            by_name
        });
        let Some(overloads) = BY_NAME.get(name) else {
            return Err(format!("unknown predicate {}; flatten the model with `--solver csp`", quote(name)));
        };
        let found = overloads.iter().find(|overload| overload.0 == arity);
        found
            .map(|overload| overload.1)
            .ok_or_else(|| format!("`{name}` takes {} arguments, not {arity}", overloads[0].0))
    }

    /// Checks the types of as many arguments as the predicate takes. A fault comes with its argument's index.
    pub fn check(&self, program: &Program, arguments: &[Value], checked: &mut Checked) -> Result<(), (usize, String)> {
        let mut next = 0;
        for letter in self.signature.bytes() {
            if letter == b'=' {
                let [before, len] = [next - 2, next - 1].map(|index| program.elements(&arguments[index]).len());
                if before != len {
                    return Err((next - 1, format!("`{}` needs {before} elements here, not {len}", self.name)));
                }
                continue;
            }
            let argument = &arguments[next];
            let (fits, wanted): (fn(&Value) -> bool, _) = match letter.to_ascii_lowercase() {
                b'i' => (|value| matches!(value, Value::Int(_)), "integer constant"),
                b'v' => (|value| matches!(value, Value::Int(_) | Value::IntVar(_)), "integer"),
                b'b' => (|value| matches!(value, Value::Bool(_) | Value::BoolVar(_)), "Boolean"),
                _ => (|value| matches!(value, Value::Set(_)), "set"),
            };
            let is_array = letter.is_ascii_uppercase();
            let misfit = match argument {
                Value::Array(span) if is_array && span.len > MAX_RECHECKED && !checked.insert((*span, letter)) => None,
                Value::Array(span) if is_array => program[*span].iter().find(|value| !fits(value)),
                single => Some(single).filter(|value| is_array || !fits(value)),
            };
            if let Some(misfit) = misfit {
                let wanted = if is_array { format!("an array of {wanted}s") } else { format!("one {wanted}") };
                return Err((next, format!("`{}` needs {wanted} here, not {}", self.name, misfit.kind())));
            }
            next += 1;
        }
        Ok(())
    }
}

/// The arguments of a call, by index. Their types have been checked.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'p> {
    pub program: &'p Program<'p>,
    pub call: &'p Call,
}

impl<'p> Arguments<'p> {
    /// The elements of an array, or a single argument by itself.
    pub fn values(self, index: usize) -> &'p [Value] {
        self.program.elements(&self.program[self.call.arguments][index])
    }

    pub fn int(self, index: usize) -> i64 {
        self.view(index).offset
    }

    pub fn ints(self, index: usize) -> impl ExactSizeIterator<Item = i64> + Clone + 'p {
        self.views(index).map(|view| view.offset)
    }

    pub fn view(self, index: usize) -> View {
        self.values(index)[0].into()
    }

    pub fn views(self, index: usize) -> impl ExactSizeIterator<Item = View> + Clone + 'p {
        self.values(index).iter().map(|&value| value.into())
    }

    pub fn literal(self, index: usize) -> Literal {
        self.view(index).at_least(1)
    }

    pub fn literals(self, index: usize) -> impl Iterator<Item = Literal> + 'p {
        self.views(index).map(|view| view.at_least(1))
    }

    pub fn sets(self, index: usize) -> impl Iterator<Item = &'p Domain> {
        self.values(index).iter().map(|value| match value {
            Value::Set(set) => &self.program.sets[*set as usize],
            _ => unreachable!("the signature was checked"),
        })
    }

    pub fn set(self, index: usize) -> &'p Domain {
        self.sets(index).next().expect("the signature was checked")
    }

    pub fn span(self, index: usize) -> Span {
        match self.program[self.call.arguments][index] {
            Value::Array(span) => span,
            _ => unreachable!("the signature was checked"),
        }
    }

    /// Where a [`Meaning::Logical`] predicate must hold, going by its name and last argument.
    pub fn control(self) -> Control {
        let last = || self.literal(self.call.arguments.len as usize - 1);
        match self.call.predicate.name {
            name if name.ends_with("_reif") => Control::exactly_if(last()),
            name if name.ends_with("_imp") => Control::only_if(last()),
            _ => Control::ALWAYS,
        }
    }
}
