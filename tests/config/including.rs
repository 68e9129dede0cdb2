//! `include`: further files of workflows and destinations.

use std::{fs, path::Path};

use definition::Config;
use tempfile::TempDir;

const CRM: &str = "[destinations.crm]\nkind = 'http'\nbase_url = 'https://crm.example.com'\ncreate = { path = '/tasks', id = '/id' }\n";

fn workflow(name: &str) -> String {
    format!(
        "[workflows.{name}]\nsource = {{ kind = 'bearer', secret = 'a-secret-of-some-length' }}\nkey = ['/id']\n\
         [[workflows.{name}.stages]]\nname = 'task'\ndestination = 'crm'\nbody = {{ ref = '{{{{ reference }}}}' }}\n"
    )
}

/// The workflows' names, or the error with paths relative to a folder whose own name looks like a pattern.
fn load(include: &str, files: &[(&str, &[u8])]) -> Result<Vec<String>, String> {
    let folder = TempDir::with_prefix("a [b] *").unwrap();
    let main = format!("include = {include}\n{}", workflow("main"));
    for (name, content) in [("main.toml", main.as_bytes())].iter().chain(files) {
        fs::create_dir_all(folder.path().join(Path::new(name).parent().unwrap())).unwrap();
        fs::write(folder.path().join(name), content).unwrap();
    }
    let loaded = Config::load(&folder.path().join("main.toml")).map(|config| config.workflows.into_keys().collect());
    loaded.map_err(|error| error.to_string().replace(&format!("{}/", folder.path().display()), ""))
}

#[test]
fn files_are_read_once_each_however_they_were_saved_and_may_use_each_others_destinations() {
    let north = format!("\u{feff}{}", workflow("north").replace('\n', "\r\n"));
    let files =
        [("clients/north.toml", north.as_bytes()), ("clients/z.TOML", CRM.as_bytes()), ("clients/.#north.toml", b"[")];
    for include in ["'clients/*.toml'", "['clients/*.toml', './clients/north.toml']", "['**/*.toml']"] {
        assert_eq!(load(include, &files).unwrap(), ["main", "north"], "{include}");
    }
}

#[test]
fn an_error_names_its_own_file_and_line() {
    let (twice, misspelt) = (format!("{CRM}\n{}", workflow("main")), format!("{CRM}timeuot = '1s'"));
    let cases = [
        (twice.as_str(), "clients/a.toml, line 6: `workflows.main` is defined twice, here and in main.toml, line 2"),
        (&misspelt, "clients/a.toml, line 5: `destinations.crm.timeuot` is an unknown key"),
        ("\n[broken", "clients/a.toml, line 2: this is not valid TOML"),
        ("include = ['x.toml']", "clients/a.toml, line 1: `include` belongs in the main file"),
        (" \n", "clients/a.toml, line 1: it is empty"),
        ("[destinations.a]\ninclude = 1", "clients/a.toml, line 2: `destinations.a.include` is an unknown key here"),
        ("# None yet.", "main.toml, line 7: `workflows.main.stages"),
    ];
    for (content, expected) in cases {
        let error = load("['clients/*.toml']", &[("clients/a.toml", content.as_bytes())]).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn what_is_named_must_exist() {
    let cases = [
        ("['clents/*.toml']", "names clents, which does not exist"),
        ("['clients/b.toml']", "names clients/b.toml, which does not exist"),
        ("['clients']", "names a folder: write \"clients/*.toml\""),
        ("['clients/[a']", "is not a pattern"),
        (r"['clients\*.toml']", "has a backslash"),
        ("[1]", "must be text"),
    ];
    for (include, expected) in cases {
        let error = load(include, &[("clients/a.toml", CRM.as_bytes())]).unwrap_err();
        assert!(error.starts_with("main.toml, line 1: `include`") && error.contains(expected), "{error}");
    }
}
