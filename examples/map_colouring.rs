//! How many colours do Luxembourg and the countries around it need? `cargo run --example map_colouring`

use std::collections::BTreeMap;

use csp_core::prelude::*;

const COLOURS: [&str; 4] = ["red", "green", "blue", "yellow"];
const BORDERS: &[(&str, &[&str])] = &[
    ("Austria", &["Germany", "Italy", "Switzerland"]),
    ("Belgium", &["France", "Germany", "Luxembourg", "Netherlands"]),
    ("France", &["Germany", "Italy", "Luxembourg", "Switzerland"]),
    ("Germany", &["Luxembourg", "Netherlands", "Switzerland"]),
    ("Italy", &["Switzerland"]),
];

fn main() -> Result<(), ModelError> {
    for count in 2..=COLOURS.len() as i64 {
        let (mut model, mut colours) = (Model::new(), BTreeMap::new());
        for &(country, neighbours) in BORDERS {
            for &neighbour in neighbours {
                let [a, b] =
                    [country, neighbour].map(|name| *colours.entry(name).or_insert_with(|| model.int_var(0..count)));
                model.post(a.ne(b));
            }
        }
        // Swapping colours gives nothing new, so they are taken into use in order.
        model.post(value_precedence(0..count, colours.values()));

        let Some(solution) = model.solver().first()?.solution() else {
            println!("with {count} colours: none");
            continue;
        };
        println!("with {count} colours:");
        for (country, &colour) in &colours {
            println!("  {country:12} {}", COLOURS[solution[colour] as usize]);
        }
        break;
    }
    Ok(())
}
