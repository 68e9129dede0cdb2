//! How the process ends, as glibc's loader sees it.

use crate::support::*;

#[test]
fn a_command_ends_without_tearing_down_the_libraries_that_its_pool_may_be_using() {
    let rig = Rig::new(Setup::default());
    for (args, code) in [(["token", "add", "a", "--scope", "automate"].as_slice(), 0), (&["token", "revoke", "b"], 1)] {
        let ran = Ran::of(rig.command(args).env("LD_DEBUG", "files"), "");
        assert_eq!(ran.code, Some(code), "{ran:?}");
        let libpq_got = |call: &str| ran.stderr.lines().any(|line| line.contains(call) && line.contains("libpq"));
        assert!(libpq_got("calling init"), "{ran:?}");
        assert!(!libpq_got("calling fini"), "{args:?}");
    }
}
