//! Writes solutions as MiniZinc reads them.

use std::fmt::Write;

use csp_core::{Atom, Domain, IntVar, Solution};

use super::builder::Builder;
use crate::program::{Output, Value};
use crate::simplify::View;

/// The part of a solution's text that varies.
#[derive(Clone, Copy)]
enum Field {
    Int(IntVar),
    Bool(Atom),
}

/// The text of a solution, with gaps for the values.
#[derive(Clone, Default)]
pub(crate) struct Printer {
    text: String,
    /// Each with its place in the text.
    fields: Vec<(usize, Field)>,
}

impl Printer {
    pub fn new(builder: &mut Builder) -> Self {
        let (program, mut printer) = (builder.problem.program, Self::default());
        for Output { name, dimensions, values } in &program.outputs {
            printer.text += &format!("{name} = ");
            if !dimensions.is_empty() {
                let ranges: String = dimensions.iter().map(|range| format!("{}, ", set_text(range))).collect();
                printer.text += &format!("array{}d({ranges}[", dimensions.len());
            }
            for (place, &value) in program[*values].iter().enumerate() {
                printer.text += if place > 0 { ", " } else { "" };
                let field = match value {
                    Value::Bool(_) | Value::BoolVar(_) => Field::Bool(builder.atom(View::from(value).at_least(1))),
                    Value::IntVar(var) => Field::Int(builder.var(View::of(var))),
                    Value::Int(value) => Field::Int(IntVar::constant(value)),
                    Value::Set(set) => {
                        printer.text += &set_text(&program.sets[set as usize]);
                        continue;
                    }
                    Value::Float(value) => {
                        printer.text += &format!("{value:?}");
                        continue;
                    }
                    Value::Array(_) | Value::Text | Value::Annotation(_) => unreachable!("no type has these"),
                };
                printer.fields.push((printer.text.len(), field));
            }
            printer.text += if dimensions.is_empty() { ";\n" } else { "]);\n" };
        }
        printer
    }

    /// Appends a line for each output item.
    pub fn print(&self, solution: &Solution, out: &mut String) {
        let mut done = 0;
        out.reserve(2 * self.text.len());
        for &(place, field) in &self.fields {
            out.push_str(&self.text[std::mem::replace(&mut done, place)..place]);
            match field {
                Field::Int(x) => write!(out, "{}", solution.value(x)).expect("a string takes any text"),
                Field::Bool(atom) => out.push_str(if solution.is_true(atom) { "true" } else { "false" }),
            }
        }
        out.push_str(&self.text[done..]);
    }
}

fn set_text(set: &Domain) -> String {
    if set.gaps().is_empty() {
        return format!("{}..{}", set.min(), set.max());
    }
    format!("{{{}}}", set.values().map(|value| value.to_string()).collect::<Vec<_>>().join(", "))
}
