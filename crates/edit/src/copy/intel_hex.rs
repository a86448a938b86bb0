//! Intel's hexadecimal records: lines of a length, an address, a kind, data and a checksum.

/// A record has a 16-bit address. The rest comes from an earlier record: an 8086 segment within the
/// first mebibyte, and the upper half of the address beyond it.
#[derive(Default)]
pub struct Records {
    text: String,
    base: u32,
}

enum Record {
    Data = 0,
    End = 1,
    Segment = 2,
    SegmentedStart = 3,
    UpperHalf = 4,
    Start = 5,
}

const SEGMENTED_LIMIT: u32 = 1 << 20;

impl Records {
    fn push(&mut self, kind: Record, address: u16, data: &[u8]) {
        let mut bytes = [&[data.len() as u8][..], &address.to_be_bytes(), &[kind as u8], data].concat();
        bytes.push(bytes.iter().fold(0, |checksum: u8, &byte| checksum.wrapping_sub(byte)));
        self.text.push(':');
        self.text.extend(
            bytes
                .iter()
                .flat_map(|byte| [byte >> 4, byte & 15])
                .map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)])),
        );
        self.text.push_str("\r\n");
    }

    pub fn data(&mut self, mut address: u32, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            self.set_base(address & !0xffff);
            let (line, rest) = bytes.split_at(bytes.len().min(16).min(0x10000 - (address as usize & 0xffff)));
            self.push(Record::Data, address as u16, line);
            (address, bytes) = (address.wrapping_add(line.len() as u32), rest);
        }
    }

    fn set_base(&mut self, base: u32) {
        match std::mem::replace(&mut self.base, base) {
            old if old == base => {}
            _ if base < SEGMENTED_LIMIT => self.push(Record::Segment, 0, &[(base >> 12) as u8, 0]),
            old => {
                if (1..SEGMENTED_LIMIT).contains(&old) {
                    self.push(Record::Segment, 0, &[0, 0]);
                }
                self.push(Record::UpperHalf, 0, &base.to_be_bytes()[..2]);
            }
        }
    }

    pub fn finish(mut self, entry: u32) -> String {
        match entry {
            0 => {}
            1..SEGMENTED_LIMIT => {
                self.push(Record::SegmentedStart, 0, &(entry >> 16 << 28 | entry & 0xffff).to_be_bytes())
            }
            _ => self.push(Record::Start, 0, &entry.to_be_bytes()),
        }
        self.push(Record::End, 0, &[]);
        self.text
    }
}
