//! Exact cover by dancing links: Knuth's Algorithm X, branching on the item with the fewest options.

/// A cell of the matrix. The first cells are the items' headers, and a spacer stands between two options.
#[derive(Clone, Copy)]
struct Node {
    up: u32,
    down: u32,
    /// The item, or 0 in a spacer. A spacer's `up` is the start of the option before it, and its `down` the end of the
    /// option after it.
    item: u32,
}

/// The ring of items that are still to cover. Item 0 is its head.
#[derive(Clone, Copy)]
struct Item {
    left: u32,
    right: u32,
    options: u32,
}

struct Matrix {
    nodes: Vec<Node>,
    items: Vec<Item>,
}

/// The number of ways to choose from `options` so that each item below `items` is in exactly one.
pub fn count_exact_covers(items: usize, options: &[Vec<usize>]) -> u64 {
    Matrix::new(items as u32, options).count()
}

impl Matrix {
    fn new(items: u32, options: &[Vec<usize>]) -> Self {
        let spacer = Node { up: 0, down: 0, item: 0 };
        let mut nodes: Vec<_> = (0..=items).map(|item| Node { up: item, down: item, item }).chain([spacer]).collect();
        let ring = |item| Item { left: (item + items) % (items + 1), right: (item + 1) % (items + 1), options: 0 };
        let mut items: Vec<_> = (0..=items).map(ring).collect();
        for option in options {
            let start = nodes.len();
            for item in option.iter().map(|item| item + 1) {
                let (new, last) = (nodes.len() as u32, nodes[item].up);
                nodes.push(Node { up: last, down: item as u32, item: item as u32 });
                (nodes[last as usize].down, nodes[item].up) = (new, new);
                items[item].options += 1;
            }
            nodes[start - 1].down = nodes.len() as u32 - 1;
            nodes.push(Node { up: start as u32, ..spacer });
        }
        Self { nodes, items }
    }

    /// Calls `visit` on the other nodes of an option, rightwards or leftwards from `first`.
    #[inline(always)]
    fn around(&mut self, first: u32, rightwards: bool, mut visit: impl FnMut(&mut Self, u32, Node)) {
        let step = |at: u32| if rightwards { at + 1 } else { at - 1 };
        let mut at = step(first);
        while at != first {
            let node = self.nodes[at as usize];
            if node.item == 0 {
                at = if rightwards { node.up } else { node.down };
            } else {
                visit(self, at, node);
                at = step(at);
            }
        }
    }

    fn cover(&mut self, item: u32) {
        let mut option = self.nodes[item as usize].down;
        while option != item {
            self.around(option, true, |matrix, _, node| {
                matrix.nodes[node.up as usize].down = node.down;
                matrix.nodes[node.down as usize].up = node.up;
                matrix.items[node.item as usize].options -= 1;
            });
            option = self.nodes[option as usize].down;
        }
        let Item { left, right, .. } = self.items[item as usize];
        (self.items[left as usize].right, self.items[right as usize].left) = (right, left);
    }

    fn uncover(&mut self, item: u32) {
        let Item { left, right, .. } = self.items[item as usize];
        (self.items[left as usize].right, self.items[right as usize].left) = (item, item);
        let mut option = self.nodes[item as usize].up;
        while option != item {
            self.around(option, false, |matrix, at, node| {
                matrix.nodes[node.up as usize].down = at;
                matrix.nodes[node.down as usize].up = at;
                matrix.items[node.item as usize].options += 1;
            });
            option = self.nodes[option as usize].up;
        }
    }

    fn count(&mut self) -> u64 {
        let ring = std::iter::successors(Some(0), |&item| Some(self.items[item as usize].right));
        let open = ring.skip(1).take_while(|&item| item != 0);
        let Some(item) = open.min_by_key(|&item| self.items[item as usize].options) else { return 1 };
        self.cover(item);
        let (mut total, mut option) = (0, self.nodes[item as usize].down);
        while option != item {
            self.around(option, true, |matrix, _, node| matrix.cover(node.item));
            total += self.count();
            self.around(option, false, |matrix, _, node| matrix.uncover(node.item));
            option = self.nodes[option as usize].down;
        }
        self.uncover(item);
        total
    }
}
