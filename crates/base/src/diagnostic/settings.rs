//! Which warnings are on: what the command line says, and how pragmas change that along the way.

use super::render::Style;
use super::warning::{COUNT, Warning};
use crate::source::{Position, SourceMap};
use crate::{Result, bail};

/// What the command line says about diagnostics.
#[derive(Clone, Default)]
pub struct WarningOptions {
    /// `-w`.
    pub silent: bool,
    /// `-pedantic-errors`.
    pub pedantic_errors: bool,
    /// `-fmax-errors`.
    pub most_errors: Option<usize>,
    pub style: Style,
    choices: Choices,
}

impl WarningOptions {
    pub fn set(&mut self, warning: Warning, enabled: bool) {
        self.choices.enabled[warning as usize] = Some(enabled);
    }

    /// Whether the command line has `-Wno-` for it.
    pub fn is_refused(&self, warning: Warning) -> bool {
        self.choices.enabled[warning as usize] == Some(false)
    }

    pub(super) fn level(&self, warning: Warning) -> Option<u8> {
        self.choices.levels[warning as usize]
    }

    /// Applies an option, given as what follows its `-W`.
    pub fn apply(&mut self, option: &str) -> Result<()> {
        let (enabled, name) = option.strip_prefix("no-").map_or((true, option), |name| (false, name));
        let is_known = match name.strip_prefix("error") {
            Some("") => {
                self.choices.all_errors = enabled;
                true
            }
            Some(rest) if rest.starts_with(['=', '-']) => self.choices.make_error(&rest[1..], enabled),
            _ if name == "fatal-errors" => {
                self.most_errors = enabled.then_some(1);
                true
            }
            _ => self.choices.enable(name, enabled),
        };
        // As in gcc, there is no harm in turning off a warning that does not exist.
        if enabled && !is_known {
            bail!("unrecognized command-line option '-W{option}'");
        }
        Ok(())
    }
}

/// A `#pragma GCC diagnostic`. Names are what follows `-W`.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    Push,
    Pop,
    Ignored(&'a str),
    Warning(&'a str),
    Error(&'a str),
}

impl Change<'_> {
    pub fn names_unknown_warning(self) -> bool {
        let (Change::Ignored(name) | Change::Warning(name) | Change::Error(name)) = self else { return false };
        !Choices::default().enable(name, true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Off,
    On,
    /// On, and spared by name from being an error.
    NeverError,
    Error,
}

/// What has been said about each warning by name. The others follow their groups.
#[derive(Clone)]
struct Choices {
    enabled: [Option<bool>; COUNT],
    error: [Option<bool>; COUNT],
    /// The number in options such as `-Wimplicit-fallthrough=5`.
    levels: [Option<u8>; COUNT],
    /// `-Werror`.
    all_errors: bool,
}

impl Default for Choices {
    fn default() -> Choices {
        let mut choices =
            Choices { enabled: [None; COUNT], error: [None; COUNT], levels: [None; COUNT], all_errors: false };
        choices.enabled[Warning::Always as usize] = Some(true);
        choices.enabled[Warning::SinceC99 as usize] = Some(true);
        choices
    }
}

/// Splits `format=2` into a name and a level, and gives old spellings their present ones.
fn name_and_level(option: &str) -> (&str, Option<&str>) {
    match option.split_once('=').map_or((option, None), |(name, level)| (name, Some(level))) {
        ("", None) => ("extra", None),
        ("comments", level) => ("comment", level),
        (name, _) if name.starts_with("larger-than-") => ("larger-than", None),
        split => split,
    }
}

impl Choices {
    /// Returns whether gcc has a warning of that name.
    fn enable(&mut self, option: &str, enabled: bool) -> bool {
        let (name, level) = name_and_level(option);
        let Some(warning) = Warning::named(name) else { return Warning::is_known_but_not_given(name) };
        self.enabled[warning as usize] = Some(enabled && level != Some("0"));
        self.levels[warning as usize] = level.and_then(|level| level.parse().ok());
        if warning == Warning::Format && (level.is_some() || !enabled) {
            self.enabled[Warning::FormatLevel2 as usize] = Some(enabled && level == Some("2"));
        }
        // In gcc 12 the two are one warning.
        if warning == Warning::ReturnType && !enabled {
            self.enabled[Warning::ReturnMismatch as usize] = Some(false);
        }
        true
    }

    fn make_error(&mut self, option: &str, error: bool) -> bool {
        if let Some(warning) = Warning::named(name_and_level(option).0) {
            self.error[warning as usize] = Some(error);
        }
        !error || self.enable(option, true)
    }

    fn resolve(&self) -> [State; COUNT] {
        let (mut enabled, mut error) = ([false; COUNT], self.error);
        let mut states = [State::Off; COUNT];
        for (index, warning) in Warning::all().enumerate() {
            let mut groups = warning.groups().iter().map(|&group| group as usize);
            enabled[index] = match warning {
                Warning::UnusedAndExtra => enabled[Warning::Unused as usize] && enabled[Warning::Extra as usize],
                _ => self.enabled[index].unwrap_or_else(|| groups.clone().any(|group| enabled[group])),
            };
            error[index] = error[index].or_else(|| groups.find_map(|group| error[group].filter(|&error| error)));
            states[index] = match (enabled[index], error[index], self.all_errors) {
                (false, ..) => State::Off,
                (true, Some(true), _) | (true, None, true) => State::Error,
                (true, Some(false), _) => State::NeverError,
                (true, None, false) => State::On,
            };
        }
        states
    }
}

/// The stretches of source between diagnostic pragmas. Some warnings are found long after their
/// place has been read, so the states are kept for every stretch.
pub(super) struct Zones {
    /// Where each zone starts, in order. The first is the command line's.
    zones: Vec<(Vec<Position>, [State; COUNT])>,
    ever_enabled: [bool; COUNT],
    command_line: Choices,
    current: Choices,
    pushed: Vec<Choices>,
}

impl Default for Zones {
    fn default() -> Zones {
        Zones::new(&WarningOptions::default())
    }
}

impl Zones {
    pub(super) fn new(options: &WarningOptions) -> Zones {
        let (command_line, current) = (options.choices.clone(), options.choices.clone());
        let mut zones = Zones { zones: vec![], ever_enabled: [false; COUNT], command_line, current, pushed: vec![] };
        if !options.silent {
            zones.start_zone(Vec::new());
        }
        zones
    }

    pub(super) fn change(&mut self, trail: Vec<Position>, change: Change) {
        match change {
            Change::Push => return self.pushed.push(self.current.clone()),
            Change::Pop => self.current = self.pushed.pop().unwrap_or_else(|| self.command_line.clone()),
            Change::Ignored(name) => _ = self.current.enable(name, false),
            Change::Warning(name) => _ = self.current.enable(name, true) && self.current.make_error(name, false),
            Change::Error(name) => _ = self.current.make_error(name, true),
        }
        self.start_zone(trail);
    }

    fn start_zone(&mut self, mut trail: Vec<Position>) {
        if let Some((last, _)) = self.zones.last().filter(|(last, _)| *last > trail) {
            trail.clone_from(last);
        }
        let states = self.current.resolve();
        for (ever, state) in self.ever_enabled.iter_mut().zip(states) {
            *ever |= state != State::Off;
        }
        self.zones.push((trail, states));
    }

    #[inline]
    pub(super) fn is_ever_enabled(&self, warning: Warning) -> bool {
        self.ever_enabled[warning as usize]
    }

    pub(super) fn state(&self, sources: &SourceMap, position: Position, warning: Warning) -> State {
        let trail = sources.trail(position);
        let after = self.zones.partition_point(|(start, _)| *start <= trail);
        self.zones[..after].last().map_or(State::Off, |(_, states)| states[warning as usize])
    }
}
