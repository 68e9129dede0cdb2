//! The approver sees the whole of an HTML mail, and what changed in it.

use super::*;

const HTML: &str = r#"<meta http-equiv="refresh" content="0;url=https://example.net/"><table width="600"><tr>
<td style="color: black">Total 40 €</td><td><a target="_self" href="https://example.com@example.net/pay">Pay now</a>
<img src="https://example.net/pixel.png"></td></tr></table>"#;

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

    ops.submit(&edit, &[("html", &changed)]).expect(303);
    let page = approver.get(&action(&id, "mail", "approve"));
    assert_eq!(page.texts(".changes dt"), ["Words of the HTML", "Links"]);
    assert_eq!(page.texts(".changes ins"), ["45", "https://example.com@example.net/other"]);
    ops.submit(&edit, &[("html", &HTML.replace("black", "white"))]).expect(303);
    assert_eq!(approver.get(&action(&id, "mail", "approve")).texts(".changes dt"), ["Formatting"]);
}
