//! Many short lists in one array.

use std::ops::{Index, Range};

/// A list for each key. A key past the last has an empty one.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    /// List `key` is `items[starts[key]..starts[key + 1]]`. With no lists, this is empty and allocates nothing.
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
        entries.for_each(|(key, item)| {
            items[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    /// Adds the list of the next key.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        if self.starts.is_empty() {
            self.starts.push(0);
        }
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// The sum of their lengths.
    pub fn total(&self) -> usize {
        self.items.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.starts.windows(2).map(|ends| &self.items[ends[0] as usize..ends[1] as usize])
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

impl<T: Copy> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: usize) -> &[T] {
        self.of(key)
    }
}
