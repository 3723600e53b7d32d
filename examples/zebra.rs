//! Who drinks water, and who owns the zebra? `cargo run --example zebra`

use csp_core::prelude::*;

const PEOPLE: [&str; 5] = ["Englishman", "Spaniard", "Ukrainian", "Norwegian", "Japanese"];

fn main() -> Result<(), ModelError> {
    // Each variable is the number of a house, from the left.
    let mut model = Model::new();
    let mut one_each = || {
        let houses = [(); 5].map(|()| model.int_var(1..=5));
        model.post(all_different(houses));
        houses
    };
    let people @ [englishman, spaniard, ukrainian, norwegian, japanese] = one_each();
    let [red, green, ivory, yellow, blue] = one_each();
    let [dog, snails, fox, horse, zebra] = one_each();
    let [coffee, tea, milk, juice, water] = one_each();
    let [old_gold, kools, chesterfield, lucky_strike, parliament] = one_each();

    let next_to = |a: IntVar, b: IntVar| abs(a - b).eq(1);
    model.post(englishman.eq(red) & spaniard.eq(dog) & ukrainian.eq(tea) & japanese.eq(parliament));
    model.post(coffee.eq(green) & old_gold.eq(snails) & kools.eq(yellow) & lucky_strike.eq(juice));
    model.post(green.eq(ivory + 1) & milk.eq(3) & norwegian.eq(1));
    model.post(next_to(chesterfield, fox) & next_to(kools, horse) & next_to(norwegian, blue));

    let Verdict::Unique(solution) = model.solver().verdict()? else { panic!("the clues have one answer") };
    for (name, person) in PEOPLE.into_iter().zip(people) {
        for (thing, deed) in [(water, "drinks water"), (zebra, "owns the zebra")] {
            if solution[thing] == solution[person] {
                println!("The {name} {deed}.");
            }
        }
    }
    Ok(())
}
