//! Tokens in, a typed tree out, one definition at a time. All of C's type rules and its constant
//! evaluation are here, and every conversion is explicit in the tree.
//!
//! This crate must not know of IR or registers.

pub mod tree;
