//! A preset in the user's own file, and mistakes in the use of any.

use super::{stand_ins::*, *};

fn example(number: usize) -> &'static str {
    include_str!("../../docs/services/your-own.md").split("```toml").nth(number).unwrap().split("```").next().unwrap()
}

#[test]
fn the_manuals_own_preset_works_and_a_change_to_it_is_a_new_version() {
    let written: toml::Table = example(2).parse().unwrap();
    let setup = task_only().without("destinations.crm.create").env("HELPDESK_TOKEN", "secret");
    let setup = setup.crm(&toml::to_string(&written["destinations"]["helpdesk"]).unwrap()).crm("base_url = '$CRM_URL'");
    let rig = Rig::new(setup.stage(0, "body = { title = '{{ event.message }}' }"));
    assert!(rig.run(&["check"]).failed().contains("helpdesk.toml"));
    rig.write("helpdesk.toml", example(1));
    rig.serve();
    rig.crm.on_write.next([CrmMove::LoseReply]);
    rig.reach(&rig.begin(&event("S-1")), "completed");
    assert_eq!((rig.crm.writes()[0].path(), rig.settled_effects()), ("/v2/queues/sales/tickets", (1, 0)));

    let versions = rig.db.count("definitions");
    rig.write("helpdesk.toml", example(1).replace("calls = 5", "calls = 6"));
    assert!(rig.hang_up(&rig.server()));
    assert_eq!(rig.db.count("definitions"), versions + 1);
    rig.write("helpdesk.toml", example(1).replace("rate =", "rat ="));
    assert!(rig.run(&["check"]).failed().contains("`helpdesk.toml.rat` is an unknown key"));
}

#[test]
fn a_mistake_in_using_a_preset_is_named() {
    let cases = [
        (&SLACK, "channel = '#general'", "", "the channel's id"),
        (&SLACK, "preset = 'slak'", "", "did you mean `slack`"),
        (&AIRTABLE, r#"reference_field = "a'b""#, "", "no quote"),
        (&GOOGLE_SHEETS, "sheet = '{{ event }}'", "", "the name on its tab"),
        (&GOOGLE_SHEETS, "", "body = { values = [1] }", "needs `row`"),
        (&AIRTABLE, "", "body = { Name = 'x' }", "body.Name` is an unknown key"),
        (&PIPEDRIVE, "settles_within = '1m'", "", "is unsafe with a look-up"),
    ];
    for (vendor, settings, stage, words) in cases {
        let complaint = Rig::new(StandIn::start(vendor).setup().crm(settings).stage(0, stage))
            .run(&["check", "--offline"])
            .failed();
        assert!(complaint.contains(words), "{complaint}");
    }
}

#[test]
fn an_address_that_is_pasted_whole_gives_its_id() {
    let service = StandIn::start(&AIRTABLE);
    let address = "'https://airtable.com/appAbC123/tblAbC123/viwX?blocks=hide'";
    let rig = Rig::start(service.setup().crm(&format!("base = {address}\ntable = {address}")));
    rig.reach(&rig.begin(&event("S-1")), "completed");
    assert_eq!(service.creates(), 1);
}
