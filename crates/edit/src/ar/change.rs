//! The operations that edit the list of members: add, delete and move.

use super::options::{Operation, Request, Side};
use base::{Result, bail};
use binary::archive::{Archive, Contents, Member, Stamp, is_archive};
use binary::{Input, Text, in_file};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::rc::Rc;

impl Request {
    pub(super) fn add(&self, members: &mut Vec<Member>, out: &mut Text) -> Result<()> {
        let mut arrivals = Vec::with_capacity(self.names.len());
        for file in &self.names {
            arrivals.extend(self.members_from(file)?.into_iter().map(|member| (file, member)));
        }
        let rivals = if self.operation == Operation::Replace { &members[..] } else { &[] };
        let positions = self.find(rivals, arrivals.iter().map(|(_, member)| &member.name));
        let (mut displaced, mut newcomers) = (Vec::new(), Vec::new());
        for ((file, member), position) in arrivals.into_iter().zip(positions) {
            match position {
                Some(old) if self.is_stale(&member, &members[old]) => continue,
                Some(old) if self.anchor.is_none() => members[old] = member,
                _ => {
                    displaced.extend(position);
                    newcomers.push(member);
                }
            }
            self.narrate(out, if position.is_some() { b'r' } else { b'a' }, file);
        }
        self.rearrange(members, displaced, newcomers);
        Ok(())
    }

    fn is_stale(&self, new: &Member, old: &Member) -> bool {
        self.settings.only_newer && self.settings.real_stamps && new.stamp.time <= old.stamp.time
    }

    /// A file as a member. A thin archive takes the members of another, rather than the archive.
    pub(super) fn members_from(&self, file: &Path) -> Result<Vec<Member<'static>>> {
        let input = Input::open(file)?;
        if self.settings.thin && is_archive(&input) {
            let nested = Archive::parse(file, &input).map_err(in_file(file))?;
            if !nested.is_thin() && !nested.members()?.is_empty() {
                bail!("{}: a thin archive cannot refer to the members of an ordinary one", file.display());
            }
            return Ok(nested.members().map_err(in_file(file))?.into_iter().map(Member::into_owned).collect());
        }
        let found = &input.metadata;
        let [user, group, mode] = [found.uid(), found.gid(), found.mode()].map(u64::from);
        let real = Stamp { time: found.mtime().max(0) as u64, user, group, mode };
        let stamp = if self.settings.real_stamps { real } else { Stamp::BLANK };
        let name = self.member_name(file).to_owned().into();
        Ok(vec![Member { name, stamp, offset: 0, contents: Contents::File(Rc::new(input)) }])
    }

    pub(super) fn delete(&self, members: &mut Vec<Member>, out: &mut Text) {
        let positions = self.find(members, self.names.iter());
        for (name, position) in self.names.iter().zip(&positions) {
            if position.is_some() {
                self.narrate(out, b'd', name);
            } else if self.settings.verbose {
                out.put("No member named `").path(name).put("'\n");
            }
        }
        self.rearrange(members, positions.into_iter().flatten().collect(), Vec::new());
    }

    pub(super) fn move_members(&self, members: &mut Vec<Member>, out: &mut Text) -> Result<()> {
        let positions = self.require(members)?;
        self.names.iter().for_each(|name| self.narrate(out, b'm', name));
        let moved = positions.iter().map(|&position| members[position].clone()).collect();
        self.rearrange(members, positions, moved);
        Ok(())
    }

    /// Takes out the members at `leaving`, and puts `arriving` at the anchor, or else at the end.
    fn rearrange<'a>(&self, members: &mut Vec<Member<'a>>, mut leaving: Vec<usize>, mut arriving: Vec<Member<'a>>) {
        let anchor = self.anchor.as_ref().and_then(|(side, name)| Some((side, self.find(members, [name].iter())[0]?)));
        let place = match anchor {
            Some((Side::Before, position)) => position,
            Some((Side::After, position)) => {
                // As in GNU ar, each in turn goes directly after the anchor.
                arriving.reverse();
                position + 1
            }
            None => members.len(),
        };
        leaving.sort_unstable();
        let mut positions = 0..;
        members.retain(|_| positions.next().is_some_and(|position| leaving.binary_search(&position).is_err()));
        let place = place - leaving.partition_point(|&position| position < place);
        members.splice(place..place, arriving);
    }
}
