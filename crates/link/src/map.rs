//! Accounts of a finished link, in GNU ld's formats: `-Map`, `--cref`, `--print-memory-usage` and
//! `--dependency-file`.

use crate::Link;
use crate::image::Image;
use crate::input::object::{Home, SectionId};
use crate::layout::Content;
use crate::report::{self, text};
use crate::script::OutputId;
use crate::symbols::{Definition, SymbolId, SymbolRef};
use base::output::{self, Kind};
use base::{HashMap, Result, as_path, makefile};
use std::collections::BTreeMap;

pub fn write(image: &Image) -> Result<()> {
    let (link, options) = (image.link, &image.link.options);
    let references = if options.cross_references { cross_references(link) } else { String::new() };
    if let Some(path) = &options.map {
        let in_folder = || path.join(link.output_path().file_name().unwrap_or_default()).with_added_extension("map");
        let path = if path.is_dir() { in_folder() } else { path.clone() };
        link.files.refuse_overwriting(&path)?;
        output::write(
            &path,
            Kind::Data,
            (members(link) + &regions(image) + &sections(image) + &references).as_bytes(),
        )?;
    } else if options.cross_references {
        report::print(&references)?;
    }
    if options.print_memory_usage {
        report::print(&memory_usage(image))?;
    }
    options.dependency_file.as_ref().map_or(Ok(()), |path| output::write(path, Kind::Data, &dependencies(link)))
}

/// Pads `name` to `width`, or gives it a line of its own if it is too long.
fn column(name: &str, width: usize) -> String {
    if name.len() < width { format!("{name:width$}") } else { format!("{name}\n{:width$}", "") }
}

fn members(link: &Link) -> String {
    let lines = link.objects.iter().filter(|object| object.name.member.is_some()).map(|object| {
        let reason = object.taken_for.map(|id| &link.symbols[id]).map_or("(--whole-archive)".into(), |symbol| {
            let user = symbol.first_user.map(|user| format!("{} ", link.objects[user].name));
            format!("{}({})", user.unwrap_or_default(), link.shown(symbol.name))
        });
        format!("{}{reason}\n", column(&object.name.to_string(), 30))
    });
    format!("Archive member included to satisfy reference by file (symbol)\n\n{}", lines.collect::<String>())
}

fn regions(image: &Image) -> String {
    let regions = image.layout.regions.iter().map(|region| (text(region.name), region.origin, region.length));
    let lines = regions
        .chain([("*default*".into(), 0, u64::MAX)])
        .map(|(name, origin, length)| format!("{name:16} {origin:#018x} {length:#018x}\n"));
    format!("\nMemory Configuration\n\nName             Origin             Length\n{}", lines.collect::<String>())
}

/// What a symbol is listed under.
#[derive(PartialEq, Eq, Hash)]
enum Heading {
    Input(SectionId),
    Output(Option<OutputId>),
}

fn sections(image: &Image) -> String {
    let (link, layout, mut listed) = (image.link, image.layout, symbols_by_heading(image));
    let mut symbols = |heading| {
        let mut symbols = listed.remove(&heading).unwrap_or_default();
        symbols.sort();
        let line = |(address, id): (u64, SymbolId)| {
            format!("{:16}{address:#018x}{:16}{}\n", "", "", link.shown(link.symbols[id].name))
        };
        symbols.into_iter().map(line).collect::<String>()
    };
    let mut map = format!("\nLinker script and memory map\n\n{}", symbols(Heading::Output(None)));
    for (id, output) in layout.order.iter().map(|id| (*id, &layout.outputs[*id])) {
        let (address, size, load_address) = (output.header.address, output.header.size, output.load_address);
        let loaded = if output.is_loaded() && load_address != address {
            format!(" load address {load_address:#018x}")
        } else {
            String::new()
        };
        map += &format!("\n{}{address:#018x} {size:#10x}{loaded}\n", column(&text(output.name), 16));
        for (address, part) in layout.parts_of(id).filter(|(_, part)| part.size > 0) {
            let Content::Input(input) = part.content else { continue };
            let object = &link.objects[input.object];
            let name = column(&format!(" {}", text(object.section_name(input.index))), 16);
            map += &format!(
                "{name}{address:#018x} {:#10x} {}\n{}",
                part.size,
                object.name,
                symbols(Heading::Input(input))
            );
        }
        map += &symbols(Heading::Output(Some(id)));
    }
    map
}

fn symbols_by_heading(image: &Image) -> HashMap<Heading, Vec<(u64, SymbolId)>> {
    let (link, mut listed) = (image.link, HashMap::<Heading, Vec<_>>::default());
    for (id, symbol) in link.symbols.enumerate().filter(|(_, symbol)| symbol.definition.is_own()) {
        let Some(location) = image.locate(SymbolRef::Global(id), 0) else { continue };
        let mut heading = Heading::Output(location.output.filter(|output| image.layout.outputs[*output].index != 0));
        if let Definition::Object(object, index) = symbol.definition
            && let Home::Section(index) = link.objects[object].home_of(index, &link.objects[object].symbol(index))
        {
            heading = Heading::Input(SectionId { object, index });
        }
        listed.entry(heading).or_default().push((location.address, id));
    }
    listed
}

/// Each symbol, the file that defines it, and then the files that use it.
fn cross_references(link: &Link) -> String {
    let mut files = BTreeMap::<&[u8], Vec<String>>::new();
    for (id, object) in link.objects.enumerate() {
        for (index, symbol) in object.global_symbols().map(|(index, symbol)| (index, &link.symbols[symbol])) {
            let library = if let Definition::Library(library, _) = symbol.definition {
                Some(link.libraries[library].name)
            } else {
                None
            };
            let list = files.entry(symbol.name).or_insert_with(|| library.iter().map(ToString::to_string).collect());
            list.insert(
                if symbol.definition == Definition::Object(id, index) { 0 } else { list.len() },
                object.name.to_string(),
            );
        }
    }
    let lines = files
        .into_iter()
        .map(|(name, files)| format!("{:49} {}\n", link.shown(name), files.join(&format!("\n{:50}", ""))));
    format!("\nCross Reference Table\n\n{:50}File\n{}", "Symbol", lines.collect::<String>())
}

fn memory_usage(image: &Image) -> String {
    let amount = |bytes: u64| {
        let units =
            [(30, "GB"), (20, "MB"), (10, "KB")].into_iter().find(|(shift, _)| bytes.trailing_zeros() >= *shift);
        units.map_or(format!("{bytes:>11} B"), |(shift, unit)| format!("{:>10} {unit}", bytes >> shift))
    };
    let lines = image.layout.regions.iter().map(|region| {
        let used = region.next.wrapping_sub(region.origin);
        let share = 100.0 * used as f64 / region.length.max(1) as f64;
        format!("{:>16}: {}{}    {share:6.2}%\n", text(region.name), amount(used), amount(region.length))
    });
    format!("Memory region         Used Size  Region Size  %age Used\n{}", lines.collect::<String>())
}

fn dependencies(link: &Link) -> Vec<u8> {
    let inputs: Vec<Vec<u8>> = link.files.opened.iter().map(|(path, _)| makefile::quote(as_path(path))).collect();
    let target = makefile::quote(link.output_path());
    let empty_rules: Vec<Vec<u8>> = inputs.iter().map(|input| makefile::empty_rule(input)).collect();
    [&target[..], b": \\\n  ", &inputs.join(&b" \\\n  "[..]), b"\n\n", &empty_rules.join(&b'\n')].concat()
}
