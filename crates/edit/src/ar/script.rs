//! MRI scripts (`ar -M`), which builds use to merge several archives into one.

use super::options::{Operation, Request};
use super::write::{self, Format};
use base::input::Contents;
use base::{Result, as_path, bail, error};
use binary::archive::{Archive, Member};
use binary::{Input, Text, in_file};
use std::path::{Path, PathBuf};

#[derive(Default)]
struct Session {
    archive: Option<PathBuf>,
    members: Vec<Member<'static>>,
}

pub(super) fn run(out: &mut Text) -> Result<()> {
    let script = Contents::of(Path::new("-"))?;
    let mut session = Session::default();
    for (line, number) in script.text(Path::new("the script"))?.split(|&byte| byte == b'\n').zip(1..) {
        let code = line.split(|byte| b";*".contains(byte)).next().unwrap_or_default();
        let mut words = code.split(|byte| b" \t\r,()".contains(byte)).filter(|word| !word.is_empty());
        let Some(verb) = words.next().map(<[u8]>::to_ascii_uppercase) else { continue };
        if verb == b"END" {
            break;
        }
        let names = words.map(|word| as_path(word).to_owned()).collect();
        session.perform(&verb, names, out).map_err(|cause| error!("line {number} of the script: {cause}"))?;
    }
    Ok(())
}

impl Session {
    fn perform(&mut self, verb: &[u8], names: Vec<PathBuf>, out: &mut Text) -> Result<()> {
        let archive = self.archive.clone().ok_or_else(|| error!("no archive is open"));
        match (verb, &names[..]) {
            (b"CREATE", [path]) => *self = Session { archive: Some(path.clone()), members: Vec::new() },
            (b"OPEN", [path]) => *self = Session { archive: Some(path.clone()), members: members_of(path)? },
            (b"ADDLIB", [path, wanted @ ..]) => {
                let offered = members_of(path)?;
                Request::new(Operation::List, path.clone(), wanted.into()).require(&offered)?;
                let is_wanted = |member: &Member| wanted.is_empty() || wanted.iter().any(|name| *name == member.name);
                self.members.extend(offered.into_iter().filter(is_wanted));
            }
            (b"ADDMOD", _) => Request::new(Operation::Append, archive?, names).add(&mut self.members, out)?,
            (b"REPLACE", _) => Request::new(Operation::Replace, archive?, names).add(&mut self.members, out)?,
            (b"DELETE", _) => {
                let request = Request::new(Operation::Delete, archive?, names);
                request.require(&self.members)?;
                request.delete(&mut self.members, out);
            }
            (b"EXTRACT", _) => Request::new(Operation::Extract, archive?, names).view(&self.members, out)?,
            (b"LIST", []) => Request::new(Operation::List, archive?, names).view(&self.members, out)?,
            (b"CLEAR", []) => self.members.clear(),
            (b"SAVE", []) => {
                let (path, format) = (archive?, Format { thin: false, indexed: true });
                write::save(&path, &self.members, format, path.metadata().ok().as_ref())?;
            }
            _ => bail!("unknown or malformed command '{}'", verb.escape_ascii()),
        }
        Ok(())
    }
}

fn members_of(path: &Path) -> Result<Vec<Member<'static>>> {
    let input = Input::open(path)?;
    let members = Archive::parse(path, &input).and_then(|archive| archive.members()).map_err(in_file(path))?;
    let copy = |member: Member| {
        let name = Path::new(member.name.file_name().unwrap_or_default()).to_owned().into();
        Ok(Member { name, contents: member.read()?, ..member }.into_owned())
    };
    members.into_iter().map(copy).collect()
}
