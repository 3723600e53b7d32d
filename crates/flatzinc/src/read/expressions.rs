//! Expressions and annotations.

use csp_core::Domain;

use super::Reader;
use super::scanner::{Number, quote};
use crate::Error;
use crate::program::{Annotation, Span, Value};

/// Annotations of variables and constraints that call for neither action nor a warning.
const HARMLESS: &[&str] = &[
    "add_to_output",
    "var_is_introduced",
    "is_defined_var",
    "defines_var",
    "bounds",
    "bounds_propagation",
    "value_propagation",
    "domain_change_constraint",
    "is_reverse_map",
    "maybe_partial",
    "no_cse",
    "doc_comment",
    "expression_name",
    "constraint_name",
];
const HARMLESS_PREFIXES: [&str; 3] = ["mzn_", "ctx_", "promise_"];
/// More warnings than this would tell a user nothing.
const MAX_UNKNOWN_ANNOTATIONS: usize = 20;

/// What the annotations of a variable or constraint say.
#[derive(Default)]
pub(super) struct Marks {
    /// The index sets to print it with, if it is printed.
    pub output: Option<Vec<Domain>>,
    pub wants_holes: bool,
}

/// An array or annotation whose end is yet to come.
struct Open<'t> {
    annotation: Option<&'t str>,
    /// Where its elements begin on the stack.
    first: usize,
}

impl<'t> Reader<'t> {
    /// A constant, a name, or an array of those.
    #[inline]
    pub(super) fn expression(&mut self) -> Result<Value, Error> {
        if !self.scanner.take("[") {
            return self.scalar();
        }
        let start = self.program.values.len();
        while !self.scanner.take("]") {
            let element = self.scalar()?;
            self.program.values.push(element);
            self.separator(b']')?;
        }
        Ok(Value::Array(self.span_from(start)))
    }

    /// Takes a comma, unless the list ends here.
    #[inline]
    pub(super) fn separator(&mut self, end: u8) -> Result<(), Error> {
        if self.scanner.take(",") || self.scanner.peek() == end {
            return Ok(());
        }
        Err(self.scanner.unexpected(&format!("`,` or `{}`", char::from(end))))
    }

    fn span_from(&self, start: usize) -> Span {
        Span { start: start as u32, len: (self.program.values.len() - start) as u32 }
    }

    pub(super) fn store(&mut self, values: &[Value]) -> Span {
        let start = self.program.values.len();
        self.program.values.extend_from_slice(values);
        self.span_from(start)
    }

    #[inline]
    fn scalar(&mut self) -> Result<Value, Error> {
        match self.scanner.peek() {
            b'0'..=b'9' | b'-' | b'+' => match self.scanner.number()? {
                Number::Int(min) if self.scanner.take("..") => {
                    let max = self.scanner.integer()?;
                    Ok(self.keep_set((min..=max).into()))
                }
                Number::Int(value) => Ok(Value::Int(value)),
                Number::Float(value) if self.scanner.take("..") => self.scanner.number().map(|_| Value::Float(value)),
                Number::Float(value) => Ok(Value::Float(value)),
            },
            b'{' => self.listed_set().map(|set| self.keep_set(set)),
            b'"' => self.scanner.skip_string().map(|()| Value::Text),
            _ => {
                let offset = self.scanner.offset();
                let name = self.scanner.name("a value")?;
                let undeclared = || self.scanner.error_at(offset, format!("{} is not declared", quote(name)));
                let value = self.names.get(name).ok_or_else(undeclared)?;
                self.subscripted(value)
            }
        }
    }

    #[inline]
    fn subscripted(&mut self, value: Value) -> Result<Value, Error> {
        let (Value::Array(array), b'[') = (value, self.scanner.peek()) else { return Ok(value) };
        self.scanner.expect("[")?;
        let (offset, index) = (self.scanner.offset(), self.scanner.integer()?);
        self.scanner.expect("]")?;
        let element = usize::try_from(index - 1).ok().and_then(|index| self.program[array].get(index).copied());
        element.ok_or_else(|| self.scanner.error_at(offset, format!("index {index} is outside 1..{}", array.len)))
    }

    fn keep_set(&mut self, set: Domain) -> Value {
        self.program.sets.push(set);
        Value::Set(self.program.sets.len() as u32 - 1)
    }

    pub(super) fn listed_set(&mut self) -> Result<Domain, Error> {
        self.scanner.expect("{")?;
        let mut members = Vec::new();
        while !self.scanner.take("}") {
            members.push(self.scanner.integer()?);
            self.separator(b'}')?;
        }
        Ok(members.into())
    }

    /// The annotations of a variable or constraint.
    #[inline]
    pub(super) fn marks(&mut self) -> Result<Marks, Error> {
        let mut marks = Marks::default();
        while self.scanner.take("::") {
            if self.scanner.peek() == b'"' {
                self.scanner.skip_string()?;
                continue;
            }
            match self.scanner.name("an annotation")? {
                "output_var" => marks.output = Some(Vec::new()),
                "output_array" => marks.output = Some(self.index_sets()?),
                "domain" | "domain_propagation" => marks.wants_holes = true,
                name if HARMLESS.contains(&name) || HARMLESS_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) => {
                }
                name => {
                    let unknown = &mut self.program.unknown_annotations;
                    if unknown.len() < MAX_UNKNOWN_ANNOTATIONS && !unknown.contains(&name) {
                        unknown.push(name);
                    }
                }
            }
            if self.scanner.peek() == b'(' {
                self.scanner.skip_parentheses()?;
            }
        }
        Ok(marks)
    }

    fn index_sets(&mut self) -> Result<Vec<Domain>, Error> {
        self.scanner.expect("(")?;
        let (offset, list) = (self.scanner.offset(), self.expression()?);
        self.scanner.expect(")")?;
        let range = |value: &Value| match *value {
            Value::Set(set) => Some(self.program.sets[set as usize].clone()).filter(|set| set.gaps().is_empty()),
            _ => None,
        };
        let ranges: Option<Vec<_>> = self.program.elements(&list).iter().map(range).collect();
        ranges
            .filter(|ranges| !ranges.is_empty())
            .ok_or_else(|| self.scanner.error_at(offset, "`output_array` takes a list of ranges"))
    }

    /// An annotation of the solve item, nested to any depth.
    pub(super) fn annotation(&mut self) -> Result<Value, Error> {
        let (mut open, mut stack) = (Vec::<Open>::new(), Vec::new());
        loop {
            let closer = |list: &Open| if list.annotation.is_some() { ")" } else { "]" };
            let value = if let Some(list) = open.pop_if(|list| self.scanner.take(closer(list))) {
                let elements = self.store(&stack[list.first..]);
                stack.truncate(list.first);
                list.annotation.map_or(Value::Array(elements), |name| self.keep_annotation(name, elements))
            } else if self.scanner.take("[") {
                open.push(Open { annotation: None, first: stack.len() });
                continue;
            } else if matches!(self.scanner.peek(), b'0'..=b'9' | b'-' | b'+' | b'{' | b'"') {
                self.scalar()?
            } else {
                let name = self.scanner.name("an annotation")?;
                if self.scanner.take("(") {
                    open.push(Open { annotation: Some(name), first: stack.len() });
                    continue;
                }
                match self.names.get(name) {
                    Some(value) => self.subscripted(value)?,
                    None => self.keep_annotation(name, Span::default()),
                }
            };
            let Some(list) = open.last() else { return Ok(value) };
            stack.push(value);
            self.separator(closer(list).as_bytes()[0])?;
        }
    }

    fn keep_annotation(&mut self, name: &'t str, arguments: Span) -> Value {
        self.program.annotations.push(Annotation { name, arguments });
        Value::Annotation(self.program.annotations.len() as u32 - 1)
    }
}
