//! The names by which GNU as knows each mnemonic, in either syntax.

use crate::form::{LONGEST_SPELLING, Scheme, Spelling, Suffixes};
use crate::template::Template;
use std::collections::HashMap;

/// `alias=mnemonic`, then perhaps the size that it implies and the size of its destination.
const ALIASES: &str = "\
    cbtw=cbw cwtl=cwde cltq=cdqe cwtd=cwd cltd=cdq cqto=cqo fwait=wait xlat=xlatb ud2a=ud2 ud2b=ud1 icebp=int1 \
    lret=retf loopz=loope loopnz=loopne fcompi=fcomip fucompi=fucomip \
    fcmovnae=fcmovb fcmovna=fcmovbe fcmovae=fcmovnb fcmova=fcmovnbe \
    movsl=movsd cmpsl=cmpsd stosl=stosd lodsl=lodsd scasl=scasd insl=insd outsl=outsd \
    movzb=movzx,1 movzw=movzx,2 movzbw=movzx,1,2 movzbl=movzx,1,4 movzbq=movzx,1,8 movzwl=movzx,2,4 movzwq=movzx,2,8 \
    movsbw=movsx,1,2 movsbl=movsx,1,4 movsbq=movsx,1,8 movswl=movsx,2,4 movswq=movsx,2,8 movslq=movsxd,4,8 \
    xstorerng=xstore \
    pcmpestriq=pcmpestri64 pcmpestrmq=pcmpestrm64 vpcmpestriq=vpcmpestri64 vpcmpestrmq=vpcmpestrm64 \
    pcmpestril=pcmpestri pcmpestrml=pcmpestrm vpcmpestril=vpcmpestri vpcmpestrml=vpcmpestrm \
    fxsaveq=fxsave64 fxrstorq=fxrstor64 xsaveq=xsave64 xrstorq=xrstor64 xsaveoptq=xsaveopt64";

/// Each condition's name in the tables, then its other names.
const CONDITIONS: [&str; 12] =
    ["b c nae", "ae nb nc", "e z", "ne nz", "be na", "a nbe", "p pe", "np po", "l nge", "ge nl", "le ng", "g nle"];

/// The predicates of a comparison, in the order of their immediates. Some have two names.
const FLOAT_PREDICATES: &str = "eq/eq_oq lt/lt_os le/le_os unord/unord_q neq/neq_uq nlt/nlt_us nle/nle_us ord/ord_q \
    eq_uq nge/nge_us ngt/ngt_us false/false_oq neq_oq ge/ge_os gt/gt_os true/true_uq eq_os lt_oq le_oq unord_s neq_us \
    nlt_uq nle_uq ord_s eq_us nge_uq ngt_uq false_os neq_os ge_oq gt_oq true_us";
const SSE_PREDICATES: &str = "eq lt le unord neq nlt nle ord";
const INTEGER_PREDICATES: &str = "eq lt le false neq nlt nle true";
const XOP_PREDICATES: &str = "lt le gt ge eq neq false true";

#[derive(Default)]
struct Spellings {
    rows: Vec<Spelling>,
    by_text: HashMap<String, Spelling>,
}

/// Every mnemonic's own name, in order, and then the aliases.
pub fn all(families: &[Vec<Template>]) -> Vec<Spelling> {
    let mut spellings = Spellings::default();
    for (mnemonic, family) in (0..).zip(families) {
        let (text, suffixes) = ([0; LONGEST_SPELLING], suffixes(family));
        let spelling = Spelling { mnemonic, text, size: 0, destination_size: 0, predicate: 0, suffixes };
        spellings.add(&family[0].mnemonic.to_lowercase(), spelling);
    }
    spellings.add_aliases();
    spellings.add_conditions();
    spellings.add_predicates("cmp", SSE_PREDICATES, "ps pd ss sd");
    spellings.add_predicates("vcmp", FLOAT_PREDICATES, "ps pd ss sd ph sh");
    spellings.add_predicates("vpcmp", INTEGER_PREDICATES, "b w d q ub uw ud uq");
    spellings.add_predicates("vpcom", XOP_PREDICATES, "b w d q ub uw ud uq");
    spellings.add_carryless_halves();
    spellings.rows
}

fn suffixes(family: &[Template]) -> Suffixes {
    let first = &family[0];
    let has_integers = |template: &Template| template.operands.iter().any(|operand| operand.integer_size().is_some());
    if first.is_x87() && first.operand_size == 0 && !first.is("Fldcw Fnstcw Fstcw Fnstsw Fstsw") {
        if first.mnemonic.starts_with("Fi") { Suffixes::X87Integer } else { Suffixes::X87Float }
    } else if first.mnemonic.starts_with("Vcvt") || first.mnemonic.starts_with("Vfpclass") {
        Suffixes::Vector
    } else if first.form.scheme == Scheme::Legacy || family.iter().any(has_integers) {
        Suffixes::Integer
    } else {
        Suffixes::None
    }
}

impl Spellings {
    /// The first meaning of a name stands: `vpcmpeqb` is an instruction of its own.
    fn add(&mut self, text: &str, mut spelling: Spelling) {
        spelling.text = [0; LONGEST_SPELLING];
        spelling.text[..text.len()].copy_from_slice(text.as_bytes());
        if !self.by_text.contains_key(text) {
            self.by_text.insert(text.into(), spelling);
            self.rows.push(spelling);
        }
    }

    fn add_aliases(&mut self) {
        for entry in ALIASES.split(' ') {
            let parts: Vec<&str> = entry.split(['=', ',']).collect();
            let size = |index: usize| parts.get(index).map_or(0, |size| size.parse().unwrap());
            let mut spelling = Spelling { size: size(2), destination_size: size(3), ..self.by_text[parts[1]] };
            if spelling.size != 0 {
                spelling.suffixes = Suffixes::None;
            }
            self.add(parts[0], spelling);
        }
    }

    fn add_conditions(&mut self) {
        for (before, after) in [("j", ""), ("set", ""), ("cmov", ""), ("cmp", "xadd")] {
            for names in CONDITIONS {
                let names: Vec<String> = names.split(' ').map(|name| format!("{before}{name}{after}")).collect();
                let spelling = *names.iter().find_map(|name| self.by_text.get(name)).unwrap();
                names.iter().for_each(|name| self.add(name, spelling));
            }
        }
    }

    fn add_predicates(&mut self, stem: &str, predicates: &str, types: &str) {
        for element in types.split(' ') {
            let spelling = self.by_text[&format!("{stem}{element}")];
            for (predicate, names) in (1..).zip(predicates.split(' ')) {
                for name in names.split('/') {
                    self.add(&format!("{stem}{name}{element}"), Spelling { predicate, ..spelling });
                }
            }
        }
    }

    fn add_carryless_halves(&mut self) {
        for stem in ["pclmul", "vpclmul"] {
            let spelling = self.by_text[&format!("{stem}qdq")];
            for (halves, immediate) in [("lqlq", 0x00), ("hqlq", 0x01), ("lqhq", 0x10), ("hqhq", 0x11)] {
                self.add(&format!("{stem}{halves}dq"), Spelling { predicate: immediate + 1, ..spelling });
            }
        }
    }
}
