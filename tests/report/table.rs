//! How a report is printed and serialised.

use laya_pool::{recover, report};

use crate::support::*;
use crate::turns::alone;

#[test]
fn the_table_is_aligned_whatever_the_signs_hold() {
    let _alone = alone();
    let long = format!("table {}", "x".repeat(1 << 20));
    let signs = ["table \n\x1b[2J", "table 子弹", &long];
    laya_pool::prewarm(signs[0], 3, Vec::<String>::new);
    laya_pool::prewarm(signs[1], 1, || 0_u8);
    recover(signs[1], laya_pool::get_item_by_class::<u8>(signs[1]));
    recover(signs[2], laya_pool::Shared::new(0_u8));
    let long = format!("table {}...{}", "x".repeat(26), "x".repeat(32));
    let expected = [
        format!("{:67}  types        idle  in use  peak  hit rate  pre-warm", "sign"),
        format!("{:67}  Vec<String>     3       0     0         -         0", r"table \n\u{1b}[2J"),
        format!("{long}  Shared<u8>      1       0     0         -         0"),
        format!("{:65}  u8              1       0     1    100.0%         1", signs[1]),
        String::new(),
        format!(
            "- \"{long}\": items are recovered under this sign, but nobody takes from it. Check it for a typo."
        ),
    ];
    assert_eq!(report_on(&signs).to_string().lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_long_report_keeps_the_busiest_signs_and_counts_the_rest() {
    let _alone = alone();
    for id in 0..100 {
        (0..2 + id / 99).for_each(|_| {
            _ = recover(
                format!("prefab {id}"),
                laya_pool::get_item_by_class::<u32>(format!("prefab {id}")),
            )
        });
    }
    let text = report().to_string();
    assert!(
        ["prefab 99 ", "signs: 60.", "remarks: 80."].iter().all(|it| text.contains(it)),
        "{text}"
    );
}

#[cfg(feature = "serde")]
#[test]
fn a_report_serialises_with_its_parts() {
    let _alone = alone();
    let sign = sign();
    drop(laya_pool::get_item_by_class::<u8>(&sign));
    let report = toml::Value::try_from(report_on(&[&sign])).unwrap();
    let (row, remark) =
        (&report["signs"][0], report["remarks"].as_array().unwrap().last().unwrap());
    assert_eq!(
        (row["sign"].as_str(), row["stats"]["created"].as_integer()),
        (Some(&*sign), Some(1))
    );
    assert_eq!(remark["kind"].as_str(), Some("Dropped"));
    assert!(
        remark["text"].as_str().unwrap().contains("dropped") && row.get("is_weighed").is_none()
    );
}
