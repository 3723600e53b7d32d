//! An explanation as sentences, as JSON and as marks on the board.

use csp_kit::explain::{Ambiguity, Contradiction, Deduction, Explanation, Premise, Reasoning, Repair};
use csp_kit::{Marks, Modelled};
use serde_json::{Value, json};

use crate::answers::Finding;

/// More rules than this say nothing about where a clash lies, so the text leaves them out.
const MAX_RULES_NAMED: usize = 8;

pub struct Account {
    pub finding: Finding,
    pub text: String,
    pub details: Value,
    pub marks: Marks,
}

impl Account {
    pub fn new(modelled: &Modelled, givens: &[u8], explanation: &Explanation) -> Self {
        let teller = Teller { modelled, givens };
        match explanation {
            Explanation::None(why) => teller.contradiction(why),
            Explanation::Multiple(ambiguity) => teller.ambiguity(ambiguity),
            Explanation::Unique(deductions) => teller.deductions(deductions),
            Explanation::Optimal { objective, bound } => teller.optimum(*objective, bound),
        }
    }
}

/// "a", "a and b", "a, b and c".
fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [all @ .., last] if !all.is_empty() => format!("{} {conjunction} {last}", all.join(", ")),
        _ => items.concat(),
    }
}

fn indented(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("  {line}\n")).collect()
}

fn minimality(why: &Contradiction) -> &'static str {
    if why.is_minimal { ", and no fewer of them do" } else { ", though fewer of them may" }
}

struct Teller<'a> {
    modelled: &'a Modelled,
    givens: &'a [u8],
}

impl Teller<'_> {
    fn words<'p>(&self, premises: impl IntoIterator<Item = &'p Premise>) -> Vec<String> {
        premises.into_iter().map(|premise| premise.words(self.modelled)).collect()
    }

    /// The board with only the givens that take part in a clash.
    fn clashing_givens(&self, why: &Contradiction) -> Marks {
        let mut givens = vec![0; self.givens.len()];
        for premise in &why.clash {
            if let Premise::Fact(fact) = premise {
                givens[fact.cell] = self.givens[fact.cell];
            }
        }
        self.modelled.marks(&givens, None)
    }

    fn contradiction(&self, why: &Contradiction) -> Account {
        let (clash, rules) = (self.words(&why.clash), self.words(&why.rules));
        let is_local = (1..=MAX_RULES_NAMED).contains(&rules.len());
        let within = if is_local { format!(", by {}", listed(&rules, "and")) } else { String::new() };
        let mut text = String::from("none: there is no answer\n");
        text += &match clash.len() {
            0 => format!("The rules cannot be met whatever the clues{within}.\n"),
            1 => format!("This clue cannot hold{within}:\n"),
            count => format!("These {count} clues clash{within}{}:\n", minimality(why)),
        };
        text += &indented(clash.clone());
        text += match (why.clash.len(), why.repairs.len()) {
            (0, _) => "",
            (_, 0) if !why.undecided.is_empty() => "",
            (_, 0) => "Removing one clue is not enough: more than one is wrong.\n",
            (_, 1) => "Removing this clue alone repairs the puzzle:\n",
            _ => "Removing any one of these repairs the puzzle:\n",
        };
        text += &indented(why.repairs.iter().map(|repair| {
            let outcome = if repair.is_unique { "one answer" } else { "several answers" };
            let instead = self.instead(repair).map(|fact| format!(", in which {fact}")).unwrap_or_default();
            format!("{}: without it, {outcome}{instead}", repair.premise.words(self.modelled))
        }));
        let undecided = self.words(&why.undecided);
        if !undecided.is_empty() {
            text += "Removing one of these may repair it, but leaves a puzzle that takes long to solve:\n";
            text += &indented(undecided.clone());
        }
        let repair = |repair: &Repair| json!({ "remove": repair.premise.words(self.modelled), "unique": repair.is_unique, "answer": repair.answer });
        let details = json!({ "clash": clash, "minimal": why.is_minimal, "rules": rules, "repairs": Vec::from_iter(why.repairs.iter().map(repair)), "undecided": undecided });
        Account { finding: Finding::None, text, details, marks: self.clashing_givens(why) }
    }

    /// What a given should have been, if the rest of the puzzle says.
    fn instead(&self, repair: &Repair) -> Option<String> {
        let Premise::Fact(mut fact) = repair.premise else { return None };
        fact.value = repair.answer[fact.cell];
        repair.is_unique.then(|| fact.words(self.modelled))
    }

    fn optimum(&self, objective: i64, bound: &Contradiction) -> Account {
        let clues = self.words(&bound.clash);
        let reason = match clues.len() {
            0 => "The rules allow nothing better.".into(),
            count => format!("These {count} clues rule out anything better{}:", minimality(bound)),
        };
        let text = format!("optimal: the best objective is {objective}\n{reason}\n{}", indented(clues.clone()));
        let details = json!({ "objective": objective, "clash": clues, "minimal": bound.is_minimal });
        Account { finding: Finding::Optimal, text, details, marks: self.clashing_givens(bound) }
    }

    fn ambiguity(&self, Ambiguity { candidates }: &Ambiguity) -> Account {
        let puzzle = &self.modelled.puzzle;
        let open: Vec<usize> = (0..candidates.len()).filter(|&cell| candidates[cell].len() > 1).collect();
        let settled = candidates.len() - open.len();
        let mut text = format!(
            "multiple: there are several answers\n\
             They agree on {settled} of {} cells. Each value below is in some answer:\n",
            candidates.len()
        );
        text += &indented(open.iter().map(|&cell| {
            let values: Vec<String> = candidates[cell].iter().map(|&value| puzzle.value_name(cell, value)).collect();
            format!("{} is {}", puzzle.cell_name(cell), listed(&values, "or"))
        }));
        let cell = |(cell, values)| json!({ "cell": puzzle.cell_name(cell), "values": values });
        let details = json!({ "candidates": Vec::from_iter(candidates.iter().enumerate().map(cell)) });
        let marks = self.modelled.pencil_marks(self.givens, |cell| candidates[cell].clone());
        Account { finding: Finding::Multiple, text, details, marks }
    }

    fn deductions(&self, deductions: &[Deduction]) -> Account {
        let mut text = String::from("unique: there is exactly one answer\n");
        text += if deductions.is_empty() { "" } else { "The next deductions, each the simplest at its point:\n" };
        let (mut steps, mut found) = (Vec::new(), vec![Vec::new(); self.modelled.cells.len()]);
        let width = deductions.len().to_string().len() + 2;
        for (Deduction { fact, premises, reasoning }, number) in deductions.iter().zip(1..) {
            let (named, facts): (Vec<_>, Vec<_>) = premises.iter().partition(|it| matches!(it, Premise::Named(_)));
            let (conclusion, named, facts) = (fact.words(self.modelled), self.words(named), self.words(facts));
            let (manner, remark) = match reasoning {
                Reasoning::Direct => ("direct", ""),
                Reasoning::Supposition => ("supposition", " (suppose otherwise, and a rule breaks)"),
                Reasoning::Cases => ("cases", " (suppose otherwise, and a rule breaks in every case)"),
                Reasoning::Search => ("search", " (by solving the whole puzzle, as no short argument was found)"),
            };
            text += &format!("{number:width$}. {conclusion}{remark}\n");
            for (lead, items) in [("by", &named), ("as", &facts)] {
                if !items.is_empty() && *reasoning != Reasoning::Search {
                    text += &format!("{:width$}    {lead} {}\n", "", listed(items, "and"));
                }
            }
            steps.push(json!({ "fact": conclusion, "reasoning": manner, "by": named, "as": facts }));
            found[fact.cell].extend(fact.holds.then_some(fact.value));
        }
        let marks = self.modelled.pencil_marks(self.givens, |cell| found[cell].clone());
        Account { finding: Finding::Unique, text, details: json!({ "deductions": steps }), marks }
    }
}
