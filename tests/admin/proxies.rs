//! Whose wrong passwords count against whom.

use crate::support::*;

fn try_from(rig: &Rig, forwarded: &str, password: &str) -> u16 {
    let browser = rig.browser().with_header("X-Forwarded-For", forwarded);
    browser.submit("/login", &[("username", "ops"), ("password", password)]).status
}

#[test]
fn behind_a_trusted_proxy_one_persons_wrong_tries_lock_out_nobody_else() {
    let rig = Rig::start(Setup::default().set("server", r#"trusted_proxies = ["127.0.0.1", "10.0.0.0/8"]"#));
    // What the client itself wrote comes first, and differs each time.
    for number in 0..10 {
        assert_eq!(try_from(&rig, &format!("192.0.2.{number}, 203.0.113.7, 10.1.2.3"), "wrong"), 422);
    }
    for same in ["203.0.113.7", "203.0.113.7:4711", "::ffff:203.0.113.7", "nonsense,203.0.113.7"] {
        assert_eq!(try_from(&rig, same, PASSWORD), 429, "{same}");
    }
    assert_eq!(try_from(&rig, "203.0.113.8", PASSWORD), 303);
}

#[test]
fn a_forwarded_address_from_anyone_else_is_ignored() {
    for settings in ["", r#"trusted_proxies = ["10.0.0.0/8"]"#] {
        let rig = Rig::start(Setup::default().set("server", settings));
        assert_eq!([try_from(&rig, "203.0.113.7", "wrong"), try_from(&rig, "10.1.2.3", "wrong")], [422, 422]);
        assert_eq!(rig.db.count("sign_in_tries WHERE address = '127.0.0.1' AND tries = 2"), 1);
    }
}
