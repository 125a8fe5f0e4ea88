//~ write `&*POOL`
use laya_pool::{Pool, Prewarm};
use std::sync::LazyLock;

static TEXTS: LazyLock<Pool<String>> = LazyLock::new(|| Pool::builder("text", String::new).build());

fn main() {
    Prewarm::new().pool(&TEXTS, 10).run();
}
