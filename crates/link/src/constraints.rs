//! `ONLY_IF_RO` and `ONLY_IF_RW`.
//!
//! A script lists a section such as `.eh_frame` twice, among the constants and among the data, and
//! the inputs decide which listing counts: one writable input makes the whole section writable.

use crate::Link;
use crate::elf::SHF_WRITE;
use crate::input::object::{Form, Object};
use crate::script::{Command, Constraint, Matcher, OutputId, Script};

/// Withdraws the output sections whose constraint does not hold. Their inputs fall to later rules.
pub fn apply(link: &mut Link) {
    for id in link.script.outputs.ids() {
        let Some(constraint) = link.script.outputs[id].constraint else { continue };
        if takes_writable_input(link, id) != (constraint == Constraint::Writable) {
            withdraw(&mut link.script, id);
        }
    }
}

fn takes_writable_input(link: &Link, output: OutputId) -> bool {
    let matcher = Matcher::new(&link.script);
    let supplies_one = |object: &Object| {
        let sections = (0..).zip(&object.sections).filter(|(_, section)| section.form != Form::Duplicate);
        let mut writable = sections.filter(|(_, section)| section.flags().contains(SHF_WRITE));
        writable.any(|(index, section)| {
            let rule = matcher.find(object.name, object.section_name(index), section.flags());
            rule.is_some_and(|rule| link.script.rules[rule].output == Some(output))
        })
    };
    link.objects.iter().any(supplies_one)
}

fn withdraw(script: &mut Script, output: OutputId) {
    script.commands.retain(|command| !matches!(command, Command::Output(id) if *id == output));
    script.rules.iter_mut().filter(|rule| rule.output == Some(output)).for_each(|rule| rule.sections.clear());
    script.outputs[output] = Default::default();
}
