//! What became of one source file. Every row of every stage carries its [`Place`] in the source, which is all that
//! the page needs to match them up.

mod history;
mod machine;
mod preprocessed;
mod source;

use crate::json::{Json, json};
use crate::outline::{self, Form, Tree};
use crate::program::Program;
use crate::{Stage, abridged};
use base::HashMap;
use base::prefix_map::PrefixMap;
use base::source::Position;
use history::History;
use ir::Item;
use machine::Machine;
use preprocess::{Preprocessor, Token};
use preprocessed::Preprocessed;
use source::{Locator, Place, Source};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use syntax::Parser;
use syntax::tree::Contents;
use target::Target;

pub struct Unit {
    pub(crate) path: PathBuf,
    pub(crate) object: PathBuf,
    pub(crate) source: Source,
    pub(crate) preprocessed: Option<Preprocessed>,
    /// Each definition's nodes, parents first. `None` if the file is not C.
    pub(crate) tree: Option<Vec<TreeNode>>,
    pub(crate) history: History,
    pub(crate) machine: Machine,
    pub(crate) failed_stage: Option<Stage>,
}

pub struct TreeNode {
    label: String,
    ty: String,
    form: Form,
    position: Position,
    place: Place,
    parent: Option<usize>,
}

/// Puts a [`Unit`] together, as the driver tells it of each stage's result.
pub struct Recorder {
    target: &'static Target,
    unit: Unit,
    /// The optimizer's threads add to it.
    history: Arc<Mutex<History>>,
    /// The nodes have no places until the whole file has been read.
    trees: Vec<Vec<TreeNode>>,
    variables: HashMap<String, Place>,
    stage: Stage,
}

impl Recorder {
    /// `debug_paths` is how the IR renames source files.
    pub fn new(target: &'static Target, path: &Path, debug_paths: &PrefixMap) -> Recorder {
        let (history, machine) = Default::default();
        let unit = Unit {
            path: path.into(),
            object: Path::new(path.file_name().unwrap_or_default()).with_extension("o"),
            source: Source::new(debug_paths.clone()),
            preprocessed: None,
            tree: None,
            history,
            machine,
            failed_stage: None,
        };
        let (history, trees, variables) = Default::default();
        Recorder { target, unit, history, trees, variables, stage: Stage::Preprocess }
    }

    /// The preprocessor has made text, and no parser has seen its tokens.
    pub fn preprocessed(&mut self, preprocessor: &Preprocessor) {
        self.read_trace(preprocessor, &|_| false);
    }

    fn read_trace(&mut self, preprocessor: &Preprocessor, is_keyword: &dyn Fn(Token) -> bool) {
        let Some(trace) = preprocessor.trace() else { return };
        let mut locator = Locator::new(preprocessor, &mut self.unit.source);
        self.unit.preprocessed = Some(Preprocessed::new(preprocessor, trace, is_keyword, &mut locator));
        if !trace.has_failed && !self.unit.source.is_empty() {
            self.stage = Stage::Compile;
        }
    }

    pub(crate) fn add_tree(&mut self, tree: &Tree) {
        self.trees.push(flattened(&tree.root));
    }

    /// The parser has come to the end of the file, or has given up.
    pub fn parsed(&mut self, parser: &mut Parser) {
        let (unit, context) = parser.parts();
        let declared = unit.symbols.enumerate().filter(|(_, symbol)| {
            matches!(symbol.contents, Contents::Declared) && !context.sources.is_system(symbol.position)
        });
        self.trees.extend(declared.map(|(id, _)| flattened(&outline::of_declaration(unit, &context.names, id))));
        let defined = unit.symbols.iter().filter(|symbol| symbol.is_defined());
        let defined: Vec<_> = defined
            .filter_map(|symbol| {
                Some((context.names.show(symbol.assembly_name.or(symbol.name)?).into(), symbol.position))
            })
            .collect();

        self.read_trace(parser.preprocessor(), &|token| parser.is_keyword(token));
        let mut locator = Locator::new(parser.preprocessor(), &mut self.unit.source);
        self.variables = defined.into_iter().map(|(name, position)| (name, locator.place(position))).collect();
        let (tree, sources) = (self.unit.tree.insert(Vec::new()), locator.sources);
        for nodes in self.trees.drain(..).filter(|nodes| !sources.is_system(sources.outermost(nodes[0].position))) {
            let first = tree.len();
            let settle = |node: TreeNode| TreeNode {
                place: locator.place(node.position),
                parent: node.parent.map(|parent| first + parent),
                ..node
            };
            tree.extend(nodes.into_iter().map(settle));
        }
    }

    fn history(&self) -> MutexGuard<'_, History> {
        lock(&self.history)
    }

    pub(crate) fn lowered(&mut self, item: &Item) {
        self.history().add(item);
    }

    pub(crate) fn pass_watcher(&self) -> opt::Watcher {
        let history = self.history.clone();
        opt::Watcher(Arc::new(move |function, moment| lock(&history).see(function, moment)))
    }

    pub(crate) fn optimized(&mut self, items: &[Item]) {
        self.history().keep(items);
    }

    /// The code generator has printed `text`.
    pub fn compiled(&mut self, text: &[u8], notes: &asm::LineNotes) {
        let history = lock(&self.history);
        let place = |line| history.place(line, &self.unit.source);
        let changes = notes.changes.iter().map(|&(offset, line)| (offset, line.map_or(Place::NOWHERE, place)));
        self.unit.machine = Machine::new(text);
        self.unit.machine.place_code(changes);
        self.unit.machine.place_data(&self.variables);
    }

    /// The assembler is about to read `text`.
    pub fn assembling(&mut self, text: &[u8]) {
        self.stage = Stage::Assemble;
        if self.unit.preprocessed.is_none() {
            self.unit.source.add_assembly(&self.unit.path, text);
        }
        if self.unit.tree.is_none() {
            self.unit.machine = Machine::new(text);
        }
    }

    pub fn assembled(&mut self, object: &[u8], listing: &[asm::Listed]) -> base::Result<()> {
        if self.unit.tree.is_none() {
            self.unit.machine.place_statements(listing, &self.unit.source);
        }
        self.unit.machine.add_object(self.target, object, listing)
    }

    pub fn finish(self, has_failed: bool) -> Unit {
        let history = std::mem::take(&mut *self.history());
        Unit { history, failed_stage: has_failed.then_some(self.stage), ..self.unit }
    }
}

fn lock(history: &Mutex<History>) -> MutexGuard<'_, History> {
    history.lock().expect("a panic ends the process")
}

fn flattened(root: &outline::Node) -> Vec<TreeNode> {
    const LONGEST_LABEL: usize = 200;
    let mut nodes = Vec::new();
    root.walk(|&outline::Node { form, ref label, ref ty, position, .. }, parent| {
        let [label, ty] = [label, ty].map(|text| abridged(text.trim(), LONGEST_LABEL));
        nodes.push(TreeNode { label, ty, form, position, place: Place::NOWHERE, parent });
    });
    nodes
}

impl Unit {
    pub(crate) fn follow_into(&mut self, program: &Program, account: &link::Account, object: &Path) {
        self.object = object.into();
        if let Some(object) = account.object(object) {
            self.machine.follow_into(program, &object);
        }
    }

    pub(crate) fn json(&self) -> Json {
        let node = |node: &TreeNode| json!([node.label, node.ty, node.form.role(), node.place.0, node.parent]);
        json!({
            "path": self.path.to_string_lossy(),
            "object": self.object.to_string_lossy(),
            "failedStage": self.failed_stage.map(Stage::name),
            "files": self.source.json(),
            "preprocessed": Json::or_null(self.preprocessed.as_ref().map(Preprocessed::json)),
            "tree": Json::or_null(self.tree.as_ref().map(|nodes| nodes.iter().map(node).collect())),
            "functions": self.history.json(&self.source),
            "machine": self.machine.json(),
        })
    }
}
