//~ write `impl laya_pool::SharedType for dyn Node {}`
use laya_pool::shared::*;

trait Node {}
impl Node for u8 {}

fn main() {
    let _node = get_item_by_create_fn("node", || upcast!(Shared::new(0_u8) => dyn Node));
}
