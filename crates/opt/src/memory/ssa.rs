//! Building SSA form for variables (Cytron and others, 1991). A block gets a parameter for a variable
//! if different assignments meet there and the variable is still to be read.

use super::Layouts;
use crate::debug::{self, Promotion};
use crate::uses::Replacements;
use base::{IdVec, define_id};
use ir::{Block, Dominators, Function, Op, Predecessors, Type, Value};
use smallvec::SmallVec;

define_id! {
    pub struct Variable;
}

/// The loads and stores that stand for reading and writing a variable.
pub type Actions = IdVec<Value, Option<Variable>>;

pub type PerBlock<T> = IdVec<Block, SmallVec<[T; 2]>>;

#[derive(Clone, Default)]
struct Mentions {
    written_in: SmallVec<[Block; 2]>,
    /// The blocks that read it before they write it.
    read_first_in: SmallVec<[Block; 2]>,
}

/// What is needed of the control-flow graph.
pub struct Graph {
    predecessors: Predecessors,
    dominators: Dominators,
    frontiers: PerBlock<Block>,
}

impl Graph {
    /// `None` if the graph is so tangled that the work would be quadratic.
    pub fn of(function: &Function) -> Option<Graph> {
        let predecessors = Predecessors::of(function);
        let dominators = Dominators::of(function, &function.order, &predecessors);
        Some(Graph { frontiers: frontiers(function, &predecessors, &dominators)?, predecessors, dominators })
    }
}

pub fn construct(
    function: &mut Function,
    Graph { predecessors, dominators, frontiers }: Graph,
    variables: &IdVec<Variable, Type>,
    actions: &Actions,
    layouts: &Layouts,
) {
    let marks = || IdVec::filled(function.blocks.len(), None);
    let mut placer = Placer { frontiers, predecessors, writes: marks(), live: marks(), placed: marks() };
    let mut merged: PerBlock<Variable> = function.blocks.iter().map(|_| SmallVec::new()).collect();
    for (variable, mentions) in find_mentions(function, variables.len(), actions).enumerate() {
        for block in placer.meeting_places(variable, mentions) {
            function.add_parameter(block, variables[variable]);
            merged[block].push(variable);
        }
    }
    let promotion =
        Promotion { layouts, actions, dominators: &dominators, frontiers: &placer.frontiers, merged: &merged };
    debug::bind_variables(function, variables.len(), &promotion);
    rename(function, variables, actions, &dominators, &merged);
}

fn find_mentions(function: &Function, count: usize, actions: &Actions) -> IdVec<Variable, Mentions> {
    let mut all: IdVec<Variable, Mentions> = std::iter::repeat_n(Mentions::default(), count).collect();
    for &block in &function.order {
        for &value in &function.blocks[block].instructions {
            let Some(&Some(variable)) = actions.get(value) else { continue };
            let Mentions { written_in, read_first_in } = &mut all[variable];
            if written_in.last() != Some(&block) {
                let list = if function.ty(value) == Type::Void { written_in } else { read_first_in };
                list.extend((list.last() != Some(&block)).then_some(block));
            }
        }
    }
    all
}

/// For each block, those where its dominance ends.
fn frontiers(function: &Function, predecessors: &Predecessors, dominators: &Dominators) -> Option<PerBlock<Block>> {
    let mut room = 500_000 + 32 * function.order.len();
    let mut frontiers: PerBlock<Block> = function.blocks.iter().map(|_| SmallVec::new()).collect();
    for &block in &function.order {
        for source in predecessors.blocks(block) {
            let mut above = Some(source);
            while let Some(runner) =
                above.filter(|&runner| above != dominators.parent(block) && frontiers[runner].last() != Some(&block))
            {
                frontiers[runner].push(block);
                room = room.checked_sub(1)?;
                above = dominators.parent(runner);
            }
        }
    }
    Some(frontiers)
}

/// Each mark holds the last variable that it was set for, so that none has to be cleared.
struct Placer {
    predecessors: Predecessors,
    frontiers: PerBlock<Block>,
    writes: IdVec<Block, Option<Variable>>,
    live: IdVec<Block, Option<Variable>>,
    placed: IdVec<Block, Option<Variable>>,
}

impl Placer {
    fn meeting_places(&mut self, variable: Variable, mentions: &Mentions) -> Vec<Block> {
        let (mut places, mark) = (Vec::new(), Some(variable));
        if mentions.read_first_in.is_empty()
            || mentions.written_in.iter().all(|&block| self.frontiers[block].is_empty())
        {
            return places;
        }
        mentions.written_in.iter().for_each(|&block| self.writes[block] = mark);
        let mut pending = mentions.read_first_in.to_vec();
        while let Some(block) = pending.pop() {
            if self.live[block].replace(variable) != mark {
                pending.extend(self.predecessors.blocks(block).filter(|&source| self.writes[source] != mark));
            }
        }
        pending.extend(&mentions.written_in);
        while let Some(block) = pending.pop() {
            for &meeting in &self.frontiers[block] {
                if self.live[meeting] == mark && self.placed[meeting].replace(variable) != mark {
                    places.push(meeting);
                    pending.push(meeting);
                }
            }
        }
        places
    }
}

/// Walks down the dominator tree, knowing each variable's value at each point.
fn rename(
    function: &mut Function,
    variables: &IdVec<Variable, Type>,
    actions: &Actions,
    dominators: &Dominators,
    merged: &PerBlock<Variable>,
) {
    let mut current: IdVec<Variable, Value> =
        variables.iter().map(|&ty| function.add_value(ty, Op::Undefined)).collect();
    let (mut undo, mut replacements) = (Vec::<(Block, Variable, Value)>::new(), Replacements::default());
    for &block in &dominators.preorder {
        while let Some((_, variable, older)) = undo.pop_if(|(writer, ..)| !dominators.dominates(*writer, block)) {
            current[variable] = older;
        }
        let mut data = std::mem::take(&mut function.blocks[block]);
        let added = &data.parameters[data.parameters.len() - merged[block].len()..];
        merged[block].iter().zip(added).for_each(|(&variable, &parameter)| {
            undo.push((block, variable, std::mem::replace(&mut current[variable], parameter)))
        });
        data.instructions.retain(|&instruction| {
            let Some(&Some(variable)) = actions.get(instruction) else { return true };
            match function.op(instruction) {
                Op::Store { value, .. } => {
                    undo.push((block, variable, std::mem::replace(&mut current[variable], value)))
                }
                _ => replacements.set(instruction, current[variable]),
            }
            false
        });
        data.edges
            .iter_mut()
            .for_each(|edge| edge.arguments.extend(merged[edge.target].iter().map(|&variable| current[variable])));
        function.blocks[block] = data;
    }
    replacements.apply(function);
}
