//! Questions about the control-flow graph: what is reachable, what leads where, and what dominates.

use crate::{Block, Function};
use base::{Id, IdVec};

impl Function {
    /// The reachable blocks in reverse postorder: each comes before its successors, loops aside.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        let mut seen: IdVec<Block, bool> = self.blocks.iter().map(|_| false).collect();
        let mut finished = Vec::with_capacity(self.order.len());
        // Taking the last edge first leaves the first one's target earliest in the result.
        let mut path = vec![(self.entry(), self.blocks[self.entry()].edges.len())];
        seen[self.entry()] = true;
        while let Some((block, edges_left)) = path.last_mut() {
            let Some(edge) = edges_left.checked_sub(1) else {
                finished.push(*block);
                path.pop();
                continue;
            };
            *edges_left = edge;
            let target = self.blocks[*block].edges[edge].target;
            if !std::mem::replace(&mut seen[target], true) {
                path.push((target, self.blocks[target].edges.len()));
            }
        }
        finished.reverse();
        finished
    }

    /// Whether some edge leads back in the order, as one edge of every loop must.
    pub fn has_backward_edge(&self) -> bool {
        let mut is_passed = IdVec::filled(self.blocks.len(), false);
        self.order.iter().any(|&block| {
            is_passed[block] = true;
            self.blocks[block].successors().any(|next| is_passed[next])
        })
    }

    pub fn remove_unreachable_blocks(&mut self) {
        let mut is_reached: IdVec<Block, bool> = self.blocks.iter().map(|_| false).collect();
        self.reverse_postorder().into_iter().for_each(|block| is_reached[block] = true);
        self.order.retain(|&block| is_reached[block]);
    }
}

/// The edges into each block, as a source and an index among the source's edges.
pub struct Predecessors {
    starts: Vec<u32>,
    edges: Vec<(Block, u32)>,
}

impl Predecessors {
    pub fn of(function: &Function) -> Predecessors {
        let mut starts = vec![0; function.blocks.len() + 1];
        for &block in &function.order {
            function.blocks[block].successors().for_each(|target| starts[target.index()] += 1);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut edges = vec![(function.entry(), 0); total as usize];
        for &block in function.order.iter().rev() {
            for (index, target) in function.blocks[block].successors().enumerate().rev() {
                starts[target.index()] -= 1;
                edges[starts[target.index()] as usize] = (block, index as u32);
            }
        }
        Predecessors { starts, edges }
    }

    #[inline]
    pub fn edges(&self, block: Block) -> &[(Block, u32)] {
        &self.edges[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    pub fn blocks(&self, block: Block) -> impl Iterator<Item = Block> {
        self.edges(block).iter().map(|&(source, _)| source)
    }
}

/// The dominator tree. One block dominates another if every path to the other passes through it.
pub struct Dominators {
    nodes: IdVec<Block, Node>,
    /// Each block comes before those that it dominates, and siblings are in reverse postorder.
    pub preorder: Vec<Block>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<Block>,
    /// A farther ancestor, chosen so that any climb takes logarithmic time (Myers, 1983).
    leap: Option<Block>,
    depth: u32,
    /// The place in reverse postorder.
    rank: u32,
    /// The place in `preorder`, and how many blocks from there on are dominated.
    first: u32,
    size: u32,
}

impl Dominators {
    /// Cooper, Harvey and Kennedy's iteration. `order` is the reverse postorder.
    pub fn of(function: &Function, order: &[Block], predecessors: &Predecessors) -> Dominators {
        let nodes = function.blocks.iter().map(|_| Node::default()).collect();
        let mut tree = Dominators { nodes, preorder: order.to_vec() };
        for (rank, &block) in order.iter().enumerate() {
            tree.nodes[block].rank = rank as u32;
        }
        tree.improve(order, predecessors);
        if !tree.has_only_natural_loops(order, predecessors) {
            while tree.improve(order, predecessors) {}
        }
        tree.number(order);
        tree
    }

    /// Says whether any block has a new parent.
    fn improve(&mut self, order: &[Block], predecessors: &Predecessors) -> bool {
        let mut changed = false;
        for &block in &order[1..] {
            // Latest first: a long chain of tests that all lead here is then climbed only once.
            let sources = predecessors.edges(block).iter().rev().map(|&(source, _)| source);
            let known = sources.filter(|&source| source == order[0] || self.parent(source).is_some());
            let parent = known.reduce(|first, second| self.meet(first, second));
            changed |= self.parent(block) != parent;
            parent.into_iter().for_each(|parent| self.attach(block, parent));
        }
        changed
    }

    /// The first round sees no edge that leads back. One that leads to a dominator would change nothing.
    fn has_only_natural_loops(&self, order: &[Block], predecessors: &Predecessors) -> bool {
        let is_placed = |block| self.parent(block).is_some();
        order[1..].iter().all(|&block| {
            let mut latches = predecessors.blocks(block).filter(|&source| self.rank(source) >= self.rank(block));
            is_placed(block) && latches.all(|latch| is_placed(latch) && self.meet(latch, block) == block)
        })
    }

    fn number(&mut self, order: &[Block]) {
        for &block in order.iter().rev() {
            self.nodes[block].size += 1;
            if let Some(parent) = self.parent(block) {
                self.nodes[parent].size += self.nodes[block].size;
            }
        }
        let mut taken: IdVec<Block, u32> = self.nodes.iter().map(|_| 1).collect();
        for &block in &order[1..] {
            let Some(parent) = self.parent(block) else { continue };
            self.nodes[block].first = self.nodes[parent].first + taken[parent];
            taken[parent] += self.nodes[block].size;
            self.preorder[self.nodes[block].first as usize] = block;
        }
    }

    /// Two leaps of the same length make one from the next block down.
    fn attach(&mut self, block: Block, parent: Block) {
        let leap = |block: Block| self.nodes[block].leap.unwrap_or(block);
        let [near, middle, far] = [parent, leap(parent), leap(leap(parent))].map(|block| self.nodes[block].depth);
        let leap = Some(if near - middle == middle - far { leap(leap(parent)) } else { parent });
        self.nodes[block] = Node { parent: Some(parent), leap, depth: near + 1, ..self.nodes[block] };
    }

    /// The immediate dominator.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// The block's place in reverse postorder.
    #[inline]
    pub fn rank(&self, block: Block) -> u32 {
        self.nodes[block].rank
    }

    /// A block dominates itself.
    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        self.nodes[below].first.wrapping_sub(self.nodes[above].first) < self.nodes[above].size
    }

    /// The nearest block that dominates both.
    pub fn common(&self, mut first: Block, second: Block) -> Block {
        while !self.dominates(first, second) {
            let Node { leap, parent, .. } = self.nodes[first];
            first = leap.filter(|&leap| !self.dominates(leap, second)).or(parent).expect("the entry dominates all");
        }
        first
    }

    /// The same, in a tree that is still being built. What dominates both comes no later than either.
    fn meet(&self, mut first: Block, mut second: Block) -> Block {
        while first != second {
            if self.rank(first) < self.rank(second) {
                (first, second) = (second, first);
            }
            let Node { leap, parent, .. } = self.nodes[first];
            first = leap.filter(|&leap| self.rank(leap) >= self.rank(second)).or(parent).expect("the entry is first");
        }
        first
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Definition, Symbol};

    /// Each of five blocks has two edges, to where the digits of `number` say. Many such loops have two ways in.
    fn graph(mut number: usize) -> Function {
        let mut function = Function::new(Definition::local(Symbol::new(0), 1));
        function.order = (0..5).map(|_| function.add_block()).collect();
        for block in function.order.clone().into_iter().flat_map(|block| [block; 2]) {
            function.blocks[block].edges.push(Block::new(1 + number % 4).into());
            number /= 4;
        }
        function.sort_blocks();
        function
    }

    #[test]
    fn a_block_dominates_those_that_cannot_be_reached_without_it() {
        for function in (0..4_usize.pow(10)).step_by(499).map(graph) {
            let dominators = Dominators::of(&function, &function.order, &Predecessors::of(&function));
            for &above in &function.order {
                let mut cut = function.clone();
                cut.blocks[above].edges.clear();
                let reached = cut.reverse_postorder();
                for &below in &function.order {
                    assert_eq!(dominators.dominates(above, below), above == below || !reached.contains(&below));
                }
            }
        }
    }
}
