//! Loads a plugin, plays, unloads it, and does the same with a second copy. A pointer into a copy that is
//! gone ends the process. It takes the paths of the two copies, and the number of a game.

use common::laya_pool::{self, Shared, remove_by_sign, report, shared, signs};
use libloading::Library;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, first, second, game] = &Vec::from_iter(std::env::args())[..] else {
        return Err("it takes two paths and a number".into());
    };
    let game = game.parse::<usize>()?;
    // Both are loaded at once, so that the second cannot take the place of the first.
    // SAFETY: the plugin runs no code as it is loaded.
    let copies =
        unsafe { [(first.clone(), Library::new(first)?), (second.clone(), Library::new(second)?)] };
    let thread = std::thread::spawn(move || {
        let mut own = Vec::new();
        for (path, copy) in copies {
            // SAFETY: that is the function's type, and one compiler has built both.
            let play = unsafe { *copy.get::<fn(usize) -> bool>(b"play").unwrap() };
            if !play(game) {
                return println!("no such game");
            }
            own.push(Shared::new(0_u8));
            signs()
                .iter()
                .filter(|sign| *sign != "host's")
                .for_each(|sign| _ = remove_by_sign(sign));
            remove_by_sign("orc");
            copy.close().unwrap();
            assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains(&path));

            laya_pool::Prewarm::new().owned("never filled", 1, || 0_u8).run();
            shared::get_item_by_class::<u8>("host's").release();
            shared::tick(std::time::Duration::MAX);
            assert!(report().to_string().contains("never filled"));
            remove_by_sign("never filled");
        }
        println!("played");
    });
    thread.join().map_err(|_| "the game panicked".into())
}
