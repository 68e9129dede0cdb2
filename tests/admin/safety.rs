use crate::support::*;

#[test]
fn signing_in_never_leads_to_another_site() {
    let rig = Rig::start(Setup::default());
    let signed_in = rig.sign_in("ops");
    let elsewhere =
        ["https://example.org/", "//example.org", "/\\example.org", "/\t/example.org", "javascript:x", "/\r\nA: b"];
    for (next, expected) in
        elsewhere.map(|next| (next, "/")).into_iter().chain([("/audit?actor=ops", "/audit?actor=ops")])
    {
        let reply = rig.browser().submit("/login", &[("username", "ops"), ("password", PASSWORD), ("next", next)]);
        assert_eq!(reply.expect(303).header("location"), Some(expected), "{next:?}");
        let query = form_urlencoded::Serializer::new(String::new()).append_pair("next", next).finish();
        assert_eq!(signed_in.get(&format!("/login?{query}")).expect(303).header("location"), Some(expected));
    }
}

#[test]
fn throttling_treats_every_name_alike_and_ends() {
    let rig = Rig::start(Setup::default());
    let attempt = |name: &str, password: &str| {
        let reply = rig.browser().submit("/login", &[("username", name), ("password", password)]);
        (reply.status, reply.text())
    };
    let answers = |name: &str| (0..11).map(|_| attempt(name, "a wrong password")).collect::<Vec<_>>();
    let (real, invented) = (answers("ops"), answers("nobody"));
    assert_eq!(real, invented);
    assert_eq!((real[9].0, real[10].0), (422, 429));
    assert_eq!(attempt("ops", PASSWORD), real[10]);
    rig.db.shift_clock("16 minutes");
    assert_eq!(attempt("ops", PASSWORD).0, 303);
}
