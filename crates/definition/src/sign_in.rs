//! `[sign_in]`: passwords, OpenID Connect providers, and what each provider's people may do.

use std::{collections::BTreeSet, fmt};

use rules::{Role, Teams};
use url::{Host, Url};

use super::{Authorities, ConfigError, Item, Secret, access::parse_teams, connection::parse_authorities};

/// Issuers at which anyone can have a verified address in any domain, and the claim that proves membership instead.
const DOMAIN_CLAIMS: &[(&str, &str)] = &[("https://accounts.google.com", "hd")];

#[derive(Clone, Debug)]
pub struct SignIn {
    pub passwords: bool,
    /// In the order of the file.
    pub providers: Vec<IdentityProvider>,
}

#[derive(Clone, Debug)]
pub struct IdentityProvider {
    pub name: String,
    /// What its button says.
    pub label: String,
    /// As written, since it is compared letter by letter.
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<Secret>,
    /// Besides `openid`.
    pub scopes: Vec<String>,
    /// None takes the domain of a verified address.
    pub domain_claim: Option<String>,
    pub groups_claim: String,
    pub authorities: Authorities,
    pub access: Vec<AccessRule>,
}

/// What the provider vouches that a person belongs to.
#[derive(Clone, Debug, Default)]
pub struct Membership {
    pub domain: Option<String>,
    pub groups: Vec<String>,
}

/// It applies to whoever has all that it names.
#[derive(Clone, Debug)]
pub struct AccessRule {
    domain: Option<String>,
    group: Option<String>,
    pub roles: Vec<Role>,
    pub teams: Teams,
}

impl Default for SignIn {
    fn default() -> Self {
        Self { passwords: true, providers: Vec::new() }
    }
}

impl SignIn {
    pub fn provider(&self, name: &str) -> Option<&IdentityProvider> {
        self.providers.iter().find(|provider| provider.name == name)
    }

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["passwords", "providers"])?;
        let mut providers = Vec::<IdentityProvider>::new();
        for (name, item) in item.named("providers")? {
            let provider = IdentityProvider::parse(name, &item)?;
            if let Some(twin) = providers.iter().find(|other| other.issuer == provider.issuer) {
                return Err(
                    item.error_at("issuer", format!("is that of `{}` too: put both `access` lists in one", twin.name))
                );
            }
            providers.push(provider);
        }
        let passwords = item.optional("passwords", Item::flag)?.unwrap_or(true);
        if !passwords && providers.is_empty() {
            return Err(item.error_at("passwords", "leaves no way to sign in: add [sign_in.providers.NAME] first"));
        }
        Ok(Self { passwords, providers })
    }
}

impl IdentityProvider {
    /// What the rules that apply give together. No role means no access.
    ///
    /// An account has the same roles in all its teams, and nobody may get one rule's role in another rule's team. So
    /// the roles are those held in the teams of the first rule, and the teams are all in which those roles are held.
    pub fn access_of(&self, membership: &Membership) -> (Vec<Role>, Teams) {
        let rules: Vec<_> = self.access.iter().filter(|rule| rule.applies_to(membership)).collect();
        let roles_in = |teams: &Teams| -> BTreeSet<Role> {
            rules.iter().filter(|rule| rule.teams.cover(teams)).flat_map(|rule| rule.roles.clone()).collect()
        };
        let Some(first) = rules.first() else { return (Vec::new(), Teams::All) };
        let roles = roles_in(&first.teams);
        if roles_in(&Teams::All) == roles {
            return (roles.into_iter().collect(), Teams::All);
        }
        let named = rules.iter().flat_map(|rule| rule.teams.names().cloned());
        let teams = named.filter(|team| roles_in(&Teams::from_iter([team.clone()])).is_superset(&roles)).collect();
        (roles.into_iter().collect(), Teams::Only(teams))
    }

    /// Whether a secret may go to `address`: it has TLS, or does not leave this machine.
    pub fn is_private(address: &Url) -> bool {
        address.scheme() == "https" || Self::is_local(address)
    }

    pub fn is_local(address: &Url) -> bool {
        match address.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }

    fn parse(name: &str, item: &Item) -> Result<Self, ConfigError> {
        item.only(&[
            "label",
            "issuer",
            "client_id",
            "client_secret",
            "scopes",
            "domain_claim",
            "groups_claim",
            "ca_file",
            "access",
        ])?;
        let written = item.need("issuer", r#""https://accounts.google.com""#)?;
        if !Self::is_private(&written.url()?) {
            return Err(written.error("must begin with https://"));
        }
        let issuer = written.string()?.trim_end_matches("/.well-known/openid-configuration").to_owned();
        let usual_claim =
            DOMAIN_CLAIMS.iter().find(|(known, _)| *known == issuer).map(|(_, claim)| (*claim).to_owned());
        let scopes =
            item.optional("scopes", |list| list.each(Item::string))?.unwrap_or(vec!["email profile".to_owned()]);
        let scopes = scopes.iter().flat_map(|it| it.split_whitespace()).filter(|scope| *scope != "openid");
        Ok(Self {
            name: name.to_owned(),
            label: item.optional("label", Item::string)?.unwrap_or_else(|| name[..1].to_uppercase() + &name[1..]),
            issuer,
            client_id: item.need("client_id", r#""constancia""#)?.string()?,
            client_secret: item.optional("client_secret", Item::secret)?,
            scopes: scopes.map(str::to_owned).collect(),
            domain_claim: item.optional("domain_claim", Item::string)?.or(usual_claim),
            groups_claim: item.optional("groups_claim", Item::string)?.unwrap_or_else(|| "groups".to_owned()),
            authorities: item.optional("ca_file", parse_authorities)?.unwrap_or_default(),
            access: item.optional("access", |list| list.each(AccessRule::parse))?.unwrap_or_default(),
        })
    }
}

impl AccessRule {
    fn applies_to(&self, membership: &Membership) -> bool {
        let is_theirs = |domain: &String| membership.domain.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(domain));
        self.domain.as_ref().is_none_or(is_theirs)
            && self.group.as_ref().is_none_or(|it| membership.groups.contains(it))
    }

    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["domain", "group", "roles", "teams"])?;
        let (domain, group) = (item.optional("domain", parse_domain)?, item.optional("group", Item::string)?);
        if domain.is_none() && group.is_none() {
            return Err(item.error(r#"would let everyone in: add domain = "example.com", or a `group`"#));
        }
        let roles = item.need("roles", r#"["operator"]"#)?.each(Item::choice)?;
        if roles.is_empty() {
            return Err(item.error_at("roles", "is an empty list: give at least one role"));
        }
        Ok(Self { domain, group, roles, teams: item.optional("teams", parse_teams)?.unwrap_or_default() })
    }
}

/// "in the domain example.com, as operator"
impl fmt::Display for AccessRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let domain = self.domain.iter().map(|domain| format!("in the domain {domain}"));
        let conditions: Vec<_> = domain.chain(self.group.iter().map(|group| format!("in the group {group}"))).collect();
        let roles: Vec<_> = self.roles.iter().map(|role| role.as_str()).collect();
        write!(f, "{}, as {}", conditions.join(" and "), roles.join(" and "))?;
        let teams: Vec<_> = self.teams.names().map(|team| team.as_str()).collect();
        if teams.is_empty() { Ok(()) } else { write!(f, ", for {}", teams.join(" and ")) }
    }
}

fn parse_domain(item: &Item) -> Result<String, ConfigError> {
    let domain = item.string()?.trim_start_matches('@').to_owned();
    if domain.is_empty() || domain.contains(['@', '*', '/', ',', ' ']) {
        return Err(item.error(r#"must be one whole domain, such as "example.com""#));
    }
    Ok(domain)
}
