//! Natural loops. A loop is a header, with the blocks that it dominates and that can get back to it.

use crate::{Block, Dominators, Function, Predecessors};
use base::{IdVec, define_id};

define_id! {
    /// Inner loops have smaller ids than the loops around them.
    pub struct Loop;
}

pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    /// An outermost loop has depth 1.
    pub depth: u32,
    /// In reverse postorder, with those of inner loops. It is empty for a loop that has too many loops
    /// inside one another, which keeps the total size linear.
    pub blocks: Vec<Block>,
    /// How many levels of loops are inside it.
    pub height: u32,
}

pub struct Loops {
    pub all: IdVec<Loop, LoopData>,
    innermost: IdVec<Block, Option<Loop>>,
}

/// The usual analyses of a function whose order is reverse postorder.
pub struct Flow {
    pub predecessors: Predecessors,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Flow {
    pub fn of(function: &Function) -> Flow {
        let predecessors = Predecessors::of(function);
        let dominators = Dominators::of(function, &function.order, &predecessors);
        let loops = Loops::of(function, &predecessors, &dominators);
        Flow { predecessors, dominators, loops }
    }
}

impl Loops {
    const MAX_HEIGHT: u32 = 12;

    fn of(function: &Function, predecessors: &Predecessors, dominators: &Dominators) -> Loops {
        let mut loops = Loops { all: IdVec::default(), innermost: function.blocks.iter().map(|_| None).collect() };
        let mut outermost = IdVec::default();
        for &header in function.order.iter().rev() {
            let latches: Vec<Block> =
                predecessors.blocks(header).filter(|&source| dominators.dominates(header, source)).collect();
            if !latches.is_empty() {
                loops.discover(header, latches, predecessors, &mut outermost);
            }
        }
        for id in loops.all.ids().rev() {
            loops.all[id].depth = 1 + loops.all[id].parent.map_or(0, |parent| loops.all[parent].depth);
        }
        for &block in &function.order {
            let mut next = loops.innermost[block];
            while let Some(id) = next.filter(|&id| loops.all[id].height <= Loops::MAX_HEIGHT) {
                loops.all[id].blocks.push(block);
                next = loops.all[id].parent;
            }
        }
        loops
    }

    /// Walks back from the latches to the header, stepping over the loops already found.
    fn discover(
        &mut self,
        header: Block,
        mut pending: Vec<Block>,
        predecessors: &Predecessors,
        outermost: &mut IdVec<Loop, Loop>,
    ) {
        let id = self.all.push(LoopData { header, parent: None, depth: 0, blocks: Vec::new(), height: 0 });
        outermost.push(id);
        self.innermost[header] = Some(id);
        while let Some(block) = pending.pop() {
            let Some(mut inner) = self.innermost[block] else {
                self.innermost[block] = Some(id);
                pending.extend(predecessors.blocks(block));
                continue;
            };
            while outermost[inner] != inner {
                outermost[inner] = outermost[outermost[inner]];
                inner = outermost[inner];
            }
            if inner != id {
                (outermost[inner], self.all[inner].parent) = (id, Some(id));
                self.all[id].height = self.all[id].height.max(self.all[inner].height + 1);
                pending.extend(predecessors.blocks(self.all[inner].header));
            }
        }
    }

    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost.get(block).copied().flatten()
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self.all[id].depth)
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.innermost(block).is_some_and(|id| self.all[id].header == block)
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        let mut around = std::iter::successors(self.innermost(block), |&inner| self.all[inner].parent);
        around.find(|&outer| outer >= id) == Some(id)
    }
}
