//! Register allocation.

mod quick;

pub use quick::Quick;
