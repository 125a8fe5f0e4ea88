//~ missing `heap_bytes` in implementation
struct Route(Vec<u32>);

impl laya_pool::recycle::Reset for Route {
    fn reset(&mut self) {
        self.0.clear();
    }
}

fn main() {}
