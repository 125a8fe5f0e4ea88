//! Running cargo and the other programs.

use std::path::{Path, PathBuf};
use std::process::Command;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.output().map_err(|error| format!("cannot run {name}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{name} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Builds one of this package's programs, and returns its path.
pub fn build(program: &str, profile: &str, flags: &[&str]) -> Result<PathBuf> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["rustc", "--target-dir", "target", "--bin", program, "--profile", profile]);
    output_of(cargo.args(flags).current_dir(package))?;
    Ok(package.join("target").join(if profile == "dev" { "debug" } else { profile }).join(program))
}

/// Says so if a figure is over its limit.
pub fn holds(name: &str, figure: f64, limit: f64) -> bool {
    if figure > limit {
        eprintln!("{name}: {figure} is over the limit of {limit}");
    }
    figure <= limit
}
