//! What the report needs to know of a sign's pools.

use std::sync::Arc;

use super::look::stats_of_pool;
use super::warmers;
use crate::engine::lifecycle::{ErasedPool, each_pool};
use crate::engine::storage::{History, Spread};
use crate::engine::util::{LastingType, Site};
use crate::stats::Stats;

/// All that is known of how one type was used under a sign.
pub struct Survey {
    pub item_type: LastingType,
    /// The class itself, or those of a trait that have a pool under the sign.
    pub classes: Vec<LastingType>,
    pub is_shared: bool,
    pub is_weighed: bool,
    pub has_keep_if: bool,
    /// Whether the items are shared, and the last thread to pre-warm the sign was another.
    pub was_warmed_elsewhere: bool,
    /// Whether the fewest items in use have kept rising, as they do in a leak.
    pub keeps_rising: bool,
    pub label: Option<Arc<str>>,
    pub max_idle: usize,
    pub stats: Stats,
    pub history: History,
    pub sites: Vec<Site>,
    pub weights: Spread,
}

impl Survey {
    fn of(pool: &mut dyn ErasedPool) -> Self {
        let (stats, size, is_shared) = (stats_of_pool(pool), pool.item_size(), pool.is_shared());
        let was_warmed_elsewhere = is_shared && warmers::is_another_thread(&pool.label().name.sign);
        let (duties, weights) = (pool.duties(), pool.weights().spread(stats.idle, size));
        let books = pool.books();
        let history = books.history.clone();
        Self {
            item_type: books.item_type,
            classes: Vec::from_iter(Some(books.item_type).filter(|it| !it.is_trait())),
            is_shared,
            is_weighed: duties.has_weigh,
            has_keep_if: duties.has_keep_if,
            was_warmed_elsewhere,
            keeps_rising: history.lows.keep_rising(books.takes(), stats.in_use),
            label: books.asked.private_name.clone(),
            max_idle: books.asked.cap,
            stats,
            history,
            sites: books.sites.clone(),
            weights,
        }
    }

    fn add(&mut self, other: Self) {
        self.classes.extend(other.classes);
        self.is_weighed |= other.is_weighed;
        self.has_keep_if |= other.has_keep_if;
        self.keeps_rising |= other.keeps_rising;
        self.max_idle = self.max_idle.min(other.max_idle);
        self.stats.add(other.stats);
        self.history.add(&other.history);
        self.sites.extend(other.sites);
        let sum = self.weights.sum.saturating_add(other.weights.sum);
        let heavier =
            if other.weights.sum > self.weights.sum { other.weights } else { self.weights };
        self.weights = Spread { sum, ..heavier };
    }
}

/// Gives one survey for each type. A trait that the sign was asked for stands for all of its classes,
/// since the user sizes and takes those as one.
pub fn survey(sign: &str) -> Vec<Survey> {
    let mut all = Vec::new();
    each_pool(Some(sign), |pool| {
        if pool.books().item_type.is_trait() {
            all.push(Survey::of(pool));
        }
    });
    each_pool(Some(sign), |pool| {
        if !pool.books().item_type.is_trait() {
            let class = Survey::of(pool);
            let is_its_trait = |other: &&mut Survey| {
                other.item_type.is_trait() && pool.serves(other.item_type.tag())
            };
            match all.iter_mut().find(is_its_trait) {
                Some(of_trait) => of_trait.add(class),
                None => all.push(class),
            }
        }
    });
    all
}
