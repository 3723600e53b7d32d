//! What each declared name stands for.

use rustc_hash::FxHashMap;

use crate::program::Value;

/// Most names in a large file are MiniZinc's `X_INTRODUCED_n_`. Those are found by their number, without hashing.
pub(super) struct Names<'t> {
    numbered: Vec<Option<Value>>,
    /// Keeps the list in proportion to the file.
    max_number: usize,
    others: FxHashMap<&'t str, Value>,
}

impl<'t> Names<'t> {
    pub fn new(text_len: usize) -> Self {
        let others = FxHashMap::from_iter([("false", Value::Bool(false)), ("true", Value::Bool(true))]);
        Self { numbered: Vec::new(), max_number: text_len / 16, others }
    }

    #[inline]
    fn number(&self, name: &str) -> Option<usize> {
        let digits = name.as_bytes().strip_prefix(b"X_INTRODUCED_")?.strip_suffix(b"_")?;
        if !matches!(digits, [b'0'] | [b'1'..=b'9', ..]) || digits.len() > 9 {
            return None;
        }
        let append = |number, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + usize::from(digit - b'0'));
        digits.iter().try_fold(0, append).filter(|&number| number <= self.max_number)
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<Value> {
        match self.number(name) {
            Some(number) => *self.numbered.get(number)?,
            None => self.others.get(name).copied(),
        }
    }

    /// Returns whether the name is new.
    pub fn declare(&mut self, name: &'t str, value: Value) -> bool {
        let Some(number) = self.number(name) else { return self.others.insert(name, value).is_none() };
        if number >= self.numbered.len() {
            self.numbered.resize(number + 1, None);
        }
        self.numbered[number].replace(value).is_none()
    }
}
