//! Builds the x86 tables from iced-x86's description of the instruction set, and the others from the files in
//! `tables`, so that Quartet has no table to build when it starts.
//!
//! The rows are written as raw bytes: rustc would take many seconds over ten thousand struct literals.

#[path = "../src/x86/form.rs"]
mod form;
mod gnu;
mod risc;
mod rows;
mod spellings;
mod template;

use form::INDEX_SLOTS;
use std::path::PathBuf;
use template::Template;

/// Here a mnemonic is only its position in the enum that is about to be written.
type Mnemonic = u16;

fn main() {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-changed=src/x86/form.rs");
    println!("cargo::rerun-if-changed=src/risc/row.rs");
    println!("cargo::rerun-if-changed=tables");
    risc::build();
    build_x86();
}

fn build_x86() {
    let templates: Vec<Template> = template::all().flat_map(gnu::adapt).collect();
    let families = families(templates);

    let forms: Vec<_> = (0..).zip(&families).flat_map(|(mnemonic, family)| rows::of(mnemonic, family)).collect();
    let starts_group = |&row: &usize| row == 0 || rows::key(&forms[row - 1]) != rows::key(&forms[row]);
    let groups = (0..forms.len()).filter(starts_group);
    let form_index = index(groups.map(|row| (row, form::form_slot(forms[row].mnemonic, forms[row].kinds))));

    let spellings = spellings::all(&families);
    let spelling_index = index(spellings.iter().map(|spelling| form::spelling_slot(spelling.start())).enumerate());

    write("forms", bytes_of(&forms));
    write("form_index", bytes_of(&form_index));
    write("spellings", bytes_of(&spellings));
    write("spelling_index", bytes_of(&spelling_index));
    write("mnemonic.rs", mnemonic_enum(&families).as_bytes());
}

/// Groups templates by mnemonic. The older instructions come first, so that ordinary code touches few
/// pages of the table and meets few collisions in its index.
fn families(mut templates: Vec<Template>) -> Vec<Vec<Template>> {
    templates.sort_by(|left, right| left.mnemonic.cmp(&right.mnemonic));
    let mut families: Vec<_> =
        templates.chunk_by(|left, right| left.mnemonic == right.mnemonic).map(Vec::from).collect();
    families.sort_by_key(|family| family.iter().map(|template| (template.form.scheme, template.form.map)).min());
    families
}

fn index(rows: impl Iterator<Item = (usize, usize)>) -> Vec<u16> {
    let mut slots = vec![0; INDEX_SLOTS];
    for (count, (row, home)) in rows.enumerate() {
        assert!(count < INDEX_SLOTS * 7 / 8, "the index is too full");
        let free = (home..).map(|slot| slot % INDEX_SLOTS).find(|&slot| slots[slot] == 0).unwrap();
        slots[free] = u16::try_from(row + 1).unwrap();
    }
    slots
}

fn mnemonic_enum(families: &[Vec<Template>]) -> String {
    let variants: String = families.iter().map(|family| format!("    {},\n", family[0].mnemonic)).collect();
    format!(
        "/// Named as in Intel's manual, whatever the operands' sizes: `Mov`, `Movzx`, `Cqo`, `Jne`.\n\
         #[derive(Clone, Copy, PartialEq, Eq, Hash)]\n#[repr(u16)]\n#[allow(non_camel_case_types)]\n\
         pub enum Mnemonic {{\n{variants}}}\n"
    )
}

#[allow(unsafe_code)]
fn bytes_of<T: Copy>(rows: &[T]) -> &[u8] {
    const { assert!(size_of::<form::Form>() == 40 && size_of::<form::Spelling>() == 24) };
    const { assert!(size_of::<risc::row::Row>() == 40 && size_of::<risc::row::Slot>() == 48) };
    // SAFETY: the rows are integers or `repr(C)` structs whose fields add up to the sizes above, so every
    // byte is initialized.
    unsafe { std::slice::from_raw_parts(rows.as_ptr().cast(), size_of_val(rows)) }
}

fn write(name: &str, contents: &[u8]) {
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    std::fs::write(folder.join(name), contents).unwrap();
}
