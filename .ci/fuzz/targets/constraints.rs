//! Well-typed FlatZinc with extreme numbers, which mutating text seldom reaches.
#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};

/// Each predicate with a letter for each argument: `i` a constant, `v` an integer, `b` a Boolean and `s` a set.
/// A capital is an array of those.
const PREDICATES: &str = "int_eq:vv int_ne_reif:vvb int_le_imp:vvb int_lt:vv int_eq_reif:vvb int_lin_eq:IVi \
    int_lin_ne:IVi int_lin_le:IVi int_lin_eq_reif:IVib int_lin_le_reif:IVib int_lin_ne_imp:IVib bool_lin_eq:IBv \
    bool_clause:BB bool_xor:bbb array_bool_and:Bb set_in:vs set_in_reif:vsb bool2int:bv int_plus:vvv int_times:vvv \
    int_div:vvv int_mod:vvv int_pow:vvv int_abs:vv int_min:vvv array_int_maximum:vV array_int_element:vIv \
    array_var_int_element:vVv array_var_bool_element:vBb fzn_all_different_int:V array_bool_xor:B csp_table:VI \
    csp_table_imp:VIb csp_forbidden_imp:VIb csp_regular:VIIis csp_regular_nfa:VISis csp_inverse:ViVi csp_circuit:Vi \
    csp_subcircuit:Vi csp_connected:BiIIB fzn_disjunctive:VV fzn_disjunctive_strict:VV fzn_cumulative:VVVv \
    csp_no_overlap:VVVVb csp_bin_packing:ViVI csp_cardinality:VIV fzn_nvalue:vV fzn_alldifferent_except:Vs \
    csp_value_precedence:IV fzn_lex_less_int:VV fzn_lex_lesseq_bool:BB";

fn number(data: &mut Unstructured) -> Result<i64> {
    let large = *data.choose(&[0, 0, 0, 0, 64, 1 << 13, 1 << 31, 1 << 40, 1 << 61, 1 << 62, i64::MAX])?;
    Ok(large.saturating_add(data.int_in_range(-2..=4)?) * data.choose(&[1, 1, -1])?)
}

fn set(data: &mut Unstructured) -> Result<String> {
    let (a, b) = (number(data)?, number(data)?);
    Ok(if data.ratio(3, 4)? { format!("{}..{}", a.min(b), a.max(b)) } else { format!("{{{a},{b},{}}}", number(data)?) })
}

fn argument(letter: char, length: usize, data: &mut Unstructured) -> Result<String> {
    Ok(match letter {
        'v' if data.ratio(3, 4)? => format!("x{}", data.choose_index(4)?),
        'v' | 'i' => number(data)?.to_string(),
        'b' => data.choose(&["p", "q", "true", "false"])?.to_string(),
        's' => set(data)?,
        array => {
            let elements = (0..length).map(|_| argument(array.to_ascii_lowercase(), 0, data));
            format!("[{}]", elements.collect::<Result<Vec<_>>>()?.join(","))
        }
    })
}

fn program(data: &mut Unstructured) -> Result<String> {
    let mut text = String::from("var bool: p :: output_var; var bool: q;\n");
    for index in 0..4 {
        let domain = if data.ratio(5, 6)? { set(data)? } else { "int".into() };
        text += &format!("var {domain}: x{index}{};\n", data.choose(&[" :: output_var", ""])?);
    }
    for _ in 0..data.int_in_range(1..=4)? {
        let (name, letters) = data.choose_iter(Vec::from_iter(PREDICATES.split(' ')))?.split_once(':').unwrap();
        let length = data.int_in_range(0..=4)?;
        let arguments = letters.chars().map(|letter| argument(letter, length, data)).collect::<Result<Vec<_>>>()?;
        text += &format!("constraint {name}({}){};\n", arguments.join(","), data.choose(&["", " :: domain"])?);
    }
    let order = data.choose(&["first_fail", "max_regret", "impact", "smallest"])?;
    let value = data.choose(&["indomain_median", "indomain_split", "indomain_random", "indomain_interval"])?;
    let search = format!(":: int_search([x0,x1,x2],{order},{value},complete)");
    Ok(format!(
        "{text}solve {} {};",
        data.choose(&["", &search])?,
        data.choose(&["satisfy", "minimize x0", "maximize x1"])?
    ))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = program(&mut Unstructured::new(bytes)) {
        if std::env::var_os("SHOW_PROGRAM").is_some() {
            eprintln!("{text}");
        }
        csp_fuzz::solve_flatzinc(&text);
    }
});
