//! The warnings, under gcc's names, and which of them are on.

macro_rules! warnings {
    ($($variant:ident $name:literal $level:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Warning { $($variant,)* }

        const TABLE: &[(&str, Level)] = &[$(($name, Level::$level),)*];
    };
}

/// What turns a warning on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Always,
    Named,
}

warnings! {
    Unnamed "" Always,
    Pedantic "pedantic" Named,
}

impl Warning {
    /// What follows `-W`. Empty for the warnings that have no option of their own.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }
}

/// What the command line says about diagnostics.
#[derive(Clone, Default)]
pub struct WarningOptions {
    /// `-w`.
    pub silent: bool,
}

impl WarningOptions {
    #[inline]
    pub(super) fn is_enabled(&self, warning: Warning) -> bool {
        !self.silent && TABLE[warning as usize].1 == Level::Always
    }
}
