//! Which shard of every lane a thread calls its own.

use std::cell::Cell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use once_cell::sync::Lazy;

use super::sync::{global, per_thread};

/// The most shards of a lane. Further threads share seats.
pub const SEATS: usize = 8;

/// A seat, or none yet. As an enum, it indexes an array of `SEATS + 1` without a check.
#[derive(Clone, Copy)]
#[rustfmt::skip]
pub enum Seat { A, B, C, D, E, F, G, H, Unclaimed }

const ALL: [Seat; SEATS] = [Seat::A, Seat::B, Seat::C, Seat::D, Seat::E, Seat::F, Seat::G, Seat::H];

/// How many living threads have each seat.
type Occupancy = Arc<Mutex<[usize; SEATS]>>;

global! { static OCCUPANCY: Lazy<Occupancy> = Lazy::new(Occupancy::default); }
// Apart from the claim, so that destructors which run after the claim's can still read it.
per_thread! { static SEAT: Cell<Seat> = Cell::new(Seat::Unclaimed); }
per_thread! { static CLAIM: Cell<Option<Claim>> = Cell::new(None); }

struct Claim(Occupancy, usize);

impl Drop for Claim {
    fn drop(&mut self) {
        lock(&self.0)[self.1] -= 1;
    }
}

fn lock(occupancy: &Occupancy) -> MutexGuard<'_, [usize; SEATS]> {
    occupancy.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline(always)]
pub fn current() -> Seat {
    match SEAT.try_with(Cell::get) {
        Ok(seat) => seat,
        Err(_) => Seat::A,
    }
}

/// The earliest seats are shared last, as the game's own thread is likely to have one.
fn choose(occupancy: &[usize; SEATS]) -> usize {
    // The model checker can run only a few threads, and must see two share a seat.
    let seats = 0..if cfg!(laya_pool_loom) { 2 } else { SEATS };
    let free = seats.clone().find(|&seat| occupancy[seat] == 0);
    free.or(seats.rev().min_by_key(|&seat| occupancy[seat])).unwrap_or(0)
}

/// The calling thread's seat: the least crowded one when it first asked.
pub fn claim() -> usize {
    let claimed = current() as usize;
    if claimed < SEATS {
        return claimed;
    }
    let shared = Arc::clone(&OCCUPANCY);
    let mut occupancy = lock(&shared);
    let seat = choose(&occupancy);
    occupancy[seat] += 1;
    drop(occupancy);
    _ = SEAT.try_with(|cell| cell.set(ALL[seat]));
    let claim = Claim(shared, seat);
    // If the thread is past its destructors, this drops the claim, which is as good.
    _ = CLAIM.try_with(|cell| cell.set(Some(claim)));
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
        assert_eq!(seats, [0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5, 4, 3, 2, 1, 0]);
    }

    #[test]
    fn an_exited_thread_gives_up_its_seat() {
        for _ in 0..100 {
            std::thread::spawn(claim).join().unwrap();
        }
        // Other tests have a few threads too.
        assert!(lock(&OCCUPANCY).iter().sum::<usize>() < 50);
    }
}
