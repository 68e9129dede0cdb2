//! `--team`, for accounts and tokens.

use definition::Config;
use rules::{TeamName, Teams};

#[derive(clap::Args)]
pub struct TeamArgs {
    /// Limit it to this team's workflows; repeatable. Without it, it sees every workflow
    #[arg(long = "team", value_name = "NAME", value_delimiter = ',')]
    names: Vec<TeamName>,
}

impl TeamArgs {
    /// A team may be given its people before its workflows, so an unknown one is only warned of.
    pub fn read(self, config: &Config) -> Teams {
        for name in self.names.iter().filter(|name| !config.teams().contains(name)) {
            let known = Vec::from_iter(config.teams().iter().map(|team| format!(" {team}"))).join(",");
            let others = if known.is_empty() { known } else { format!(". The teams are{known}") };
            eprintln!("warning: no workflow has team = \"{name}\", so there is nothing to see in it yet{others}");
        }
        self.names.into_iter().collect()
    }
}

/// A last column for a list. It is left out where there are no teams, as scripts have always read it.
pub fn column(teams: &Teams) -> String {
    if *teams == Teams::All { String::new() } else { format!("\t{teams}") }
}
