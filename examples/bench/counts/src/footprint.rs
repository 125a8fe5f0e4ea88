//! What the pool adds to a small program and to a game with many pooled types, against each on `Box`.

use std::process::Command;
use std::time::Instant;

use crate::tools::{Result, build, holds, output_of};

const GAME: &str = "many_types";
const POOL_AND_BOXES: [&[&str]; 2] = [&[], &["--features", "boxes"]];
const MOST_DEBUG_CODE: f64 = 4.0;
const MOST_THREAD_LOCAL_BYTES: f64 = 8.0 * 1024.0;
const BUILDS: usize = 3;

/// The bytes of the named sections of a program.
fn bytes(program: &str, profile: &str, flags: &[&str], sections: &[&str]) -> Result<f64> {
    let sizes = output_of(Command::new("size").arg("-A").arg(build(program, profile, flags)?))?;
    let mut sum = 0.0;
    for line in sizes.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [name, size, _] if sections.contains(&name) => sum += size.parse::<f64>()?,
            _ => {}
        }
    }
    if sum == 0.0 { Err(format!("{program} has none of {sections:?}").into()) } else { Ok(sum) }
}

/// The median seconds to build the game alone, with its dependencies built. The two take turns.
fn build_times() -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..BUILDS {
        for (flags, times) in POOL_AND_BOXES.iter().zip(&mut times) {
            let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin/many_types.rs");
            std::fs::File::open(source)?.set_modified(std::time::SystemTime::now())?;
            let start = Instant::now();
            build(GAME, "release", flags)?;
            times.push(start.elapsed().as_secs_f64());
        }
    }
    Ok(times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[BUILDS / 2]
    }))
}

/// Prints what the seven functions add to a program. Tells whether that is within the limit, and has none
/// of the engine's parts that the program does not call.
pub fn check_seven_functions() -> Result<bool> {
    let kb = |flags: &[&str]| -> Result<[f64; 2]> {
        let code = bytes("seven", "release", flags, &[".text"])?;
        let tables = [".rodata", ".data.rel.ro", ".eh_frame", ".eh_frame_hdr", ".gcc_except_table"];
        Ok([code / 1e3, (code + bytes("seven", "release", flags, &tables)?) / 1e3])
    };
    println!(
        "\n| KB that the seven functions add | machine code | with its tables |\n|---|--:|--:|"
    );
    let ([plain_code, plain_all], mut all_hold) = (kb(&["--features", "boxes"])?, true);
    // Each limit is in KB of machine code, and about a tenth over what there is.
    let kinds: [(_, &[_], _, _); 2] = [
        ("owned", &[], 78.0, "engine::local"),
        ("shared", &["--features", "shared"], 100.0, "engine::global"),
    ];
    for (kind, flags, limit, other_kind) in kinds {
        let [code, all] = kb(flags)?;
        println!("| {kind} items | {:.0} | {:.0} |", code - plain_code, all - plain_all);
        all_hold &= holds(kind, code - plain_code, limit);
        let names = output_of(Command::new("nm").arg("-C").arg(build("seven", "release", flags)?))?;
        for part in
            [other_kind, "engine::hooks", "engine::config", "timers", "prewarm", "report", "spawn"]
        {
            // Functions with the same code are merged, and can get the name of a destructor from any part.
            let own = names.lines().filter(|name| !name.contains("drop_in_place"));
            let count = own.filter(|name| name.contains(&format!("laya_pool::{part}::"))).count();
            all_hold &= holds(&format!("symbols of {part} with {kind} items"), count as f64, 0.0);
        }
    }
    Ok(all_hold)
}

/// Prints the table, and tells whether the sizes are within their limits.
pub fn check_many_types() -> Result<bool> {
    println!("\n| 100 types, 400 call sites | pool | `Box` | ratio |\n|---|--:|--:|--:|");
    let row = |name: &str, [pool, boxes]: [f64; 2]| {
        println!("| {name} | {pool:.2} | {boxes:.2} | {:.1} |", pool / boxes);
        pool / boxes
    };
    let [pool, boxes] = POOL_AND_BOXES.map(|flags| bytes(GAME, "dev", flags, &[".text"]));
    let debug_code = row("debug code, MB", [pool? / 1e6, boxes? / 1e6]);
    // This has no limit, since a time depends on what else the machine is doing.
    row("release build, seconds", build_times()?);

    let storage = bytes(env!("CARGO_PKG_NAME"), "release", &[], &[".tdata", ".tbss"])?;
    println!("\nThread-local storage: {storage} bytes");
    Ok(holds("the ratio of debug code", debug_code, MOST_DEBUG_CODE)
        & holds("thread-local storage", storage, MOST_THREAD_LOCAL_BYTES))
}
