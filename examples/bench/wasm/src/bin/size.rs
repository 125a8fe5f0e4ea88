//! A small game, whose download is measured with `Rc`s and with the seven functions.

use std::hint::black_box;

#[cfg(not(feature = "one-type"))]
fn play<const N: usize>(sign: &str) {
    let node = std::rc::Rc::new(std::cell::RefCell::new([0_u32; N]));
    black_box((&mut *black_box(&node).borrow_mut(), sign));
}

#[cfg(feature = "one-type")]
fn play<const N: usize>(sign: &str) {
    use laya_pool::shared::*;
    let node = get_item_by_create_fn(sign, || Shared::new([0_u32; N]));
    black_box(&mut *node.borrow_mut());
    recover(sign, node);
}

#[cfg(feature = "one-type")]
fn the_other_functions(sign: &str) {
    use laya_pool::shared::*;
    recover_by_class(get_item::<[u32; 1]>(sign).unwrap_or_else(|| get_item_by_class(sign)));
    black_box((get_pool_by_sign(sign).len(), clear_by_sign(sign)));
}

fn main() {
    let sign = format!("prefabs/{}.lh", black_box(1));
    play::<1>(&sign);
    #[cfg(feature = "one-type")]
    the_other_functions(&sign);
    #[cfg(feature = "eleven-types")]
    for play in [
        play::<2>, play::<3>, play::<4>, play::<5>, play::<6>, play::<7>, play::<8>, play::<9>,
        play::<10>, play::<11>,
    ] {
        play(&sign);
    }
}
