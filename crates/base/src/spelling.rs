//! What a misspelt name may have been meant to be.

/// The candidate most like `wrong`, if any is close. Of equals, the first wins.
pub fn closest<'a>(wrong: &[u8], candidates: impl Iterator<Item = &'a [u8]>) -> Option<&'a [u8]> {
    let tolerance = wrong.len().min(12) / 3;
    let is_plausible = |right: &&[u8]| {
        let is_reserved = right.starts_with(b"_") && !wrong.starts_with(b"_");
        *right != wrong && !is_reserved && right.len().abs_diff(wrong.len()) <= tolerance && right.len() < 100
    };
    // Each letter that one name has and the other lacks takes an edit, and that is quick to count.
    let letters = |name: &[u8]| name.iter().fold(0u64, |set, byte| set | 1 << (byte.to_ascii_lowercase() % 64));
    let ours = letters(wrong);
    let may_be_close = |right: &&[u8]| {
        let theirs = letters(right);
        (ours & !theirs).count_ones().max((theirs & !ours).count_ones()) as usize <= tolerance
    };
    let scored = candidates.filter(is_plausible).filter(may_be_close).map(|right| (edit_distance(wrong, right), right));
    scored.min_by_key(|&(distance, _)| distance).filter(|&(distance, _)| distance <= tolerance).map(|(_, right)| right)
}

/// The insertions, deletions, substitutions and swaps of neighbours that turn one word into the other.
fn edit_distance(first: &[u8], second: &[u8]) -> usize {
    let mut rows = [(); 3].map(|()| (0..=second.len()).collect::<Vec<_>>());
    for (i, &ours) in first.iter().enumerate() {
        rows.rotate_left(1);
        let [before, above, row] = &mut rows;
        row[0] = i + 1;
        for (j, &theirs) in second.iter().enumerate() {
            row[j + 1] =
                (above[j] + usize::from(!ours.eq_ignore_ascii_case(&theirs))).min(above[j + 1].min(row[j]) + 1);
            if i > 0 && j > 0 && ours == second[j - 1] && theirs == first[i - 1] {
                row[j + 1] = row[j + 1].min(before[j - 1] + 1);
            }
        }
    }
    rows[2][second.len()]
}

#[cfg(test)]
mod tests {
    use super::edit_distance;

    #[test]
    fn counts_each_kind_of_slip_once() {
        for (wrong, distance) in [("length", 0), ("lenght", 1), ("lngth", 1), ("lengths", 1), ("Lemgth", 1), ("", 6)] {
            assert_eq!(edit_distance(wrong.as_bytes(), b"length"), distance, "{wrong}");
        }
    }
}
