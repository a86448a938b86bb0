//! The page: its HTML, styles and script, and the build's data, in one file.

use crate::json::{Json, json};
use crate::summary::{State, Summary};
use crate::{Explanation, Unit, program::Program};

macro_rules! files {
    ($($name:literal),* $(,)?) => { concat!($(include_str!(concat!("../page/", $name))),*) };
}

const HTML: &str = files!("index.html");
const STYLES: &str = files!("theme.css", "frame.css", "panes.css", "link.css");

/// Each module comes after those that it imports, so that without the imports they are one script.
const MODULES: &str = files!(
    "dom.js",
    "colouring.js",
    "list.js",
    "source.js",
    "preprocessed.js",
    "tree.js",
    "flow.js",
    "ir.js",
    "machine.js",
    "table.js",
    "segments.js",
    "startup.js",
    "link.js",
    "stages.js",
    "main.js",
);

impl Explanation {
    pub fn page(&self) -> Vec<u8> {
        let script: String = MODULES.split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect();
        let frame = HTML.replacen("/* styles */", STYLES, 1);
        let (before, after) = frame.split_once("\"data\"</").expect("the page has a place for the data");
        let [before, after] = [before, after].map(|part| part.replacen("/* script */", &script, 1));
        // JSON has a `<` only inside strings. Without any, no text of the user's can end the element that holds it.
        let Json(data) = self.json();
        let mut page = before.into_bytes();
        for (index, piece) in data.split(|&byte| byte == b'<').enumerate() {
            page.extend_from_slice(if index > 0 { b"\\u003c" } else { b"" });
            page.extend_from_slice(piece);
        }
        page.extend(b"</".iter().chain(after.as_bytes()));
        page
    }

    fn json(&self) -> Json {
        json!({
            "command": self.command,
            "target": self.target.triple,
            "signature": base::SIGNATURE,
            "stages": self.summaries().into_iter().map(stage_json).collect::<Json>(),
            "messages": self.messages,
            "units": self.units.iter().map(Unit::json).collect::<Json>(),
            "program": Json::or_null(self.program.as_ref().map(Program::json)),
        })
    }
}

fn stage_json(Summary { stage, state, product, sentences }: Summary) -> Json {
    let state = match state {
        State::Done => "done",
        State::Failed => "failed",
        State::NotRun => "not-run",
    };
    json!({ "name": stage.name(), "state": state, "product": product, "sentences": sentences })
}
