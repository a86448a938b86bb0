//! Which passes run at each level, and in what order.

use crate::bisect::Verdict;
use crate::module::{self, Module};
use crate::passes::*;
use crate::watch::Moment;
use crate::{Options, bisect, memory};
use ir::{Function, Item, Level};

const MAX_INLINE_ROUNDS: usize = 4;
/// A function of about this many values fits in the processor's cache however its parts are scattered.
const CACHED_SIZE: usize = 10_000;

/// A function on its way through the passes.
struct Run<'a> {
    function: &'a mut Function,
    module: &'a Module<'a>,
    /// What it took at the start, or after it was last compacted.
    compact_size: usize,
}

/// Gets a function into shape to be measured, before anything is inlined.
pub fn prepare(function: &mut Function, module: &Module) {
    if function.traits.is_inline_only {
        module::mark_calls_to_original(function);
    }
    if function.traits.level != Level::None {
        function.sort_blocks();
        module.options.show(function, Moment::After("sort_blocks"));
        let mut run = Run::new(function, module);
        run.clean_up();
        run.compact();
    }
}

/// Inlines callees, and does all that makes the function a better one to inline in turn.
pub fn improve(function: &mut Function, module: &Module) {
    let level = function.traits.level;
    let mut run = Run::new(function, module);
    if level == Level::None {
        // Only `always_inline` functions are inlined here.
        (0..MAX_INLINE_ROUNDS).all(|_| run.pass(INLINE));
        return;
    }
    // Simplifying can turn an indirect call into a direct one, or make a callee's argument constant.
    run.repeat(INLINE, MAX_INLINE_ROUNDS);
    run.then_clean_up(CONSTANTS);
    module::explain_calls(run.function, module);
    if level == Level::Debug || run.function.traits.calls_returns_twice {
        return;
    }
    run.repeat(THREAD, if level == Level::Basic { 1 } else { 4 });
    if run.then_clean_up(ROTATE) {
        run.then_clean_up(ROTATE);
        run.then_clean_up(TWINS);
    }
    if level >= Level::Speed {
        run.repeat(UNROLL_FULLY, 3);
        run.then_clean_up(MERGE_LOADS);
        run.repeat(THREAD, 2);
    }
    run.then_clean_up(DEAD_STORES);
    run.compact();
}

/// Fits the function to the machine. What it does would only hide things from a caller's passes.
pub fn finish(function: &mut Function, module: &Module) {
    let level = function.traits.level;
    let mut run = Run::new(function, module);
    if level == Level::None {
        return;
    }
    run.function.traits.is_final = true;
    run.clean_up();
    if level == Level::Debug || run.function.traits.calls_returns_twice {
        return;
    }
    run.then_clean_up(MERGE_TESTS);
    run.then_clean_up(TABLES);
    run.then_clean_up(HOIST);
    if level >= Level::Speed {
        speed_up_loops(&mut run);
    } else {
        run.repeat(IF_CONVERT, 3);
    }
    arrange(&mut run);
    run.compact();
}

fn speed_up_loops(run: &mut Run) {
    run.repeat(UNSWITCH, if run.function.traits.level == Level::Aggressive { 2 } else { 1 });
    run.then_clean_up(REGROUP_ADDRESSES);
    run.then_clean_up(KEEP_IN_REGISTERS);
    run.repeat(IF_CONVERT, 3);
    if run.then_clean_up(VECTORIZE_LOOPS) {
        run.then_clean_up(UNROLL_FULLY);
    }
    run.then_clean_up(VECTORIZE_STRAIGHT);
    run.repeat(EXTREMES, 2);
    run.then_clean_up(INDUCTION);
    run.then_clean_up(POINTERS);
    run.then_clean_up(UNROLL);
    run.pass(HOIST);
}

/// Puts instructions where they are best done. A clean-up after this would undo it.
fn arrange(run: &mut Run) {
    let level = run.function.traits.level;
    if level >= Level::Size {
        run.then_clean_up(MERGE_STORES);
    }
    let steps = [
        (Level::Basic, SINK),
        (Level::Size, TAIL_CALLS),
        (Level::Speed, SCHEDULE),
        (Level::Basic, HOIST_CONSTANTS),
        (Level::Basic, TIDY),
        (Level::Speed, SHRINK_WRAP),
    ];
    steps.into_iter().filter(|&(least, _)| level >= least).for_each(|(_, pass)| _ = run.pass(pass));
}

/// Its memory, with a value as the unit. A block takes about as much as four.
fn footprint(function: &Function) -> usize {
    function.values.len() + 4 * function.blocks.len()
}

impl<'a> Run<'a> {
    fn new(function: &'a mut Function, module: &'a Module<'a>) -> Run<'a> {
        Run { compact_size: footprint(function), function, module }
    }

    fn compact(&mut self) {
        self.function.compact();
        self.compact_size = footprint(self.function);
        self.module.options.show(self.function, Moment::Compacted);
    }

    fn clean_up(&mut self) {
        // A round can free a slot to be promoted, or settle a branch, which gives the next one more to do.
        for round in 0..4 {
            let promoted = self.pass(PROMOTE);
            let settled = self.pass(SIMPLIFY);
            self.pass(DEAD_CODE);
            let is_reshaped = self.pass(TIDY);
            if !(settled && (is_reshaped || round == 0) || promoted && memory::has_slots(self.function)) {
                break;
            }
        }
        if footprint(self.function) > CACHED_SIZE.max(self.compact_size + self.compact_size / 4) {
            self.compact();
        }
    }

    fn then_clean_up(&mut self, pass: Pass) -> bool {
        let changed = self.pass(pass);
        if changed {
            self.clean_up();
        }
        changed
    }

    fn repeat(&mut self, pass: Pass, most: usize) {
        (0..most).all(|_| self.then_clean_up(pass));
    }

    fn pass(&mut self, Pass { name, run }: Pass) -> bool {
        let verdict = bisect::judge(self.function, self.module, name);
        if verdict == Verdict::Skip {
            return false;
        }
        let changed = run(self.function, self.module);
        self.module.options.show(self.function, Moment::After(name));
        let text = || ir::text::print(self.function, &self.module.names);
        if verdict == Verdict::Show {
            eprintln!("; after {name}\n{}", text());
        }
        debug_assert_eq!(ir::verify(self.function), Ok(()), "after {name} in\n{}", text());
        changed
    }
}

/// Runs the named passes over functions in the IR's text form, and gives the result as text.
pub fn run_passes(text: &str, names: &[&str], options: &Options) -> Result<String, String> {
    let mut symbols = ir::text::Names::default();
    let functions = ir::text::parse(text, &mut symbols)?;
    let defined: Vec<_> = functions.iter().map(|function| function.definition.symbol).collect();
    let declarations = symbols.iter().cloned().map(Item::Declare);
    let mut module = Module::new(
        declarations.chain(functions.into_iter().map(|function| Item::Function(Box::new(function)))).collect(),
        options,
    );
    // Besides the passes, there is `clean_up`.
    let find =
        |name: &str| ALL.iter().copied().find(|pass| pass.name == name).ok_or(format!("no pass is called {name}"));
    let passes: Vec<Option<Pass>> =
        names.iter().map(|&name| (name != "clean_up").then(|| find(name)).transpose()).collect::<Result<_, _>>()?;
    let mut printed = String::new();
    for symbol in defined {
        module.transform(&[symbol], |function, module| {
            (function.traits.level, function.traits.cpu) = (Level::Speed, target::Cpu::baseline(options.target));
            function.sort_blocks();
            let mut run = Run::new(function, module);
            passes.iter().for_each(|pass| if let Some(pass) = pass { _ = run.pass(*pass) } else { run.clean_up() });
        });
        printed.extend(module.function(symbol).map(|function| ir::text::print(function, &module.names)));
    }
    Ok(printed)
}
