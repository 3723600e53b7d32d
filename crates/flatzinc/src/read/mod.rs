//! Reads FlatZinc in one pass, with no syntax tree and no recursion.

mod expressions;
mod names;
mod scanner;

use csp_core::Domain;
use smallvec::SmallVec;

use self::names::Names;
pub(crate) use self::scanner::quote;
use self::scanner::{Number, Scanner};
use crate::Error;
use crate::predicates::{Checked, Predicate};
use crate::program::{Call, Goal, Output, Program, UNBOUNDED, Value, Var};

/// The largest FlatZinc file that is read, in MiB. Offsets into the text and its lists are 32 bits wide.
pub const MAX_TEXT_MIB: u64 = 2048;

const NO_FLOATS: &str = "csp solves integer and Boolean models, and has no float variables";
const NO_SETS: &str = "csp has no set variables; `minizinc --solver csp` turns those of a model into Booleans";

/// The type of a declaration, or of its elements.
enum Type {
    Bool,
    /// With its values, if it names them.
    Int(Option<Domain>),
    Float,
    Set,
}

struct Reader<'t> {
    scanner: Scanner<'t>,
    names: Names<'t>,
    checked: Checked,
    program: Program<'t>,
}

impl<'t> Program<'t> {
    /// Reads the text of a FlatZinc file.
    pub fn read(text: &'t str) -> Result<Self, Error> {
        if text.len() as u64 > MAX_TEXT_MIB << 20 {
            return Err(Error::at(text, 0, format!("the input is larger than the limit of {MAX_TEXT_MIB} MiB")));
        }
        let program = Program { text, domains: vec![(0..=0).into()], names: vec!["0"], ..Program::default() };
        let mut reader =
            Reader { scanner: Scanner::new(text), names: Names::new(text.len()), checked: Checked::default(), program };
        reader.items()?;
        Ok(reader.program)
    }
}

impl<'t> Reader<'t> {
    fn items(&mut self) -> Result<(), Error> {
        if self.scanner.peek() == b'{' {
            let cause = "FlatZinc in JSON is not read; flatten the model with `--solver csp`";
            return Err(self.scanner.error_at(self.scanner.offset(), cause));
        }
        let mut has_goal = false;
        while !self.scanner.is_at_end() {
            let offset = self.scanner.offset();
            if self.scanner.take_word("constraint") {
                self.constraint()?;
            } else if self.scanner.take_word("solve") {
                if std::mem::replace(&mut has_goal, true) {
                    return Err(self.scanner.error_at(offset, "a file may have only one solve item"));
                }
                self.goal()?;
            } else if self.scanner.take_word("predicate") {
                self.scanner.name("a name")?;
                if self.scanner.peek() != b'(' {
                    return Err(self.scanner.unexpected("`(`"));
                }
                self.scanner.skip_parentheses()?;
            } else if ["include", "output", "enum", "function"].iter().any(|word| self.scanner.take_word(word)) {
                let cause = "this is MiniZinc, not FlatZinc; run it with `minizinc --solver csp`";
                return Err(self.scanner.error_at(offset, cause));
            } else {
                self.declaration()?;
            }
            self.scanner.expect(";")?;
        }
        if has_goal { Ok(()) } else { Err(self.scanner.unexpected("a solve item")) }
    }

    fn constraint(&mut self) -> Result<(), Error> {
        let offset = self.scanner.offset();
        let name = self.scanner.name("a predicate")?;
        self.scanner.expect("(")?;
        let (mut arguments, mut offsets) = (SmallVec::<[Value; 8]>::new(), SmallVec::<[usize; 8]>::new());
        while !self.scanner.take(")") {
            offsets.push(self.scanner.offset());
            arguments.push(self.expression()?);
            self.separator(b')')?;
        }
        let predicate = Predicate::find(name, arguments.len()).map_err(|cause| {
            let is_on_floats = name.contains("float");
            self.scanner.error_at(offset, if is_on_floats { NO_FLOATS.to_owned() } else { cause })
        })?;
        predicate
            .check(&self.program, &arguments, &mut self.checked)
            .map_err(|(argument, cause)| self.scanner.error_at(offsets[argument], cause))?;
        let (arguments, wants_holes) = (self.store(&arguments), self.marks()?.wants_holes);
        self.program.calls.push(Call { predicate, arguments, wants_holes, offset: offset as u32 });
        Ok(())
    }

    fn goal(&mut self) -> Result<(), Error> {
        while self.scanner.take("::") {
            let annotation = self.annotation()?;
            self.program.search.push(annotation);
        }
        let goal = if self.scanner.take_word("satisfy") {
            return Ok(());
        } else if self.scanner.take_word("minimize") {
            Goal::Minimise
        } else if self.scanner.take_word("maximize") {
            Goal::Maximise
        } else {
            return Err(self.scanner.unexpected("`satisfy`, `minimize` or `maximize`"));
        };
        let (offset, objective) = (self.scanner.offset(), self.expression()?);
        if objective.var().is_none() && objective.constant().is_none() {
            let cause = format!("the objective must be an integer, not {}", objective.kind());
            return Err(self.scanner.error_at(offset, cause));
        }
        self.program.goal = goal(objective);
        Ok(())
    }

    fn declaration(&mut self) -> Result<(), Error> {
        let start = self.scanner.offset();
        let len = if self.scanner.take_word("array") { Some(self.array_len()?) } else { None };
        let is_var = self.scanner.take_word("var");
        let kind = self.declared_type(if is_var || len.is_some() { "a type" } else { "an item" })?;
        if is_var && matches!(kind, Type::Float) {
            return Err(self.scanner.error_at(start, NO_FLOATS));
        }
        self.scanner.expect(":")?;
        let (name_offset, name) = (self.scanner.offset(), self.scanner.name("a name")?);
        let marks = self.marks()?;
        let value = match (self.scanner.peek(), kind) {
            (b';', Type::Set) if is_var => return Err(self.scanner.error_at(start, NO_SETS)),
            (b';', Type::Bool) if is_var && len.is_none() => Value::BoolVar(self.variable(name, (0..=1).into())),
            (b';', Type::Int(domain)) if is_var && len.is_none() => {
                Value::IntVar(self.variable(name, domain.unwrap_or_else(|| (-UNBOUNDED..=UNBOUNDED).into())))
            }
            (b'=', kind) => self.definition(&kind, is_var, len)?,
            _ => return Err(self.scanner.unexpected(if is_var && len.is_none() { "`;`" } else { "`=`" })),
        };
        if !self.names.declare(name, value) {
            return Err(self.scanner.error_at(name_offset, format!("{} is declared twice", quote(name))));
        }
        let Some(dimensions) = marks.output else { return Ok(()) };
        let cells = dimensions.iter().fold(1, |cells: u64, range| cells.saturating_mul(range.size()));
        if len != (!dimensions.is_empty()).then_some(cells) {
            let cause = format!("the output annotation does not fit the shape of {}", quote(name));
            return Err(self.scanner.error_at(name_offset, cause));
        }
        let values = if let Value::Array(span) = value { span } else { self.store(&[value]) };
        self.program.outputs.push(Output { name, dimensions, values });
        Ok(())
    }

    fn array_len(&mut self) -> Result<u64, Error> {
        self.scanner.expect("[")?;
        let offset = self.scanner.offset();
        if self.scanner.integer()? != 1 {
            return Err(self.scanner.error_at(offset, "the indices of a FlatZinc array start at 1"));
        }
        self.scanner.expect("..")?;
        let len = self.scanner.integer()?.max(0).unsigned_abs();
        self.scanner.expect("]")?;
        self.scanner.expect_word("of").map(|()| len)
    }

    fn declared_type(&mut self, wanted: &str) -> Result<Type, Error> {
        let is_set = self.scanner.take_word("set");
        if is_set {
            self.scanner.expect_word("of")?;
        }
        let kind = match self.scanner.peek() {
            b'{' => Type::Int(Some(self.listed_set()?)),
            b'0'..=b'9' | b'-' | b'+' => {
                let min = self.scanner.number()?;
                self.scanner.expect("..")?;
                match (min, self.scanner.number()?) {
                    (Number::Int(min), Number::Int(max)) => Type::Int(Some((min..=max).into())),
                    _ => Type::Float,
                }
            }
            _ if self.scanner.take_word("bool") => Type::Bool,
            _ if self.scanner.take_word("int") => Type::Int(None),
            _ if self.scanner.take_word("float") => Type::Float,
            _ => return Err(self.scanner.unexpected(wanted)),
        };
        Ok(if is_set { Type::Set } else { kind })
    }

    fn variable(&mut self, name: &'t str, domain: Domain) -> Var {
        self.program.names.push(name);
        self.program.domains.push(domain);
        self.program.domains.len() as Var - 1
    }

    /// The right side of a declaration. Its elements are narrowed to the declared type.
    fn definition(&mut self, kind: &Type, is_var: bool, len: Option<u64>) -> Result<Value, Error> {
        self.scanner.expect("=")?;
        let (offset, value) = (self.scanner.offset(), self.expression()?);
        let Program { values, domains, .. } = &mut self.program;
        let misfit = |cause| Err(self.scanner.error_at(offset, cause));
        let elements = match (value, len) {
            (Value::Array(span), Some(len)) if u64::from(span.len) == len => {
                &values[span.start as usize..][..span.len as usize]
            }
            (Value::Array(span), Some(len)) => return misfit(format!("expected {len} elements, found {}", span.len)),
            (_, Some(_)) => return misfit(format!("expected an array, found {}", value.kind())),
            (_, None) => std::slice::from_ref(&value),
        };
        for &element in elements {
            match (kind, element) {
                (Type::Int(Some(domain)), Value::Int(value)) if !domain.contains(value) => domains[0] = (1..1).into(),
                (Type::Int(Some(domain)), Value::IntVar(var)) if is_var => {
                    domains[var as usize] = domains[var as usize].intersection(domain);
                }
                (Type::Int(_), Value::IntVar(_)) | (Type::Bool, Value::BoolVar(_)) if is_var => {}
                (Type::Int(_) | Type::Float, Value::Int(_))
                | (Type::Bool, Value::Bool(_))
                | (Type::Float, Value::Float(_))
                | (Type::Set, Value::Set(_)) => {}
                _ => return misfit(format!("{} does not fit the declared type", element.kind())),
            }
        }
        Ok(value)
    }
}
