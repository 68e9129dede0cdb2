//! The variables that a template names, as paths such as `stages.draft.fields.text`.
//!
//! MiniJinja's own list misses what is sliced or subscripted. What rests on a model must miss nothing, so this one reads
//! the tokens, and errs the other way.

use minijinja::machinery::{Token, tokenize};

pub(super) fn mentions(source: &str) -> Vec<String> {
    let tokens: Vec<_> = tokenize(source, false, Default::default()).map_while(Result::ok).map(|(it, _)| it).collect();
    let mut paths = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let Token::Ident(root) = token else { continue };
        if matches!(tokens[..at].last(), Some(Token::Dot | Token::Pipe)) {
            continue;
        }
        let (mut path, mut rest) = ((*root).to_owned(), &tokens[at + 1..]);
        loop {
            let (step, length) = match rest {
                [Token::Dot, Token::Ident(name), ..] => ((*name).to_owned(), 2),
                [Token::BracketOpen, Token::Str(name), Token::BracketClose, ..] => ((*name).to_owned(), 3),
                [Token::BracketOpen, Token::Int(at), Token::BracketClose, ..] => (at.to_string(), 3),
                _ => break,
            };
            (path, rest) = (format!("{path}.{step}"), &rest[length..]);
        }
        paths.extend((!paths.contains(&path)).then_some(path));
    }
    paths
}

/// Whether one path is the other, or leads into it.
pub(crate) fn overlap(one: &str, other: &str) -> bool {
    one.split('.').zip(other.split('.')).all(|(a, b)| a == b)
}
