//! The intermediate representation: its data, a builder, a verifier and a text form.
//!
//! The IR is in SSA form, with block parameters in place of phi nodes. It has only what machines
//! have: integers no wider than a register, floats and addresses. Calling conventions have been
//! applied, so every argument says where it travels. A unit is a sequence of [`Item`]s, each of which
//! stands alone and can be handed to another thread.
//!
//! This crate must not know of any pass.

mod builder;
mod compact;
pub mod debug;
mod edit;
mod flow;
mod frequency;
mod function;
mod instruction;
mod item;
mod loops;
mod operator;
mod recipes;
mod rooms;
pub mod text;
mod verify;

pub use builder::Builder;
pub use flow::{Dominators, Predecessors};
pub use frequency::Frequencies;
pub use function::*;
pub use instruction::*;
pub use item::*;
pub use loops::{Flow, Loop, LoopData, Loops};
pub use operator::*;
pub use rooms::{Epoch, Room, Vacancies};
pub use verify::verify;
