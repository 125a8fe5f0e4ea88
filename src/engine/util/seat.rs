//! A thread's seat says which hand of every pool is its own.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::sync::{per_process, per_thread};

/// Further threads share a seat.
pub const SEATS: usize = 8;

/// Returns how many living threads have each seat. Only speed depends on it.
fn occupancy() -> &'static [AtomicUsize; SEATS] {
    per_process!([AtomicUsize; SEATS] = [const { AtomicUsize::new(0) }; SEATS])
}

// The seat is kept apart from the claim, so that destructors which run after the claim's can still
// read it.
per_thread! { static SEAT: Cell<Option<u8>> = Cell::new(None); }
per_thread! { static CLAIM: Cell<Option<Claim>> = Cell::new(None); }

struct Claim(&'static AtomicUsize);

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

/// Returns the calling thread's seat, if it has claimed one.
#[inline]
pub fn current() -> Option<usize> {
    let seat = SEAT.try_with(Cell::get).unwrap_or(Some(0))?;
    // The remainder changes nothing, and spares the caller a check of its index.
    Some(usize::from(seat) % SEATS)
}

/// The earliest seats are shared last, as the game's own thread is likely to have one.
fn choose(occupancy: &[usize; SEATS]) -> usize {
    // The model checker can run only a few threads, and must see two share a seat.
    let seats = 0..if cfg!(laya_pool_loom) { 2 } else { SEATS };
    let free = seats.clone().find(|&seat| occupancy[seat] == 0);
    free.or(seats.rev().min_by_key(|&seat| occupancy[seat])).unwrap_or(0)
}

/// Returns the calling thread's seat, which is the one that was least crowded when it first asked.
pub fn claim() -> usize {
    if let Some(seat) = current() {
        return seat;
    }
    let seat = loop {
        let seen = occupancy().each_ref().map(|count| count.load(Relaxed));
        let seat = choose(&seen);
        if occupancy()[seat].compare_exchange(seen[seat], seen[seat] + 1, Relaxed, Relaxed).is_ok()
        {
            break seat;
        }
    };
    _ = SEAT.try_with(|cell| cell.set(Some(seat as u8)));
    let claim = Claim(&occupancy()[seat]);
    // If the thread's destructors have run already, this drops the claim at once, which does no
    // harm.
    _ = CLAIM.try_with(|cell| cell.set(Some(claim)));
    seat
}

/// Lets one thread play several in a test.
#[cfg(all(test, not(feature = "track-sites")))]
pub fn move_to(seat: usize) {
    SEAT.with(|cell| cell.set(Some(seat as u8)));
}

#[cfg(all(test, not(laya_pool_loom)))]
mod tests {
    use super::*;

    #[test]
    fn threads_spread_out_and_the_first_seat_is_shared_last() {
        let mut occupancy = [0; SEATS];
        let seats = [(); 2 * SEATS].map(|()| {
            let seat = choose(&occupancy);
            occupancy[seat] += 1;
            seat
        });
        assert_eq!(seats, [0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1, 0]);
    }

    #[test]
    fn an_exited_thread_gives_up_its_seat() {
        for _ in 0..100 {
            std::thread::spawn(claim).join().unwrap();
        }
        // Other tests have a few threads too.
        assert!(occupancy().iter().map(|count| count.load(Relaxed)).sum::<usize>() < 50);
    }
}
