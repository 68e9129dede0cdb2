//! `import`.

use super::*;

fn import(rig: &Rig, file: impl AsRef<[u8]>, more: &[&str]) -> Ran {
    rig.write("done.csv", file);
    rig.run(&[&["import", "--workflow", "campaign", "done.csv"], more].concat())
}

fn imported(rig: &Rig) -> i64 {
    rig.db.count("terms WHERE kind = 'imported'")
}

#[test]
fn imported_keys_never_run_and_count_as_no_effect() {
    let rig = Rig::start(Setup::default());
    let ran = rig.begin(&event("S-3"));
    let file = "request_id\nS-1\n7\nS-1\nS-3\n";
    assert!(import(&rig, file, &["--dry-run"]).ok().contains("would be imported: 2"));
    assert_eq!(imported(&rig), 0);
    assert!(import(&rig, file, &[]).ok().contains("Keys imported: 2"));
    assert!(import(&rig, file, &[]).ok().contains("Keys imported: 0"));
    for key in [json!("S-1"), json!(7)] {
        assert_eq!(rig.deliver(&event(key)).expect(200).json(), json!({ "outcome": "duplicate", "operation": null }));
    }
    assert_eq!(rig.begin(&event("S-3")), ran);
    // A spreadsheet drops leading zeros, and nothing shows that it did.
    let similar = rig.begin(&event("007"));
    rig.held(&similar, "similar_key");
    let ops = rig.sign_in("ops");
    assert!(ops.get(&format!("/operations/{similar}/decide")).expect(200).text().contains("imported"));
    assert!(ops.get("/events").text().contains("Done elsewhere"));
    assert_eq!((imported(&rig), rig.settled_effects()), (2, (1, 1)));
    assert_eq!(rig.api().get("/metrics").json()["effects_confirmed"], 2);
}

#[test]
fn every_way_that_excel_saves_it_gives_the_same_keys() {
    let rig = Rig::start(Setup::default());
    import(&rig, "request_id\nAñil-1\n0042\n", &[]).ok();
    let spanish = "Pedidos de diciembre; 2026\r\n;;\r\nCliente;Request ID;Total\r\n\"Muñoz; B.\";Añil-1;1,50\r\n;;\r\n;=\"0042\";2\r\n";
    let files: [Vec<u8>; 6] = [
        format!("\u{feff}{spanish}").into(),
        spanish.chars().map(|it| it as u8).collect(),
        format!("\u{feff}{}", spanish.replace("; ", ", ").replace(';', "\t"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        "sep=,\n REQUEST_ID ,note\n Añil-1 ,\"two\nlines\"\n\nrequest_id,note\n0042,\n".into(),
        "request_id\rAñil-1\r0042".into(),
        "\"request_id\";\n\"Añil-1\";\n\"0042\";\n".into(),
    ];
    for file in files {
        let said = import(&rig, &file, &[]).ok();
        assert!(said.contains("Keys imported: 0. Imported before, or repeated in the file: 2."), "{said}");
    }
}

#[test]
fn a_damaged_or_ambiguous_file_is_refused_with_its_row_and_nothing_is_imported() {
    let rig = Rig::start(Setup::default());
    for (rows, said) in [
        ("1;a\n8.20983E+17;b", "row 3 has 8.20983E+17"),
        ("1;a\n\n8,20983E+17;b", "row 4 has 8,20983E+17"),
        ("820982911946154000;a\n1;b", "row 2 has 820982911946154000"),
        ("1;a\n#¡REF!;b", "row 3"),
        ("1;a\n1.234.567;b", "row 3"),
        ("1;a\n2;b;c", "row 3 has more cells"),
        ("1;a\n\"2;b\n3;c\n", "quote"),
        ("1;\"a\n2;b\n3;c\n", "quote"),
        ("1;a\n'4003;b", "row 3"),
        ("1;a\n1 234 567;b", "row 3"),
        ("", "no key"),
    ] {
        let refusal = import(&rig, format!("request_id;note\n{rows}"), &[]).failed();
        assert!(refusal.contains(said), "{refusal}");
    }
    assert!(import(&rig, "Pedido;Total\n1;2", &[]).failed().contains("Pedido, Total"));
    assert!(import(&rig, "request_id,Request ID\n1,2", &[]).failed().contains("two columns"));
    assert_eq!(imported(&rig), 0);
    import(&rig, "Nº pedido\n1.234\n", &["--column", "nº Pedido", "--as-written"]).ok();
    assert_eq!(outcome(rig.deliver(&event("1.234"))), "duplicate");
}

#[test]
fn a_key_of_several_parts_takes_a_column_for_each() {
    let rig = Rig::start(Setup::default().workflow(r#"key = ["/contact/id", "/request_id"]"#));
    assert!(import(&rig, "request_id,id\nS-1,\n", &[]).failed().contains("only a part"));
    import(&rig, "request_id,id\nS-1,C-08\n", &[]).ok();
    assert_eq!([event("S-1"), event("S-2")].map(|it| outcome(rig.deliver(&it))), ["duplicate", "created"]);
}

#[test]
fn a_long_file_shows_its_progress() {
    let rig = Rig::start(Setup::default());
    let ran =
        import(&rig, (0..50_001).fold("request_id\n".to_owned(), |file, number| file + &format!("K{number}x\n")), &[]);
    assert!(ran.stderr.contains("50000 of 50001"), "{}", ran.stderr);
    assert_eq!((imported(&rig), outcome(rig.deliver(&event("K50000x")))), (50_001, json!("duplicate")));
}

#[test]
fn rounded_keys_are_noticed_among_whole_ones() {
    let rig = Rig::start(Setup::default());
    let file = "request_id\n820982911946154508\n820982911946155000\n820982911946156000\n820982911946157000\n";
    assert!(import(&rig, file, &[]).failed().contains("row 5 has 820982911946157000"));
    assert_eq!(imported(&rig), 0);
}
