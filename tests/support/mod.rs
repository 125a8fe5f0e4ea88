//! What the tests share: fresh signs, counted items, and one face for both kinds of item.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

/// A sign that no other test uses.
pub fn sign() -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    keep_warnings_off_stderr();
    format!("sign {}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// The tests make many mistakes on purpose. With a level set, the crate leaves its warnings to `log`.
pub fn keep_warnings_off_stderr() {
    log::set_max_level(log::LevelFilter::Warn);
}

#[derive(Clone, Default)]
pub struct Counter(Arc<AtomicUsize>);

impl Counter {
    /// Returns the count before.
    pub fn bump(&self) -> usize {
        self.0.fetch_add(1, Ordering::SeqCst)
    }

    pub fn get(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }

    pub fn hook<T>(&self) -> impl Fn(&mut T) + Send + Sync + use<T> {
        let counter = self.clone();
        move |_| _ = counter.bump()
    }

    /// A value that counts here when it is dropped.
    pub fn token(&self) -> OnDrop {
        let counter = self.clone();
        OnDrop::new(move || _ = counter.bump())
    }
}

pub struct OnDrop(Box<dyn Fn() + Send + Sync>);

impl OnDrop {
    pub fn new(call: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Box::new(call))
    }
}

impl Drop for OnDrop {
    fn drop(&mut self) {
        self.0();
    }
}

#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    pub fn push(&self, line: impl ToString) {
        self.0.lock().unwrap().push(line.to_string());
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    pub fn hook(&self, name: &'static str) -> impl Fn(&mut usize) + Send + Sync + use<> {
        let log = self.clone();
        move |number| log.push(format!("{name} {number}"))
    }
}

/// Panics without the noise of a report.
pub fn fail(message: &'static str) -> ! {
    std::panic::resume_unwind(Box::new(message))
}

/// Runs `job`, which must panic, and returns the message.
#[track_caller]
pub fn panic_of<R>(job: impl FnOnce() -> R) -> String {
    needs_unwinding();
    let payload = catch_unwind(AssertUnwindSafe(job)).err().expect("it should panic");
    let text = payload.downcast_ref::<&str>().map(ToString::to_string);
    text.or_else(|| payload.downcast_ref::<String>().cloned()).unwrap()
}

/// Where a panic cannot be caught, the runner takes this one for a skip.
pub fn needs_unwinding() {
    if cfg!(not(panic = "unwind")) {
        panic!("this test needs unwinding");
    }
}

/// Runs `job`, and returns the warnings that it logged on this thread.
pub fn warnings_of(job: impl FnOnce()) -> Vec<String> {
    thread_local!(static WARNINGS: RefCell<Vec<String>> = RefCell::default());
    struct Logger;
    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            _ = WARNINGS.try_with(|warnings| warnings.borrow_mut().push(record.args().to_string()));
        }
        fn flush(&self) {}
    }
    _ = log::set_logger(&Logger);
    keep_warnings_off_stderr();
    WARNINGS.take();
    job();
    WARNINGS.take()
}

/// More than there are seats.
pub const THREADS: usize = 12;

pub fn on_all_threads<R: Send>(job: impl Fn() -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|_| scope.spawn(&job)).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// Runs `job` on a new thread, which has another seat as long as there is a free one.
pub fn elsewhere<R: Send>(job: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| scope.spawn(job).join().unwrap())
}

/// Idle and in use.
pub fn counts(sign: &str) -> (usize, usize) {
    let stats = laya_pool::stats(sign);
    assert_eq!(stats.total, stats.idle + stats.in_use);
    (stats.idle, stats.in_use)
}

/// The report, less what other tests have done.
pub fn report_on(signs: &[&str]) -> laya_pool::Report {
    let mut report = laya_pool::report();
    report.signs.retain(|row| signs.contains(&&*row.sign));
    report.remarks.retain(|remark| signs.contains(&&*remark.sign));
    report
}

pub fn kinds_of(signs: &[&str]) -> Vec<laya_pool::RemarkKind> {
    report_on(signs).remarks.iter().map(|remark| remark.kind).collect()
}

/// Runs the tests inside it once for each kind of item.
macro_rules! for_both_kinds {
    ($($test:item)*) => {
        mod owned {
            #[allow(unused_imports)]
            use super::*;
            #[allow(unused_imports)]
            use crate::support::as_owned::*;
            $($test)*
        }
        mod shared {
            #[allow(unused_imports)]
            use super::*;
            #[allow(unused_imports)]
            use crate::support::as_shared::*;
            $($test)*
        }
    };
}

pub mod as_owned {
    pub use laya_pool::{
        Pool, PoolBuilder, Pooled as Item, create_by_class, get_item, get_item_by_class,
        get_item_by_create_fn, prewarm, recover_if, try_get_item_by_create_fn,
    };

    /// What this kind's factories return.
    pub fn made<T>(value: T) -> T {
        value
    }

    /// Its factory makes 0, 1, 2 and so on.
    pub fn numbered(sign: &str) -> PoolBuilder<usize> {
        let numbers = super::Counter::default();
        Pool::builder(sign, move || made(numbers.bump()))
    }

    pub fn edit<T, R>(item: &mut Item<T>, edit: impl FnOnce(&mut T) -> R) -> R {
        edit(item)
    }

    pub fn value<T: Clone>(item: &Item<T>) -> T {
        T::clone(item)
    }

    pub fn release<T: Send + 'static>(item: Item<T>) -> laya_pool::Recovered {
        Item::release(item)
    }
}

pub mod as_shared {
    pub use laya_pool::shared::{
        Pool, PoolBuilder, Shared as Item, create_by_class, get_item, get_item_by_class,
        get_item_by_create_fn, prewarm, recover_if, try_get_item_by_create_fn,
    };

    pub fn made<T: 'static>(value: T) -> Item<T> {
        Item::new(value)
    }

    /// Its factory makes 0, 1, 2 and so on.
    pub fn numbered(sign: &str) -> PoolBuilder<usize> {
        let numbers = super::Counter::default();
        Pool::builder(sign, move || made(numbers.bump()))
    }

    pub fn edit<T, R>(item: &mut Item<T>, edit: impl FnOnce(&mut T) -> R) -> R {
        edit(&mut item.borrow_mut())
    }

    pub fn value<T: Clone>(item: &Item<T>) -> T {
        item.borrow().clone()
    }

    pub fn release<T: 'static>(item: Item<T>) -> laya_pool::Recovered {
        item.release()
    }
}
