//! The table of the lifecycle's functions that each kind keeps in a static.

use super::kind::{Calls, ItemKind};
use super::kinds::AnyKind;
use super::{addresses, recover, signs, take};

impl<H: ItemKind> Calls<H> {
    pub const fn new() -> Self {
        Self {
            any: AnyKind {
                each_pool: signs::each_pool::<H>,
                has_item_at_hand: signs::has_item_at_hand::<H>,
                early_misses: H::early_misses,
                claim_early_misses: signs::claim_early_misses_of::<H>,
                remove: signs::remove::<H>,
                release_classes: || H::release_classes(None),
            },
            look_up: addresses::look_up::<H>,
            look_up_known: addresses::look_up_known::<H>,
            look_up_class: addresses::look_up_class::<H>,
            #[cfg(debug_assertions)]
            pop_by_sign: |sign, of| take::pop(&addresses::BySign(sign), of, None),
            take: take::take,
            recover: recover::recover,
        }
    }
}
