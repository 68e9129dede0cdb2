//! No message is missing, in either language.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    fs,
    path::{Path, PathBuf},
};
use store::bulk::{BulkAction, BulkChoice};

use fluent_bundle::FluentResource;
use messages::Translate;
use rules::{EventOutcome, Language, *};
use store::accounts::Role;
use strum::{VariantArray, VariantNames};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .flat_map(|it| if it.is_dir() { files_in(&it) } else { vec![it] })
        .collect()
}

fn is_in_a_key(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_')
}

/// Each message's key, and the arguments that it reads.
fn catalogue(language: Language) -> BTreeMap<String, BTreeSet<String>> {
    let mut messages = BTreeMap::<String, BTreeSet<String>>::new();
    for file in files_in(&Path::new("templates/messages").join(language.as_str())) {
        let source = fs::read_to_string(&file).unwrap();
        assert_eq!(FluentResource::try_new(source.clone()).err().map(|(_, faults)| faults), None, "{file:?}");
        let mut current = "";
        for line in source.lines().filter(|line| !line.starts_with('#')) {
            if let Some((key, _)) =
                line.split_once(" =").filter(|(key, _)| !key.is_empty() && key.chars().all(is_in_a_key))
            {
                assert!(messages.insert(key.to_owned(), BTreeSet::new()).is_none(), "{key} is defined twice");
                current = key;
            }
            let arguments = line.split('$').skip(1).filter_map(|rest| rest.split(|it| !is_in_a_key(it)).next());
            messages.get_mut(current).into_iter().for_each(|read| read.extend(arguments.clone().map(str::to_owned)));
        }
    }
    messages
}

#[test]
fn both_languages_have_the_same_messages_with_the_same_arguments() {
    let (english, spanish) = (catalogue(Language::En), catalogue(Language::Es));
    let differing: Vec<_> =
        english.keys().chain(spanish.keys()).filter(|key| english.get(*key) != spanish.get(*key)).collect();
    assert_eq!(differing, [""; 0]);
    assert!(english.keys().all(|key| Language::En.has(key) && Language::Es.has(key)));
}

#[test]
fn every_key_that_is_spelled_out_in_a_template_or_the_source_exists() {
    let mut used = BTreeSet::new();
    for file in ["templates", "src", "crates"].into_iter().flat_map(|folder| files_in(Path::new(folder))) {
        let source = fs::read_to_string(file).unwrap_or_default();
        let keys = [".t(\"", "context.say(\""].into_iter().flat_map(|call| source.split(call).skip(1));
        let keys = keys.filter_map(|rest| rest.split('"').next()).filter(|key| key.chars().all(is_in_a_key));
        used.extend(keys.map(str::to_owned));
        for keys in source.split("StoryKeys(\"").skip(1).map(|rest| rest.splitn(4, '"').collect::<Vec<_>>()) {
            used.extend([format!("story-{}", keys[0]), format!("next-{}", keys[2])]);
        }
    }
    assert!(used.len() > 200);
    assert_eq!(used.iter().filter(|key| !Language::En.has(key)).collect::<Vec<_>>(), [""; 0]);
}

/// The binary exports nothing, so these are read from its source: each variant follows its `#[error]`.
fn auth_errors() -> Vec<String> {
    let lines: Vec<_> = include_str!("../../src/auth/mod.rs").lines().map(str::trim).collect();
    let variants = lines.windows(2).filter(|pair| pair[0].starts_with("#[error("));
    let snake = |letter: char| format!("{}{}", if letter.is_uppercase() { "_" } else { "" }, letter.to_lowercase());
    let names =
        variants.map(|pair| pair[1].chars().take_while(char::is_ascii_alphabetic).map(snake).collect::<String>());
    let names: Vec<_> = names.map(|name| name[1..].to_owned()).collect();
    assert!(names.contains(&"short_password".to_owned()), "{names:?}");
    names
}

#[test]
fn every_value_of_an_enum_has_its_words() {
    fn keys(families: &[&str], values: &[impl Display]) -> Vec<String> {
        families.iter().flat_map(|family| values.iter().map(move |value| format!("{family}-{value}"))).collect()
    }
    let on_pages: Vec<_> = Action::VARIANTS.iter().filter(|action| **action != Action::Reserve).collect();
    let with_a_result: Vec<_> = on_pages.iter().filter(|action| ***action != Action::Verify).collect();
    let wanted = [
        keys(&["state"], OperationState::VARIANTS),
        keys(&["stage"], StageState::VARIANTS),
        keys(&["reason"], Reason::VARIANTS),
        keys(&["incident", "incident-next"], Reason::VARIANTS),
        keys(&["bulk-ask", "bulk-explain", "bulk-title", "bulk-safe", "many", "all"], BulkAction::VARIANTS),
        keys(&["bulk-choice", "bulk-choice-hint"], BulkChoice::VARIANTS),
        keys(&["workflow-arrivals"], EventOutcome::VARIANTS),
        keys(&["rest", "rest-next"], rules::OutageKind::VARIANTS),
        keys(&["delivery"], Delivery::VARIANTS),
        keys(&["attempt"], AttemptKind::VARIANTS),
        keys(&["outcome"], Outcome::VARIANTS),
        keys(&["cause"], Cause::VARIANTS),
        keys(&["proof"], Proof::VARIANTS),
        keys(&["channel"], Channel::VARIANTS),
        keys(&["relation"], Relation::VARIANTS),
        keys(&["arrival"], EventOutcome::VARIANTS),
        keys(&["action", "did"], Action::VARIANTS),
        keys(&["ask", "confirm"], &on_pages),
        keys(&["done"], &with_a_result),
        keys(&["role"], Role::VARIANTS),
        keys(&["status-news"], store::announcements::AnnouncementKind::VARIANTS),
        keys(&["status-failure"], store::announcements::failures::FailureState::VARIANTS),
        keys(&["status-server"], store::status::Life::VARIANTS),
        keys(&["refusal"], Refusal::VARIANTS),
        keys(&["auth"], &auth_errors()),
        keys(&["month"], &Vec::from_iter(1..=12)),
    ];
    assert_eq!(wanted.concat().into_iter().filter(|key| !Language::En.has(key)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn durations_are_rounded_and_keep_their_hours() {
    let clock = messages::Clock { language: Language::En, zone: chrono_tz::UTC, now: Time::UNIX_EPOCH };
    let cases = [
        (59, "59 s"),
        (119, "2 min"),
        (3599, "1 h"),
        (47 * 3600 + 1860, "47 h 31 min"),
        (48 * 3600 - 1, "2 days"),
        (62 * 3600, "2 days 14 h"),
        (72 * 3600 - 600, "3 days"),
    ];
    for (seconds, words) in cases {
        assert_eq!(clock.duration(&std::time::Duration::from_secs(seconds)).to_string(), words);
    }
}
