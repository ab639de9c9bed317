//! Reduces a failing sequence of operations to a short one that still fails.

/// Removes runs of items, of halving length, for as long as `run_sequence` still fails. `error` is
/// the failure of `items`. Returns the remaining items and their failure.
pub fn shrink_sequence<T: Clone, E>(
    mut items: Vec<T>,
    mut error: E,
    mut run_sequence: impl FnMut(&[T]) -> Result<(), E>,
) -> (Vec<T>, E) {
    let mut run_length = items.len();
    while run_length > 0 {
        let mut start = 0;
        while start < items.len() {
            let end = items.len().min(start + run_length);
            let candidate = [&items[..start], &items[end..]].concat();
            match run_sequence(&candidate) {
                Err(candidate_error) => (items, error) = (candidate, candidate_error),
                Ok(()) => start += run_length,
            }
        }
        run_length /= 2;
    }
    (items, error)
}

#[cfg(test)]
#[test]
fn shrinking_retains_only_the_items_that_cause_the_failure() {
    let run_sequence = |items: &[u32]| {
        if items.contains(&17) && items.contains(&80) { Err(items.len()) } else { Ok(()) }
    };
    assert_eq!(shrink_sequence((0..96).collect(), 96, run_sequence), (vec![17, 80], 2));
}
