//~ `BTreeMap<u8, u8>` cannot be recycled
//~ use it without `Recycled`
//~ impl Reset for

use std::collections::BTreeMap;

use laya_pool::recycle::Recycled;

struct Index(Recycled<BTreeMap<u8, u8>>);

fn main() {}
