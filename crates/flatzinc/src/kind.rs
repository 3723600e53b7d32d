//! FlatZinc as a kind of puzzle, for the verbs of the command line.

use std::ops::Range;

use csp_core::Domain;
use csp_kit::prelude::*;

use crate::program::{Output, Program, Value};
use crate::{Error, Translation};

/// FlatZinc files. The cells of one are the values of its output items, in order.
pub const KIND: Kind =
    Kind::new("flatzinc", "MiniZinc models, flattened by `minizinc -c --solver csp`", Layout::FILE, parse);

struct FlatZinc {
    model: Model,
    cells: Vec<IntVar>,
    items: Vec<Item>,
    is_satisfaction: bool,
}

/// An output item.
struct Item {
    name: String,
    dimensions: Vec<Domain>,
    is_boolean: bool,
    cells: Range<usize>,
}

fn parse(record: &Record) -> Result<Instance, ReadError> {
    let located = |error| match error {
        Error::Input { line, column, cause } => {
            record.lines[line.min(record.lines.len()) - 1].error(format!("column {column}: {cause}"))
        }
        error => record.first().error(error.to_string()),
    };
    let program = Program::read(record.text.trim_end()).map_err(located)?;
    let Translation { model, cells, .. } = Translation::exact(&program).map_err(located)?;
    let mut items: Vec<Item> = Vec::new();
    for Output { name, dimensions, values } in program.outputs.iter().filter(|output| output.is_numeric(&program)) {
        let start = items.last().map_or(0, |item| item.cells.end);
        let is_boolean = matches!(program[*values], [Value::Bool(_) | Value::BoolVar(_), ..]);
        let cells = start..start + values.len as usize;
        items.push(Item { name: (*name).to_owned(), dimensions: dimensions.clone(), is_boolean, cells });
    }
    Ok(Instance::new(FlatZinc { model, cells, items, is_satisfaction: !program.optimises() }))
}

impl FlatZinc {
    fn item(&self, cell: usize) -> &Item {
        &self.items[self.items.partition_point(|item| item.cells.end <= cell)]
    }
}

impl Puzzle for FlatZinc {
    fn model(&self, model: &mut Model) -> Vec<IntVar> {
        model.clone_from(&self.model);
        self.cells.clone()
    }

    fn draw(&self, marks: &Marks) -> Drawing {
        let line = |item: &Item| {
            let value = |cell| marks.value(cell).map_or("_".to_owned(), |value| self.value_name(cell, value));
            let values = item.cells.clone().map(value).collect::<Vec<_>>().join(", ");
            if item.dimensions.is_empty() {
                format!("{} = {values}", item.name)
            } else {
                format!("{} = [{values}]", item.name)
            }
        };
        Drawing::Text(self.items.iter().map(line).collect::<Vec<_>>().join("\n"))
    }

    fn cell_name(&self, cell: usize) -> String {
        let Item { name, dimensions, cells, .. } = self.item(cell);
        let (mut place, mut indices) = ((cell - cells.start) as u64, Vec::new());
        for range in dimensions.iter().rev() {
            indices.insert(0, (range.min() + (place % range.size()) as i64).to_string());
            place /= range.size();
        }
        if indices.is_empty() { name.clone() } else { format!("{name}[{}]", indices.join(",")) }
    }

    fn value_name(&self, cell: usize, value: i64) -> String {
        if self.item(cell).is_boolean { (value == 1).to_string() } else { value.to_string() }
    }

    fn notation(&self) -> Notation {
        Notation::Spaced
    }

    fn should_be_unique(&self) -> bool {
        self.is_satisfaction
    }
}
