//! Which passes run at each level, and in what order.

use crate::bisect::Verdict;
use crate::module::{self, Module};
use crate::{
    Options, bisect, constants, dead_code, extremes, if_convert, loops, memory, merge_tests, schedule, shrink_wrap,
    simplify, sink, tables, tail_calls, thread, tidy, vector,
};
use ir::{Function, Item, Level};

/// A pass says whether it changed anything worth cleaning up after.
type Pass = fn(&mut Function, &Module) -> bool;

const PASSES: &[(&str, Pass)] = &[
    ("promote", memory::promote),
    ("simplify", simplify::simplify),
    ("dead_code", dead_code::remove),
    ("tidy", tidy::tidy),
    ("inline", module::inline),
    ("constants", constants::propagate),
    ("thread", thread::thread_jumps),
    ("dead_stores", memory::remove_dead_stores),
    ("merge_loads", memory::merge_loads),
    ("merge_stores", memory::merge_stores),
    ("vectorize_loops", vector::vectorize_loops),
    ("vectorize_straight", vector::vectorize_straight),
    ("regroup_addresses", loops::regroup_addresses),
    ("unswitch", loops::unswitch),
    ("extremes", extremes::choose_extremes),
    ("schedule", schedule::schedule),
    ("rotate", loops::rotate),
    ("unroll_fully", loops::unroll_fully),
    ("hoist", loops::hoist),
    ("keep_in_registers", loops::keep_in_registers),
    ("induction", loops::rewrite_induction),
    ("unroll", loops::unroll),
    ("hoist_constants", loops::hoist_constants),
    ("merge_tests", merge_tests::merge_tests),
    ("tables", tables::simplify_tables),
    ("if_convert", if_convert::if_convert),
    ("sink", sink::sink),
    ("tail_calls", tail_calls::mark),
    ("shrink_wrap", shrink_wrap::place_frame),
];

const MAX_INLINE_ROUNDS: usize = 4;

/// A function on its way through the passes.
struct Run<'a> {
    function: &'a mut Function,
    module: &'a Module<'a>,
}

/// Gets a function into shape to be measured, before anything is inlined.
pub fn prepare(function: &mut Function, module: &Module) {
    if function.traits.is_inline_only {
        module::mark_calls_to_original(function);
    }
    if function.traits.level != Level::None {
        function.sort_blocks();
        Run { function, module }.clean_up();
        function.compact();
    }
}

/// Inlines callees, and does all that makes the function a better one to inline in turn.
pub fn improve(function: &mut Function, module: &Module) {
    let level = function.traits.level;
    let mut run = Run { function, module };
    if level == Level::None {
        // Only `always_inline` functions are inlined here.
        (0..MAX_INLINE_ROUNDS).all(|_| run.pass("inline"));
        return;
    }
    // Simplifying can turn an indirect call into a direct one, or make a callee's argument constant.
    run.repeat("inline", MAX_INLINE_ROUNDS);
    run.then_clean_up("constants");
    module::explain_calls(run.function, module);
    if level == Level::Debug || run.function.traits.calls_returns_twice {
        return;
    }
    run.repeat("thread", if level == Level::Basic { 1 } else { 4 });
    run.repeat("rotate", 2);
    if level >= Level::Speed {
        run.repeat("unroll_fully", 3);
        run.then_clean_up("merge_loads");
        run.repeat("thread", 2);
    }
    run.then_clean_up("dead_stores");
    run.function.compact();
}

/// Fits the function to the machine. What it does would only hide things from a caller's passes.
pub fn finish(function: &mut Function, module: &Module) {
    let level = function.traits.level;
    let mut run = Run { function, module };
    if level == Level::None {
        return;
    }
    run.function.traits.is_final = true;
    run.clean_up();
    if level == Level::Debug || run.function.traits.calls_returns_twice {
        return;
    }
    run.then_clean_up("merge_tests");
    run.then_clean_up("tables");
    run.then_clean_up("hoist");
    if level >= Level::Speed {
        run.repeat("unswitch", if level == Level::Aggressive { 2 } else { 1 });
        run.then_clean_up("regroup_addresses");
        run.then_clean_up("keep_in_registers");
    }
    run.repeat("if_convert", 3);
    if level >= Level::Speed {
        if run.then_clean_up("vectorize_loops") {
            run.then_clean_up("unroll_fully");
        }
        run.then_clean_up("vectorize_straight");
        run.repeat("extremes", 2);
        run.then_clean_up("induction");
        run.then_clean_up("unroll");
        run.pass("hoist");
    }
    if level >= Level::Size {
        run.then_clean_up("merge_stores");
    }
    run.pass("sink");
    if level >= Level::Size {
        run.pass("tail_calls");
    }
    if level >= Level::Speed {
        run.pass("schedule");
    }
    run.pass("hoist_constants");
    run.pass("tidy");
    if level >= Level::Speed {
        run.pass("shrink_wrap");
    }
    run.function.compact();
}

impl Run<'_> {
    fn clean_up(&mut self) {
        // A round can free a slot to be promoted, or settle a branch, which gives the next one more to do.
        for round in 0..4 {
            let promoted = self.pass("promote");
            let settled = self.pass("simplify");
            self.pass("dead_code");
            let is_reshaped = self.pass("tidy");
            if !(settled && (is_reshaped || round == 0) || promoted && memory::has_slots(self.function)) {
                break;
            }
        }
    }

    fn then_clean_up(&mut self, name: &str) -> bool {
        let changed = self.pass(name);
        if changed {
            self.clean_up();
        }
        changed
    }

    fn repeat(&mut self, name: &str, most: usize) {
        (0..most).all(|_| self.then_clean_up(name));
    }

    fn pass(&mut self, name: &str) -> bool {
        let (_, pass) =
            PASSES.iter().find(|(known, _)| *known == name).expect("the pipelines name only passes that exist");
        let verdict = bisect::judge(self.function, self.module, name);
        if verdict == Verdict::Skip {
            return false;
        }
        let changed = pass(self.function, self.module);
        if let Some(watcher) = &self.module.options.watcher {
            watcher.0(self.function, name);
        }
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
    let mut printed = String::new();
    for symbol in defined {
        module.transform(&[symbol], |function, module| {
            function.traits.level = Level::Speed;
            function.sort_blocks();
            let mut run = Run { function, module };
            names.iter().for_each(|&name| if name == "clean_up" { run.clean_up() } else { _ = run.pass(name) });
        });
        printed.extend(module.function(symbol).map(|function| ir::text::print(function, &module.names)));
    }
    Ok(printed)
}
