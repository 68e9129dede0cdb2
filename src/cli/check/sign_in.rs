//! What `check` says of `[sign_in]`.

use definition::{Config, IdentityProvider};
use oidc::Discovered;

use super::words::print_indented;

/// Unless `offline`, it reads each provider's published settings. Gives the problems.
pub async fn explain(config: &Config, offline: bool) -> Vec<String> {
    let mut problems = Vec::new();
    for provider in &config.sign_in.providers {
        let callback = config.server.callback_of(provider);
        println!("\nSign-in with {}: {}", provider.label, provider.issuer);
        print_indented([format!("Register this redirect address there: {callback}"), who_gets_in(provider)]);
        if offline {
            continue;
        }
        match Discovered::ask(provider, callback).await {
            Ok(_) => print_indented([
                "It publishes its settings and keys. Only a sign-in can try the client's secret.".to_owned(),
            ]),
            Err(error @ oidc::OidcError::Unreachable(_)) => print_indented([format!("not checked: {error}")]),
            Err(error) => problems.push(format!("sign-in provider {}: {error}", provider.name)),
        }
    }
    if !config.sign_in.passwords {
        println!("\nPasswords are off. If no provider works, `constancia user link NAME` lets someone in.");
    }
    problems
}

fn who_gets_in(provider: &IdentityProvider) -> String {
    let mapped = provider.access.iter().map(|rule| format!("\nSo does anyone {rule}."));
    format!("People who have an invitation, or have connected their account, get in.{}", mapped.collect::<String>())
}
