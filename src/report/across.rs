//! The mistakes that show only when signs are compared with each other.

use std::collections::{HashMap, HashSet};

use super::remark::{Remark, RemarkKind, escape};
use crate::engine::bulk::Survey;
use crate::engine::lifecycle::class_names;
use crate::engine::registry::HASHER;
use crate::engine::util::LastingType;

/// From this many barely used signs of one type, the game is likely to make up a sign for each object.
const MANY_SIGNS: usize = 256;

/// One class under one sign, whether it is taken as itself or as a trait.
#[derive(Clone, Copy)]
struct Use<'a> {
    sign: &'a str,
    survey: &'a Survey,
    class: LastingType,
}

/// Adds the remarks on these mistakes, and removes those that only describe their symptoms.
pub(super) fn revise(remarks: &mut Vec<Remark>, signs: &[(&str, Vec<Survey>)]) {
    let mut by_class = HashMap::<_, Vec<Use<'_>>, _>::with_hasher(HASHER);
    for (sign, all) in signs {
        for survey in all {
            for &class in &survey.classes {
                let uses = by_class.entry((class.tag(), survey.is_shared)).or_default();
                uses.push(Use { sign, survey, class });
            }
        }
    }
    let mut found = Vec::new();
    let [mut missized, mut summed_up] = [HASHER; 2].map(HashSet::with_hasher);
    for uses in by_class.values() {
        let barely_used: Vec<_> = uses.iter().filter(|it| is_barely_used(it.survey)).collect();
        if barely_used.len() >= MANY_SIGNS {
            found.push(many_signs(barely_used[0], barely_used.len()));
            summed_up.extend(barely_used.iter().map(|it| it.sign));
            continue;
        }
        for (cold, filled) in mixed_up(uses) {
            found.push(wrong_sign(cold, filled));
            missized.extend([cold.sign, filled.sign]);
        }
    }
    remarks.retain(|Remark { sign, kind, .. }| {
        let is_on_size = matches!(kind, RemarkKind::TooSmall | RemarkKind::TooLarge);
        !(summed_up.contains(&**sign) || is_on_size && missized.contains(&**sign))
    });
    // A trait with several classes can earn one remark through each.
    found.sort_by(|a, b| (&a.sign, a.kind as u8, &a.text).cmp(&(&b.sign, b.kind as u8, &b.text)));
    found.dedup_by(|a, b| a.sign == b.sign && a.kind == b.kind);
    remarks.extend(found);
    remarks.sort_by(|a, b| a.sign.cmp(&b.sign));
}

fn is_barely_used(one: &Survey) -> bool {
    one.held_items() && one.history.prewarmed == 0 && (one.demand() <= 1 || one.stats.hits == 0)
}

/// Pairs each sign that started cold with one that was filled for nothing and was probably meant.
///
/// Many prefabs share a class, and a level need not use all that it loads. So the two must be spelled
/// alike, or one must be the class's own sign, or they must be the class's only two signs.
fn mixed_up<'a>(uses: &[Use<'a>]) -> Vec<(Use<'a>, Use<'a>)> {
    let unused =
        || uses.iter().filter(|it| it.survey.history.prewarmed > 0 && !it.survey.is_taken());
    let Some(first) = unused().next() else { return Vec::new() };
    let mut by_spelling = HashMap::with_hasher(HASHER);
    by_spelling.extend(unused().map(|it| (spelling(it.sign), it)));
    let class_sign = class_names::sign_of(first.class);
    let of_class = unused().find(|it| *it.sign == *class_sign);
    let is_pair = uses.len() == 2;
    let meant_by = |sign: &str| {
        let alike = by_spelling.get(&spelling(sign)).copied();
        alike.or(of_class).or((is_pair || *sign == *class_sign).then_some(first))
    };
    let cold = uses.iter().filter(|it| it.survey.started_cold());
    cold.filter_map(|cold| Some((*cold, *meant_by(cold.sign)?))).collect()
}

/// The letters and digits of a sign, in lower case and without a plural's last letter.
fn spelling(sign: &str) -> String {
    let letters = sign.strip_suffix(['s', 'S']).unwrap_or(sign).chars();
    letters.filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn wrong_sign(Use { sign, survey: cold, .. }: Use<'_>, filled: Use<'_>) -> Remark {
    let text = format!(
        "{} created during play, while \"{}\" was pre-warmed with {} and never taken from. If they are meant to be one pool, use one sign for both; otherwise pre-warm {} here.",
        cold.were(cold.created()),
        escape(filled.sign),
        filled.survey.history.prewarmed,
        cold.wanted(),
    );
    Remark { sign: sign.into(), kind: RemarkKind::WrongSign, text }
}

fn many_signs(first: &Use<'_>, count: usize) -> Remark {
    let text = format!(
        "this is one of {count} signs of {} that were not pre-warmed, and that each had one item or reused none. If each object gets a new sign, use one sign for them all.",
        first.survey.type_name(),
    );
    Remark { sign: first.sign.into(), kind: RemarkKind::ManySigns, text }
}
