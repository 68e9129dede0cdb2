//! The approver sees the whole of an HTML mail, and what changed in it.

use super::*;

const HTML: &str = r#"<meta http-equiv="refresh" content="0;url=https://example.net/"><table width="600"><tr>
<td style="color: black">Total 40 €</td><td><a target="_self" href="https://example.com@example.net/pay">Pay now</a>
<img src="https://example.net/pixel.png"></td></tr></table>"#;

/// Changes the HTML alone, and ticks "Save it as it is" if the form doubts that.
fn save_html(person: &Browser, edit: &str, html: &str) {
    let mut page = person.submit(edit, &[("html", html)]);
    if let Some(tick) = page.attributes("[name=anyway]", "value").pop() {
        page = person.send(&page.form(edit).unwrap(), &[("anyway", &tick)]);
    }
    page.expect(303);
}

#[test]
fn the_html_fits_lists_its_links_and_shows_changes_as_words() {
    let rig = Rig::start(only_mail().stage(0, &format!("approval = true\nhtml = '''{HTML}'''")));
    let (id, approver, ops) = (rig.begin(&event("S-1")), rig.sign_in("approver"), rig.sign_in("ops"));
    rig.reach(&id, "awaiting_approval");
    let page = approver.get(&action(&id, "mail", "approve"));
    assert_eq!(page.texts(".links b"), ["example.net"]);

    let views = page.attributes(".tools a", "href");
    let [plain, with_pictures] = [0, 1].map(|at| approver.get(&views[at]).expect(200));
    assert_eq!(plain.attributes("a", "href"), ["#nowhere"]);
    assert!(plain.texts("[http-equiv], [target]").is_empty() && plain.body.contains("zoom:0.568"));
    let policy = |view: &Reply| view.header("content-security-policy").unwrap().to_owned();
    assert!(policy(&plain).contains("img-src data:;") && policy(&with_pictures).contains("img-src data: https:"));
    assert!(policy(&with_pictures).starts_with("sandbox;"));

    let (edit, changed) = (action(&id, "mail", "edit"), HTML.replace("40", "45").replace("/pay", "/other"));
    let form = ops.get(&edit);
    let (preview, csrf) =
        (form.attributes("[formtarget]", "formaction").remove(0), form.attributes("[name=csrf]", "value").remove(0));
    let previewed = ops.post_form(&preview, &[("csrf", &csrf), ("html", &changed)]).expect(200);
    assert!(previewed.body.contains("45 €") && policy(&previewed).starts_with("sandbox;"));
    assert_eq!(rig.db.count("versions"), 1);

    save_html(&ops, &edit, &changed);
    let page = approver.get(&action(&id, "mail", "approve"));
    assert_eq!(page.texts(".changes dt"), ["Words of the HTML", "Links"]);
    assert_eq!(page.texts(".changes ins"), ["45", "https://example.com@example.net/other"]);
    save_html(&ops, &edit, &HTML.replace("black", "white"));
    assert_eq!(approver.get(&action(&id, "mail", "approve")).texts(".changes dt"), ["Formatting"]);
}

#[test]
fn no_change_to_the_html_goes_unshown() {
    let html = r#"<p>Pay 40 € <b>or not</b> now<span style="display: none">Hi</span></p>
<!--[if mso]><v:roundrect href="https://outlook.example.net/pay">Pay</v:roundrect><![endif]-->"#;
    let rig = Rig::start(only_mail().stage(0, &format!("approval = true\nhtml = '''{html}'''")));
    let (approver, ops) = (rig.sign_in("approver"), rig.sign_in("ops"));
    let edits: [(String, &[&str], &str); 3] = [
        (html.replace("/pay", "/other"), &["Links"], "https://outlook.example.net/other"),
        (
            html.replace(" now<", "<").replace(">Hi<", ">now Hi<"),
            &["Words of the HTML", "Words that only some readers see"],
            "now",
        ),
        (html.replace("or not</b>", "or</b> not"), &["The HTML itself"], "or</b>"),
    ];
    for (number, (edited, fields, added)) in edits.into_iter().enumerate() {
        let id = rig.begin(&event(number));
        rig.reach(&id, "awaiting_approval");
        save_html(&ops, &action(&id, "mail", "edit"), &edited);
        let page = approver.get(&action(&id, "mail", "approve"));
        assert_eq!(page.texts(".links b"), ["outlook.example.net"]);
        assert_eq!(page.texts(".changes dt"), fields);
        assert!(page.texts(".changes ins").concat().contains(added), "{:?}", page.texts(".changes ins"));
    }
}
