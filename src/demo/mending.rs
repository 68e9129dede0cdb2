//! The causes of the demo's two incidents, and putting each right as its owner would.

use rules::{Actor, DestinationName, named_enum};

use super::services::{Demo, TYPO};
use crate::web::App;

named_enum! {
    pub enum Fault { Outage, Typo }
}

impl Demo {
    pub(super) fn faults_left(&self) -> Vec<Fault> {
        let has_typo = std::fs::read_to_string(self.file()).is_ok_and(|text| text.contains(TYPO));
        let is_down = !practice::lock(&self.script).unserved.is_empty();
        is_down.then_some(Fault::Outage).into_iter().chain(has_typo.then_some(Fault::Typo)).collect()
    }

    pub(super) async fn mend(&self, fault: Fault, app: &App, by: Actor) -> anyhow::Result<()> {
        match fault {
            Fault::Outage => {
                practice::lock(&self.script).unserved.clear();
                app.db.run(|connection| store::outages::try_now(connection, &DestinationName::new("helpdesk"))).await?;
            }
            Fault::Typo => {
                std::fs::write(self.file(), std::fs::read_to_string(self.file())?.replace(TYPO, "subject"))?;
                let config = app.live_config.clone();
                app.runtime.spawn(async move { config.reload(by, Vec::new()).await }).await??;
            }
        }
        Ok(())
    }
}
