//! Register allocation: a quick allocator for unoptimized code, and a global one for the rest.

mod global;
mod quick;

pub use global::allocate;
pub use quick::Quick;
