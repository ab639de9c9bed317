//! Decides whether the atomic operations on one memory location have a sequential order.
//!
//! Each operation is an edge from the value that it returned to the value that it must have stored.
//! An order exists exactly if the edges form an Eulerian trail from the initial to the final value.

use crate::device::Scalar;

/// Describes why no order exists, if none does. `transitions` are pairs of old and new bits.
pub fn find_linearizability_error(
    scalar: Scalar,
    initial_value: u64,
    transitions: &[(u64, u64)],
    final_value: u64,
) -> Option<String> {
    let mut edges = transitions.to_vec();
    edges.sort_unstable();

    // Every value must be read as often as it is stored.
    let mut read_values: Vec<u64> = edges.iter().map(|edge| edge.0).chain([final_value]).collect();
    let mut stored_values: Vec<u64> =
        edges.iter().map(|edge| edge.1).chain([initial_value]).collect();
    read_values.sort_unstable();
    stored_values.sort_unstable();
    if let Some((&read, &stored)) = read_values.iter().zip(&stored_values).find(|(a, b)| a != b) {
        let (value, comparison) = if read < stored { (read, "more") } else { (stored, "less") };
        return Some(format!(
            "{} was returned or left in memory {comparison} often than it was stored",
            scalar.with_bits(value)
        ));
    }

    // Every edge must be reachable from the initial value.
    let (mut is_reached, mut frontier) = (vec![false; edges.len()], vec![initial_value]);
    while let Some(value) = frontier.pop() {
        let start = edges.partition_point(|&(old, _)| old < value);
        for index in (start..edges.len()).take_while(|&index| edges[index].0 == value) {
            if std::mem::replace(&mut is_reached[index], true) {
                break;
            }
            frontier.push(edges[index].1);
        }
    }
    let unreachable_index = is_reached.iter().position(|&is_reached| !is_reached)?;
    Some(format!(
        "a call returned {}, which is unreachable from the initial value {}",
        scalar.with_bits(edges[unreachable_index].0),
        scalar.with_bits(initial_value)
    ))
}

#[cfg(test)]
#[test]
fn only_a_single_trail_is_linearizable() {
    let has_error = |transitions: &[(u64, u64)], final_value| {
        find_linearizability_error(Scalar::Uint, 0, transitions, final_value).is_some()
    };
    assert!(!has_error(&[(1, 0), (0, 2), (0, 1), (2, 2)], 2));
    assert!(has_error(&[(0, 1), (0, 1)], 1), "a lost update");
    assert!(has_error(&[(0, 1), (1, 2)], 1), "a wrong final value");
    assert!(has_error(&[(0, 1), (7, 8), (8, 7)], 1), "a disconnected cycle");
}
