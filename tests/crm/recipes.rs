//! "Find or create the customer", as the manual writes it.

use super::{stand_ins::*, *};

#[test]
fn a_customer_is_made_once_and_each_request_has_its_deal() {
    let pages = [
        (&HUBSPOT, include_str!("../../docs/services/hubspot.md"), "/associations/0/to/id", "api_version = '2026-09'"),
        (&SALESFORCE, include_str!("../../docs/services/salesforce.md"), "/ContactId", ""),
    ];
    for (vendor, page, link, settings) in pages {
        let service = StandIn::start(vendor);
        service.account().contacts = vec!["o'known@example.org"];
        let recipe = page.split("```toml").nth(2).unwrap().split("```").next().unwrap();
        let rig = Rig::start(service.setup().crm(settings).without("workflows.campaign.stages").append(recipe));
        for (key, address) in ["o'known@example.org", "new@example.org", "New@example.org"].into_iter().enumerate() {
            let mut event = event(key);
            event["contact"]["email"] = json!(address);
            rig.reach(&rig.begin(&event), "completed");
        }
        let made = Value::from_iter(service.account().others.iter().map(|(_, record)| json!(record.pointer(link))));
        assert_eq!(made, json!(["101", null, "902", "902"]), "{}", vendor.name);
    }
}
