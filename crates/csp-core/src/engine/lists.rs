//! Many short lists in one array.

use std::ops::Range;

/// A list for each key, fixed once built.
#[derive(Clone)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    /// Each list keeps the order in which its items come.
    pub fn new(keys: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let Some((_, filler)) = entries.clone().next() else { return Self::default() };
        let mut starts = vec![0u32; keys + 2];
        entries.clone().for_each(|(key, _)| starts[key + 2] += 1);
        (2..keys + 2).for_each(|key| starts[key] += starts[key - 1]);
        let mut items = vec![filler; starts[keys + 1] as usize];
        for (key, item) in entries {
            items[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        }
        Self { starts, items }
    }

    /// Where the list of `key` lies in [`items`](Self::items).
    #[inline]
    pub fn range(&self, key: usize) -> Range<usize> {
        match self.starts.get(key..key + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn of(&self, key: usize) -> &[T] {
        &self.items[self.range(key)]
    }

    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }
}
