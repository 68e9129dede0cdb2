//! Prometheus's text format.

use definition::Config;
use diesel::PgConnection;
use messages::Translate;
use rules::Language;
use store::{
    DbError,
    reports::{self, Figure, Scope},
    restores::epochs,
};
use strum::VariantArray;

pub fn read(connection: &mut PgConnection, config: &Config) -> Result<String, DbError> {
    // A median of all time would hardly ever move.
    let exported: Vec<_> = Figure::VARIANTS.iter().copied().filter(|it| it.adds_up() || it.is_present()).collect();
    let now = store::now(connection)?;
    let mut workflows = Vec::new();
    for id in reports::known_workflows(connection, &config.workflow_ids())? {
        let name = config.workflow_name(&id).replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        workflows.push((name, reports::figures(connection, &Scope::all_time(Some(id), now), &exported)?));
    }
    let mut text = String::new();
    for figure in exported {
        // Declared time can be taken back, and a counter must never fall.
        let is_counter = figure.adds_up() && figure != Figure::DeclaredSeconds;
        let (suffix, kind) = if is_counter { ("_total", "counter") } else { ("", "gauge") };
        let metric = format!("constancia_{figure}{suffix}");
        text += &format!("# HELP {metric} {}\n# TYPE {metric} {kind}\n", definition(figure));
        for (name, figures) in &workflows {
            text += &format!("{metric}{{workflow=\"{name}\"}} {}\n", figures[&figure].unwrap_or(0));
        }
    }
    let left = epochs::open_window(connection, now)?.map_or(0, |window| (window.until - now).num_seconds());
    let (metric, help) =
        ("constancia_restore_window_seconds", "How much longer new requests are checked after a restore.");
    text += &format!("# HELP {metric} {help}\n# TYPE {metric} gauge\n");
    for (name, _) in &workflows {
        text += &format!("{metric}{{workflow=\"{name}\"}} {left}\n");
    }
    Ok(text)
}

pub(super) fn definition(figure: Figure) -> String {
    Language::En.word("definition", figure).to_string()
}
