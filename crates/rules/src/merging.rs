//! Carrying a person's edit over to content that was rendered afresh.

use serde_json::Value;

use super::{Content, Mail, Request};

impl Content {
    /// This content, with each field in which `edited` departs from `rendered`. Recipients that the new data has changed
    /// stay as it gives them, since that is how a wrong address is put right.
    pub fn with_edit(&self, rendered: &Self, edited: &Self) -> Self {
        match (self, rendered, edited) {
            (Self::Mail(fresh), Self::Mail(rendered), Self::Mail(edited)) => {
                Self::Mail(edited_mail(fresh, rendered, edited))
            }
            (Self::Request(fresh), Self::Request(rendered), Self::Request(edited)) => {
                let parse = |request: &Request| serde_json::from_str(&request.body).unwrap_or(Value::Null);
                let body = edited_value(Some(&parse(fresh)), Some(&parse(rendered)), Some(&parse(edited)));
                Self::Request(Request { path: fresh.path.clone(), body: body.unwrap_or_default().to_string() })
            }
            _ => self.clone(),
        }
    }
}

fn edit_wins<T: PartialEq + Clone>(fresh: &T, rendered: &T, edited: &T) -> T {
    if edited == rendered { fresh.clone() } else { edited.clone() }
}

fn data_wins<T: PartialEq + Clone>(fresh: &T, rendered: &T, edited: &T) -> T {
    if fresh == rendered { edited.clone() } else { fresh.clone() }
}

fn edited_mail(fresh: &Mail, rendered: &Mail, edited: &Mail) -> Mail {
    let was_left_out = |file| rendered.attachments.contains(file) && !edited.attachments.contains(file);
    Mail {
        from: edit_wins(&fresh.from, &rendered.from, &edited.from),
        to: data_wins(&fresh.to, &rendered.to, &edited.to),
        cc: data_wins(&fresh.cc, &rendered.cc, &edited.cc),
        bcc: data_wins(&fresh.bcc, &rendered.bcc, &edited.bcc),
        reply_to: edit_wins(&fresh.reply_to, &rendered.reply_to, &edited.reply_to),
        subject: edit_wins(&fresh.subject, &rendered.subject, &edited.subject),
        text: edit_wins(&fresh.text, &rendered.text, &edited.text),
        html: edit_wins(&fresh.html, &rendered.html, &edited.html),
        attachments: fresh.attachments.iter().filter(|file| !was_left_out(*file)).cloned().collect(),
    }
}

/// None for a field that is not there.
fn edited_value(fresh: Option<&Value>, rendered: Option<&Value>, edited: Option<&Value>) -> Option<Value> {
    let (Some(Value::Object(fresh)), Some(Value::Object(rendered)), Some(Value::Object(edited))) =
        (fresh, rendered, edited)
    else {
        // Any field of a request may be its recipient, as a phone number or an id is, but no sentence is.
        let is_prose = |text: &str| text.split_whitespace().filter(|it| it.contains(char::is_alphabetic)).count() > 1;
        let wins = if edited.and_then(Value::as_str).is_some_and(is_prose) { edit_wins } else { data_wins };
        return wins(&fresh, &rendered, &edited).cloned();
    };
    let names = fresh.keys().chain(edited.keys().filter(|name| !fresh.contains_key(*name)));
    let field =
        |name: &String| Some((name.clone(), edited_value(fresh.get(name), rendered.get(name), edited.get(name))?));
    Some(names.filter_map(field).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_corrected_number_replaces_an_edited_one_and_an_edited_sentence_stays() {
        let [fresh, rendered, edited] =
            [("+34 603", "Hello Anna", 40), ("+34 601", "Hello Ana", 40), ("+34 602", "Dear Ana", 45)]
                .map(|(to, text, price)| json!({ "to": to, "text": text, "price": price }));
        let merged = edited_value(Some(&fresh), Some(&rendered), Some(&edited));
        assert_eq!(merged, Some(json!({ "to": "+34 603", "text": "Dear Ana", "price": 45 })));
    }
}
