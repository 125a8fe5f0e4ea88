//! Where warnings go. A process can set its logger only once, so each case runs in a process of its own.
#![cfg(not(target_family = "wasm"))]

use std::process::Command;

use laya_pool::Pool;

const CASE: &str = "LAYA_POOL_WARNINGS_CASE";

/// Runs the test below again, as a program that makes mistakes, and returns what it wrote to stderr.
fn stderr_of(case: &str) -> String {
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.env(CASE, case).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

/// A logger with a filter, as env_logger is.
struct Logger(log::LevelFilter);

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.level() <= self.0
    }
    fn log(&self, _: &log::Record<'_>) {}
    fn flush(&self) {}
}

fn make_mistakes(case: &str) {
    if let Ok(level) = case.parse() {
        log::set_logger(Box::leak(Box::new(Logger(level)))).unwrap();
        log::set_max_level(level);
    }
    let [a, b] = ["a", "b\n"].map(|sign| Pool::builder(sign, u8::default).build());
    for _ in 0..3 {
        a.recover(b.get());
        b.recover(a.get());
    }
}

#[test]
fn a_debug_build_without_a_logger_prints_each_warning_once_for_a_sign() {
    if let Ok(case) = std::env::var(CASE) {
        return make_mistakes(&case);
    }
    let lines = [
        r#"laya-pool: pool "a" refused a u8 that belongs to "b\n""#,
        r#"laya-pool: pool "b\n" refused a u8 that belongs to "a""#,
    ];
    let expected = if cfg!(debug_assertions) { &lines[..] } else { &[] };
    assert_eq!(stderr_of("no logger").lines().collect::<Vec<_>>(), expected);
    assert_eq!(["error", "off"].map(stderr_of), ["", ""]);
}
