//~ such as `&self.me`
//~ `Box::new(
use laya_pool::shared::*;

struct Enemy;

impl Enemy {
    fn die(&mut self) {
        recover("enemy", self);
    }
}

fn main() {
    Enemy.die();
}
