//! Shortest paths on the simulator's peer graph: Dijkstra's search, with buckets for its heap.

use std::slice;

/// Positive floats are ordered as their bits are. Dropping these leaves 256 buckets an octave.
const DROPPED_BITS: u32 = 44;
const EARLIEST_S: f64 = 1e-3;
const LATEST_S: f64 = 1e6;
const NONE: u32 = u32::MAX;

fn bucket_of(time_s: f64) -> usize {
    ((time_s.clamp(EARLIEST_S, LATEST_S).to_bits() - EARLIEST_S.to_bits()) >> DROPPED_BITS) as usize
}

#[derive(Clone, Copy)]
struct Visit {
    time_s: f64,
    node: u32,
    next: u32,
}

/// Each bucket is a list through `visits`, first in, first out.
struct Queue {
    visits: Vec<Visit>,
    firsts: Vec<u32>,
    lasts: Vec<u32>,
}

impl Queue {
    fn push(&mut self, time_s: f64, node: u32) {
        let (bucket, place, next) = (bucket_of(time_s), self.visits.len() as u32, NONE);
        self.visits.push(Visit { time_s, node, next });
        match std::mem::replace(&mut self.lasts[bucket], place) {
            NONE => self.firsts[bucket] = place,
            last => self.visits[last as usize].next = place,
        }
    }
}

/// Node `n` sends on the links from `starts[n]` up to `starts[n + 1]`. No delay is negative.
/// A node that was visited too early in its bucket is visited again, so the result is exact.
fn search(starts: &[u32], receivers: &[u32], delays: &[f64], origin: u32, arrivals: &mut [f64]) {
    let buckets = bucket_of(LATEST_S) + 1;
    let mut queue = Queue {
        visits: Vec::with_capacity(4 * arrivals.len()),
        firsts: vec![NONE; buckets],
        lasts: vec![NONE; buckets],
    };
    let most_links = starts.windows(2).map(|ends| ends[1] - ends[0]).max();
    let mut improved = vec![NONE; most_links.unwrap_or(0) as usize];
    arrivals.fill(f64::INFINITY);
    arrivals[origin as usize] = 0.0;
    queue.push(0.0, origin);
    for bucket in 0..buckets {
        let mut place = queue.firsts[bucket];
        while place != NONE {
            let Visit { time_s, node, .. } = queue.visits[place as usize];
            if time_s == arrivals[node as usize] {
                let links = starts[node as usize] as usize..starts[node as usize + 1] as usize;
                let mut count = 0;
                // No branch here: whether a link is the better one cannot be predicted.
                for (&receiver, delay) in receivers[links.clone()].iter().zip(&delays[links]) {
                    let (known_s, new_s) = (arrivals[receiver as usize], time_s + delay);
                    arrivals[receiver as usize] = if new_s < known_s { new_s } else { known_s };
                    improved[count] = receiver;
                    count += usize::from(new_s < known_s);
                }
                for &receiver in &improved[..count] {
                    queue.push(arrivals[receiver as usize], receiver);
                }
            }
            place = queue.visits[place as usize].next;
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
