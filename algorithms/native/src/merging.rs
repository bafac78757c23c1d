//! Merges two sorted tables for the simulator's mempool, in one pass.

use std::slice;

/// The first column is the key, a float. The others are any values of eight bytes.
const COLUMNS: usize = 3;

fn merge(held: [&[u64]; COLUMNS], new: [&[u64]; COLUMNS], mut merged: [&mut [u64]; COLUMNS]) {
    let mut place = 0;
    let mut put = |table: [&[u64]; COLUMNS], row: usize| {
        for (target, source) in merged.iter_mut().zip(table) {
            target[place] = source[row];
        }
        place += 1;
    };
    let mut next_held = 0;
    for (row, &key) in new[0].iter().enumerate() {
        while held[0]
            .get(next_held)
            .is_some_and(|&other| f64::from_bits(other) < f64::from_bits(key))
        {
            put(held, next_held);
            next_held += 1;
        }
        put(new, row);
    }
    (next_held..held[0].len()).for_each(|row| put(held, row));
}

/// # Safety
/// `columns` holds the addresses of the held table's columns, the new one's, and the merged one's.
/// The merged ones have room for both tables' rows, and overlap nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqb_merge(
    columns: *const [[*mut u64; COLUMNS]; 3],
    held_rows: usize,
    new_rows: usize,
) {
    unsafe {
        let [held, new, merged] = *columns;
        merge(
            held.map(|column| slice::from_raw_parts(column, held_rows)),
            new.map(|column| slice::from_raw_parts(column, new_rows)),
            merged.map(|column| slice::from_raw_parts_mut(column, held_rows + new_rows)),
        );
    }
}
