//! A module imports only those declared above it in `src/lib.rs`.

use std::{
    fs,
    path::{Path, PathBuf},
};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The first name of each path that begins with `crate::`, within braces too.
fn modules_named(source: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_word =
        |text: &str| text.trim_start().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
    let mut named = Vec::new();
    for rest in code.split("crate::").skip(1) {
        named.push(first_word(rest));
        let mut depth = 0;
        for (at, character) in rest.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (..=0, _) => break,
                (1, '{' | ',') => named.push(first_word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    named.retain(|name: &String| !name.is_empty());
    named
}

#[test]
fn imports_are_read_within_braces() {
    let source = "use crate::{door::{web, Door},\n rules};\n// crate::cli\nfn f() { crate::store::now(a, b) }";
    assert_eq!(modules_named(source), ["door", "rules", "store"]);
}

#[test]
fn a_module_imports_only_those_above_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let order: Vec<_> = lib.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    assert_eq!((order.first(), order.last()), (Some(&"rules"), Some(&"cli")));
    for (at, module) in order.iter().enumerate() {
        for file in files_under(&src.join(module)) {
            let named = modules_named(&fs::read_to_string(&file).unwrap());
            let below: Vec<_> = named.iter().filter(|name| order[at + 1..].contains(&name.as_str())).collect();
            assert!(below.is_empty(), "{} imports {below:?}, declared below {module}", file.display());
        }
    }
}
