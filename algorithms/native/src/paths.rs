//! Dijkstra's search, for the simulator's peer graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::slice;

/// Node `n` sends on the links from `starts[n]` up to `starts[n + 1]`. No delay is negative.
fn search(starts: &[u32], receivers: &[u32], delays: &[f64], origin: u32, arrivals: &mut [f64]) {
    arrivals.fill(f64::INFINITY);
    arrivals[origin as usize] = 0.0;
    // Floats that are not negative are ordered as their bits are.
    let mut waiting = BinaryHeap::from([(Reverse(0), origin)]);
    while let Some((Reverse(bits), node)) = waiting.pop() {
        let (now, node) = (f64::from_bits(bits), node as usize);
        if now > arrivals[node] {
            continue;
        }
        let links = starts[node] as usize..starts[node + 1] as usize;
        for (&receiver, delay) in receivers[links.clone()].iter().zip(&delays[links]) {
            let arrival = &mut arrivals[receiver as usize];
            if now + delay < *arrival {
                *arrival = now + delay;
                waiting.push((Reverse(arrival.to_bits()), receiver));
            }
        }
    }
}

/// # Safety
/// `starts` has `nodes + 1` values, of which the last is the length of `receivers` and `delays`.
/// `arrivals` has room for `nodes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqb_shortest_paths(
    starts: *const u32,
    receivers: *const u32,
    delays: *const f64,
    arrivals: *mut f64,
    nodes: usize,
    origin: u32,
) {
    unsafe {
        let starts = slice::from_raw_parts(starts, nodes + 1);
        let links = starts[nodes] as usize;
        search(
            starts,
            slice::from_raw_parts(receivers, links),
            slice::from_raw_parts(delays, links),
            origin,
            slice::from_raw_parts_mut(arrivals, nodes),
        );
    }
}
