//! The core never panics, overflows or hangs, whatever it is given. Overflow checks are on.
//!
//! `CASES=1000000 cargo test --test robustness` tries more cases than usual, and
//! `CASE=FILE cargo test --test robustness kept -- --nocapture` tells the steps of a saved one.
//! With `NARRATE=1 RAYON_NUM_THREADS=1` and `--nocapture`, the last seed shown is one that hangs.

mod chaos;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{env, fs, panic};

use fastrand::Rng;
use rayon::prelude::*;

#[test]
fn seeded_cases_never_panic() {
    let cases = env::var("CASES").map_or(10_000, |cases| cases.parse().unwrap());
    let narrates = env::var_os("NARRATE").is_some();
    let outcomes: Vec<_> = (0..cases)
        .into_par_iter()
        .map(|seed| {
            if narrates {
                eprintln!("{seed}");
            }
            attempt(&seeded(seed))
        })
        .collect();

    let mut first_seeds = BTreeMap::new();
    for (seed, outcome) in (0..).zip(&outcomes) {
        if let Err(Panic { place, message }) = outcome {
            first_seeds.entry(place).or_insert((seed, message));
        }
    }
    let report = first_seeds.iter().map(|(place, &(seed, message))| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("case-{seed}"));
        fs::write(&path, simplified(seeded(seed), place)).unwrap();
        format!("{place}: {message}\n    CASE={}\n", path.display())
    });
    assert!(first_seeds.is_empty(), "{}", String::from_iter(report));

    for number in 0..2 {
        let accepted = outcomes.iter().flatten().filter(|both| both[number]);
        let share = accepted.count() as f64 / cases as f64;
        assert!((0.2..0.9).contains(&share), "{share} got past set-up");
    }
}

#[test]
fn kept_cases_that_once_failed_never_panic() {
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/robustness/kept");
    let paths: Vec<PathBuf> = match env::var_os("CASE") {
        Some(path) => vec![path.into()],
        None => Vec::from_iter(kept.read_dir().unwrap().map(|it| it.unwrap().path())),
    };
    for path in paths {
        println!("{}", path.display());
        chaos::run(&fs::read(path).unwrap(), true);
    }
}

fn seeded(seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; 4096];
    Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

struct Panic {
    place: String,
    message: String,
}

/// Runs a case, and catches its panic without printing it.
fn attempt(bytes: &[u8]) -> Result<[bool; 2], Panic> {
    thread_local! {
        /// `Some` while an attempt runs, for the hook to fill in.
        static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            match (PLACE.take(), info.location()) {
                (Some(_), Some(place)) => PLACE.set(Some(place.to_string())),
                _ => usual(info),
            }
        }));
    });

    PLACE.set(Some(String::new()));
    let outcome = panic::catch_unwind(|| chaos::run(bytes, false));
    let place = PLACE.take().unwrap_or_default();
    outcome.map_err(|payload| {
        let fixed_text = payload.downcast_ref::<&str>().map(ToString::to_string);
        let message = fixed_text.or(payload.downcast_ref().cloned());
        Panic {
            place,
            message: message.unwrap_or_default(),
        }
    })
}

/// Zeroes as many bytes as it can while the case still panics at `place`.
fn simplified(mut bytes: Vec<u8>, place: &str) -> Vec<u8> {
    for run in [1024, 256, 64, 16, 4, 1] {
        for start in (0..bytes.len()).step_by(run).rev() {
            let mut simpler = bytes.clone();
            simpler[start..start + run].fill(0);
            if simpler != bytes && attempt(&simpler).is_err_and(|it| it.place == place) {
                bytes = simpler;
            }
        }
    }
    while bytes.pop_if(|last| *last == 0).is_some() {}
    bytes
}
