//! The tokens of FlatZinc, read straight from the text.

use crate::Error;

/// A number as it is written.
pub(super) enum Number {
    Int(i64),
    Float(f64),
}

/// The longest piece of the input that a message quotes.
const MAX_QUOTED: usize = 40;

const IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

/// A place in the text. Between calls it is at the start of a token, or at the end.
pub(super) struct Scanner<'t> {
    text: &'t str,
    offset: usize,
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut scanner = Self { text, offset: 0 };
        scanner.advance(0);
        scanner
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn is_at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte(self.offset)
    }

    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    #[inline]
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// Steps over a token of `len` bytes, and the space and comments after it.
    #[inline]
    fn advance(&mut self, len: usize) {
        self.offset += len;
        loop {
            match self.peek() {
                b' ' | b'\n' | b'\r' | b'\t' => self.offset += 1,
                b'%' | b'/' if self.skip_comment() => {}
                _ => return,
            }
        }
    }

    #[cold]
    fn skip_comment(&mut self) -> bool {
        let rest = &self.text[self.offset..];
        let len = match rest.strip_prefix("/*") {
            Some(comment) => comment.find("*/").map(|end| end + 4),
            None => rest.starts_with('%').then(|| rest.find(['\n', '\r']).unwrap_or(rest.len())),
        };
        self.offset += len.unwrap_or(0);
        len.is_some()
    }

    /// Takes `symbol` if it comes next.
    #[inline]
    pub fn take(&mut self, symbol: &str) -> bool {
        let is_next = self.rest().starts_with(symbol.as_bytes());
        if is_next {
            self.advance(symbol.len());
        }
        is_next
    }

    #[inline]
    pub fn expect(&mut self, symbol: &str) -> Result<(), Error> {
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    /// Takes `keyword` if it is the next word.
    #[inline]
    pub fn take_word(&mut self, keyword: &str) -> bool {
        self.rest().starts_with(keyword.as_bytes())
            && !IS_WORD[usize::from(self.byte(self.offset + keyword.len()))]
            && self.take(keyword)
    }

    pub fn expect_word(&mut self, keyword: &str) -> Result<(), Error> {
        if self.take_word(keyword) { Ok(()) } else { Err(self.unexpected(&format!("`{keyword}`"))) }
    }

    #[inline]
    fn word_end(&self, start: usize) -> usize {
        let rest = &self.text.as_bytes()[start..];
        start + rest.iter().position(|&byte| !IS_WORD[usize::from(byte)]).unwrap_or(rest.len())
    }

    /// Reads a name. `wanted` says what for, in case there is none.
    #[inline]
    pub fn name(&mut self, wanted: &str) -> Result<&'t str, Error> {
        let end = match self.peek() {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word_end(self.offset),
            _ => self.unusual_name_end().ok_or_else(|| self.unexpected(wanted))?,
        };
        let end = if self.byte(end).is_ascii() { end } else { self.unusual_name_end().unwrap_or(end) };
        let name = &self.text[self.offset..end];
        self.advance(name.len());
        Ok(name)
    }

    /// MiniZinc passes on the quoted and non-ASCII names of a model.
    #[cold]
    fn unusual_name_end(&self) -> Option<usize> {
        let rest = &self.text[self.offset..];
        let len = match rest.strip_prefix('\'') {
            Some(quoted) => quoted.find(['\'', '\n']).filter(|&end| quoted[end..].starts_with('\''))? + 2,
            None if self.peek().is_ascii_digit() => 0,
            None => rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()),
        };
        (len > 0).then_some(self.offset + len)
    }

    #[inline]
    pub fn integer(&mut self) -> Result<i64, Error> {
        let start = self.offset;
        match self.number()? {
            Number::Int(value) => Ok(value),
            Number::Float(_) => Err(self.error_at(start, "expected an integer, found a float")),
        }
    }

    #[inline]
    pub fn number(&mut self) -> Result<Number, Error> {
        let digits = self.offset + usize::from(self.peek() == b'-');
        let (mut end, mut value) = (digits, 0_i64);
        // Eighteen digits cannot overflow.
        while self.byte(end).is_ascii_digit() && end < digits + 18 {
            value = value * 10 + i64::from(self.byte(end) - b'0');
            end += 1;
        }
        if end == digits || IS_WORD[usize::from(self.byte(end))] || self.has_fraction_at(end) {
            return self.unusual_number();
        }
        let value = if digits > self.offset { -value } else { value };
        self.advance(end - self.offset);
        Ok(Number::Int(value))
    }

    #[inline]
    fn has_fraction_at(&self, offset: usize) -> bool {
        self.byte(offset) == b'.' && self.byte(offset + 1).is_ascii_digit()
    }

    #[cold]
    fn unusual_number(&mut self) -> Result<Number, Error> {
        let digits = self.offset + usize::from(matches!(self.peek(), b'-' | b'+'));
        if !self.byte(digits).is_ascii_digit() {
            return Err(self.unexpected("a number"));
        }
        let mut end = self.word_end(digits);
        let (radix, prefix) = match self.text[digits..end].get(..2) {
            Some("0x" | "0X") => (16, 2),
            Some("0o" | "0O") => (8, 2),
            _ => (10, 0),
        };
        if self.has_fraction_at(end) {
            end = self.word_end(end + 1);
        }
        if radix == 10 && matches!(self.byte(end - 1), b'e' | b'E') && matches!(self.byte(end), b'-' | b'+') {
            end = self.word_end(end + 1);
        }
        let (token, magnitude) = (&self.text[self.offset..end], &self.text[digits + prefix..end]);
        let number = if !magnitude.is_empty() && magnitude.chars().all(|c| c.is_digit(radix)) {
            let too_large = |_| self.error_at(self.offset, format!("{} does not fit 64 bits", quote(token)));
            let value = i64::from_str_radix(magnitude, radix).map_err(too_large)?;
            Number::Int(if self.peek() == b'-' { -value } else { value })
        } else {
            let malformed = |_| self.error_at(self.offset, format!("{} is not a number", quote(token)));
            Number::Float(token.parse().map_err(malformed)?)
        };
        self.advance(token.len());
        Ok(number)
    }

    pub fn skip_string(&mut self) -> Result<(), Error> {
        let mut end = self.offset + 1;
        while self.byte(end) != b'"' {
            if end >= self.text.len() || self.byte(end) == b'\n' {
                return Err(self.error_at(self.offset, "this string has no closing quote"));
            }
            end += if self.byte(end) == b'\\' { 2 } else { 1 };
        }
        self.advance(end + 1 - self.offset);
        Ok(())
    }

    /// Steps over a `(`, and all up to the `)` that matches it.
    pub fn skip_parentheses(&mut self) -> Result<(), Error> {
        let (start, mut depth) = (self.offset, 0_usize);
        loop {
            match self.peek() {
                b'(' => depth += 1,
                b')' => depth -= 1,
                b'"' => {
                    self.skip_string()?;
                    continue;
                }
                b'\'' => {
                    self.name("a name")?;
                    continue;
                }
                b';' | 0 => return Err(self.error_at(start, "this `(` is never closed")),
                _ => {}
            }
            let len = (self.word_end(self.offset) - self.offset).max(1);
            self.advance(len);
            if depth == 0 {
                return Ok(());
            }
        }
    }

    #[cold]
    pub fn error_at(&self, offset: usize, cause: impl Into<String>) -> Error {
        Error::at(self.text, offset, cause)
    }

    #[cold]
    pub fn unexpected(&self, wanted: &str) -> Error {
        let end = self.text.ceil_char_boundary(self.word_end(self.offset).max(self.offset + 1));
        let found =
            if self.is_at_end() { "the end of the file".to_owned() } else { quote(&self.text[self.offset..end]) };
        self.error_at(self.offset, format!("expected {wanted}, found {found}"))
    }
}

/// A piece of the input, made short and safe to print.
pub(crate) fn quote(token: &str) -> String {
    let shown = &token[..token.floor_char_boundary(MAX_QUOTED)];
    format!("`{}{}`", shown.escape_debug(), if shown.len() < token.len() { "…" } else { "" })
}
