//! Runs the tests. Unlike the usual harness, it counts a test that lacks what it needs as ignored, and not as passed.

use imagemap_tools::Engine;
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use std::panic;
use std::process::ExitCode;

pub use inventory::submit;

pub struct Test {
    /// With the name of its target in front.
    pub path: &'static str,
    pub run: fn(),
}

inventory::collect!(Test);

/// Makes each function into a test. One that is left out is reported as dead code.
#[macro_export]
macro_rules! tests {
    ($($test:ident),* $(,)?) => {$(
        $crate::harness::submit!($crate::harness::Test { path: concat!(module_path!(), "::", stringify!($test)), run: $test });
    )*};
}

/// Makes each function of an engine into two tests.
#[macro_export]
macro_rules! on_both_engines {
    ($($test:ident),* $(,)?) => {$(
        $crate::on_both_engines!($test on system_engine);
        $crate::on_both_engines!($test on current_luanti);
    )*};
    ($test:ident on $engine:ident) => {
        $crate::harness::submit!($crate::harness::Test {
            path: concat!(module_path!(), "::", stringify!($engine), "::", stringify!($test)),
            run: || $test(&$crate::harness::$engine()),
        });
    };
}

struct Skip(String);

/// Ends a test that is run only on request, by setting that variable, unless it is set.
pub fn requested_by(variable: &str) -> String {
    std::env::var(variable)
        .unwrap_or_else(|_| panic::resume_unwind(Box::new(Skip(format!("{variable} is not set")))))
}

/// Passes on what a test needs. If it is missing, that is a failure under CI, and elsewhere a skip.
pub fn needed<T>(thing: Option<T>, what: &str) -> T {
    thing.unwrap_or_else(|| {
        assert!(std::env::var_os("CI").is_none(), "{what} is missing");
        panic::resume_unwind(Box::new(Skip(format!("{what} is missing"))))
    })
}

pub fn system_engine() -> Engine {
    needed(Engine::system(), "a Minetest or Luanti server")
}

pub fn current_luanti() -> Engine {
    needed(Engine::current(), "current Luanti (tools/get-luanti)")
}

fn outcome(run: fn()) -> Result<Completion, Failed> {
    match panic::catch_unwind(run).map_err(|cause| cause.downcast::<Skip>()) {
        Ok(()) => Ok(Completion::Completed),
        Err(Ok(skip)) => Ok(Completion::ignored_with(skip.0)),
        Err(Err(failure)) => panic::resume_unwind(failure),
    }
}

pub fn run() -> ExitCode {
    let trial = |test: &'static Test| {
        Trial::ignorable_test(test.path.split_once("::").unwrap().1, || outcome(test.run))
    };
    let (mut trials, mut arguments) =
        (Vec::from_iter(inventory::iter::<Test>().map(trial)), Arguments::from_args());
    trials.sort_by(|one, other| one.name().cmp(other.name()));
    // A server test spends about half of its time waiting for the engine's next step.
    arguments.test_threads.get_or_insert(2 * std::thread::available_parallelism().unwrap().get());
    // The library takes one filter, which here is a regular expression.
    let filter =
        regex::Regex::new(&arguments.filter.take_if(|_| !arguments.exact).unwrap_or_default()).unwrap();
    trials.retain(|trial| filter.is_match(trial.name()));
    libtest_mimic::run(&arguments, trials).exit_code()
}
