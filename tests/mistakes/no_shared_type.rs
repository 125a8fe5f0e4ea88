//~ write `impl laya_pool::SharedType for dyn Node {}`
use laya_pool::shared::*;

trait Node {}

fn main() {
    let _node = get_item::<dyn Node>("node");
}
