//~ dropping an item destroys it
#![deny(unused_must_use)]

fn main() {
    laya_pool::get_item_by_class::<u32>("score");
}
