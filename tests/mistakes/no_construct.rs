//~ write `impl Construct for Node`
//~ only a type without such a handle may derive `Default`
//- #[derive(Default)]
use laya_pool::shared::*;

struct Node {
    me: WeakShared<Node>,
}

fn main() {
    let node = get_item_by_class::<Node>("node");
    recover("node", &node.borrow().me);
}
