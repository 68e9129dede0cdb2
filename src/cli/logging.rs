//! The log on standard error: text for a person, or one JSON object a line.

use std::{fmt, io::IsTerminal, sync::OnceLock};

use serde_json::{Map, Value, json};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::{
    EnvFilter,
    fmt::{
        FmtContext, FormatEvent, FormatFields, FormattedFields,
        format::{JsonFields, Writer},
    },
    registry::LookupSpan,
};

const USUAL_FILTER: &str = "warn,constancia=info";
/// A line for each event and each call would drown a terminal, but is what a log store is searched for.
const USUAL_JSON_FILTER: &str = "warn,constancia=info,operations=info";

static IS_JSON: OnceLock<bool> = OnceLock::new();

pub fn start() -> anyhow::Result<()> {
    let is_json = match std::env::var("CONSTANCIA_LOG_FORMAT").unwrap_or_default().trim().to_lowercase().as_str() {
        "" | "text" => false,
        "json" => true,
        other => anyhow::bail!("CONSTANCIA_LOG_FORMAT is {other:?}: set it to text or json"),
    };
    IS_JSON.get_or_init(|| is_json);
    let usual = if is_json { USUAL_JSON_FILTER } else { USUAL_FILTER };
    let filter = EnvFilter::try_from_env("CONSTANCIA_LOG").unwrap_or_else(|_| EnvFilter::new(usual));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(std::io::stderr);
    match is_json {
        true => log.fmt_fields(JsonFields::new()).event_format(FlatJson).init(),
        false => log.with_ansi(std::io::stderr().is_terminal()).init(),
    }
    Ok(())
}

/// Says what no filter may hide, in the log's format.
pub fn announce(level: Level, message: &str) {
    if IS_JSON.get() == Some(&true) {
        eprintln!("{}", line(level, Map::from_iter([("message".to_owned(), message.into())])));
    } else {
        eprintln!("{}: {message}", if level == Level::ERROR { "error" } else { "warning" });
    }
}

fn line(level: Level, fields: Map<String, Value>) -> Value {
    let mut line = json!({ "timestamp": chrono::Utc::now(), "level": level.as_str() });
    fields.into_iter().for_each(|(name, value)| line[name] = value);
    line
}

/// The library nests a span's fields. Here `operation` is in one place, whether the event or its span names it.
struct FlatJson;

impl<S: Subscriber + for<'a> LookupSpan<'a>> FormatEvent<S, JsonFields> for FlatJson {
    fn format_event(&self, context: &FmtContext<S, JsonFields>, mut out: Writer, event: &Event) -> fmt::Result {
        let read = |text: &str| serde_json::from_str::<Map<String, Value>>(text).unwrap_or_default();
        let (mut fields, mut own) = (Map::new(), String::new());
        for span in context.event_scope().into_iter().flat_map(|scope| scope.from_root()) {
            fields
                .extend(span.extensions().get::<FormattedFields<JsonFields>>().map(|it| read(it)).unwrap_or_default());
        }
        context.format_fields(Writer::new(&mut own), event)?;
        fields.extend(read(&own));
        writeln!(out, "{}", line(*event.metadata().level(), fields))
    }
}
