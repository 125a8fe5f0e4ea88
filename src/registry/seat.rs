//! Which shard of every lane a thread calls its own.

use std::cell::Cell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::sync::{global, per_thread};

/// Shards per lane. Eight cache lines keep a sign under 1 KiB; further threads share seats.
pub const SEATS: usize = 8;

/// Processors fetch cache lines in pairs, so the first four threads get a pair each.
const ORDER: [usize; SEATS] = [0, 2, 4, 6, 1, 3, 5, 7];

/// How many living threads have each seat.
type Occupancy = Arc<Mutex<[usize; SEATS]>>;

global! { static OCCUPANCY: Occupancy = Occupancy::default(); }
// Apart from its lease, so that destructors which run after the lease's can still read it.
per_thread! { static SEAT: Cell<Option<usize>> = Cell::new(None); }
per_thread! { static LEASE: Cell<Option<SeatLease>> = Cell::new(None); }

struct SeatLease(Occupancy, usize);

impl Drop for SeatLease {
    fn drop(&mut self) {
        lock(&self.0)[self.1] -= 1;
    }
}

fn lock(occupancy: &Occupancy) -> MutexGuard<'_, [usize; SEATS]> {
    occupancy.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The calling thread's seat: the least crowded one when it first asked.
#[inline]
pub fn current() -> usize {
    SEAT.with(Cell::get).unwrap_or_else(claim)
}

/// The earliest seats are shared last, as the game's own thread is likely to have one.
fn choose(occupancy: &[usize; SEATS]) -> usize {
    let free = ORDER.into_iter().find(|&seat| occupancy[seat] == 0);
    free.or(ORDER.into_iter().rev().min_by_key(|&seat| occupancy[seat])).unwrap_or(0)
}

#[cold]
fn claim() -> usize {
    let shared = Arc::clone(&OCCUPANCY);
    let mut occupancy = lock(&shared);
    let seat = choose(&occupancy);
    occupancy[seat] += 1;
    drop(occupancy);
    SEAT.with(|cell| cell.set(Some(seat)));
    let lease = SeatLease(shared, seat);
    // If the thread is past its destructors, this drops the lease, which is as good.
    let _ = LEASE.try_with(|cell| cell.set(Some(lease)));
    seat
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
        assert_eq!(seats, [0, 2, 4, 6, 1, 3, 5, 7, 7, 5, 3, 1, 6, 4, 2, 0]);
    }

    #[test]
    fn an_exited_thread_gives_up_its_seat() {
        for _ in 0..100 {
            std::thread::spawn(current).join().unwrap();
        }
        // Other tests have a few threads too.
        assert!(lock(&OCCUPANCY).iter().sum::<usize>() < 50);
    }
}
