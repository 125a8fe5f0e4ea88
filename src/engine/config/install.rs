//! Putting settings into effect, in a pool and on the items that it has already.

use crate::engine::bulk::Visit;
use crate::engine::bulk::clear::apply_cap;
use crate::engine::hooks::settings::{Setting, cap_in, initial_size_in, merge};
use crate::engine::hooks::{Hooks, Linked, examine};
use crate::engine::lifecycle::{Evicted, ItemKind, hand_out, judge, traits};
use crate::engine::storage::Pool;
use crate::panics::Panics;

pub fn linked<H: ItemKind>() -> Linked<H> {
    Linked {
        hand_out: hand_out::hand_out,
        judge: judge::judge,
        on_destroy: examine::on_destroy::<H>,
        catch_up: examine::catch_up::<H>,
        inherit: |of_trait| renew_classes::<H>(of_trait, &mut Panics::default()),
        spread: spread::<H>,
    }
}

/// The settings that builds of the pool's own type have made.
fn own_settings<H: ItemKind>(pool: &Pool<H>) -> Vec<Setting<H>> {
    let all = pool.rules.iter().flat_map(|it| &it.hooks.settings);
    all.filter(|setting| setting.of == pool.label().tag).cloned().collect()
}

/// Adds `new` to the settings of a pool that a ticket or a hold keeps. Those of a trait then apply to
/// its classes too.
pub fn install<H: ItemKind>(ptr: &H::Ptr, new: &[Setting<H>], panics: &mut Panics) {
    renew_hooks(ptr, new, panics);
    let mut pool = H::lock(ptr);
    let cap = cap_in(&own_settings(&pool)).unwrap_or(pool.books.asked.cap);
    pool.set_cap(cap);
    drop(pool);
    spread::<H>(ptr, panics);
}

/// Makes the settings of a trait apply to all of its classes under the sign, and any type keep its cap.
fn spread<H: ItemKind>(ptr: &H::Ptr, panics: &mut Panics) {
    renew_classes::<H>(ptr, panics);
    apply_cap::<H>(ptr, panics);
}

fn renew_classes<H: ItemKind>(of_trait: &H::Ptr, panics: &mut Panics) {
    let classes: Vec<_> = traits::members(&H::lock(of_trait)).cloned().collect();
    classes.iter().for_each(|class| renew_hooks::<H>(class, &[], panics));
}

/// Idle items that are owed a hook or a weight leave under the lock that sets the hooks, so that no
/// take can get one first.
fn renew_hooks<H: ItemKind>(ptr: &H::Ptr, new: &[Setting<H>], panics: &mut Panics) {
    let mut pool = H::lock(ptr);
    if !pool.label().is_open() {
        return;
    }
    let (mut settings, mut capped_traits) = (merge(&own_settings(&pool), new), Vec::new());
    pool.books.asked.initial_size = initial_size_in(&settings);
    let (of_traits, mut cap_of_traits) =
        (Vec::from_iter(traits::of_class(&pool).cloned()), usize::MAX);
    if !of_traits.is_empty() {
        // Counting a trait's classes locks this one too. They are all on one thread.
        drop(pool);
        for ptr in of_traits {
            let of_trait = H::lock(&ptr);
            settings.extend(own_settings(&of_trait));
            cap_of_traits = cap_of_traits.min(of_trait.books.asked.cap);
            if of_trait.books.asked.cap < usize::MAX && traits::members(&of_trait).count() > 1 {
                capped_traits.push(ptr.clone());
            }
        }
        pool = H::lock(ptr);
    }
    let hooks = Hooks::<H>::new(linked(), settings, capped_traits);
    let owed = hooks.added_since(pool.rules.as_ref());
    let visit = owed.map(|owed| {
        let start = if owed.has_weigh() { 0 } else { pool.books.fresh };
        Visit::start(ptr, &mut pool, start..usize::MAX)
    });
    let rules = hooks.into_rules(pool.label().clone());
    let old = pool.replace_rules(rules);
    drop(pool);
    if let Some(visit) = visit {
        let mut evicted = Evicted::default();
        visit.end(&mut evicted, panics);
        evicted.destroy(panics);
    }
    let mut pool = H::lock(ptr);
    pool.books.asked.cap_of_traits = cap_of_traits;
    pool.watch();
    drop(pool);
    panics.drop(old);
}
