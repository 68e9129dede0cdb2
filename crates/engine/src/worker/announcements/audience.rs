//! Who hears of what.

use definition::Config;
use rules::{Access, DestinationName, StageName, TeamName, Teams};
use store::{
    accounts::{Account, Role},
    announcements::{Announcement, AnnouncementKind, Route, Staff},
    ledger::Audience,
};

pub fn routes(config: &Config, news: &Announcement, staff: &Staff) -> Vec<Route> {
    match (news.audience, &config.notifications) {
        (Audience::Callback, _) => vec![Route::Callback(news.workflow.clone())],
        (Audience::People, None) => Vec::new(),
        (Audience::People, Some(notifications)) => {
            let by_mail = notifications.mail.iter().flat_map(|_| recipients(config, news, staff));
            let chat = notifications.webhook.as_ref().map(|_| Route::Webhook);
            let is_told = |team: &TeamName| may_hear(config, news, staff, &Teams::from_iter([team.clone()]));
            let of_teams =
                notifications.team_webhooks.keys().filter(|team| is_told(team)).cloned().map(Route::TeamWebhook);
            by_mail.map(|account| Route::Mail(account.name.clone())).chain(chat).chain(of_teams).collect()
        }
    }
}

/// Whether the news is about work that `teams` see.
pub fn may_hear(config: &Config, news: &Announcement, staff: &Staff, teams: &Teams) -> bool {
    let sees = |workflow| teams.see(staff.access.get(workflow).and_then(|access| access.team.as_ref()));
    let resting = news.destination.as_ref().map(DestinationName::new);
    let mut waiting = config.workflows.values().filter(|it| resting.as_ref().is_some_and(|name| it.uses(name)));
    sees(&news.workflow) || waiting.any(|workflow| sees(&workflow.id))
}

/// Admins hear what would otherwise reach nobody. An account can be listed twice.
fn recipients<'a>(config: &Config, news: &Announcement, staff: &'a Staff) -> Vec<&'a Account> {
    let insiders: Vec<_> =
        staff.accounts.iter().filter(|account| may_hear(config, news, staff, &account.teams)).collect();
    let with = |role| insiders.iter().copied().filter(|account| account.has(role)).collect::<Vec<_>>();
    let owner = insiders.iter().copied().find(|account| Some(&account.name) == news.owner.as_ref());
    let access = staff.access.get(&news.workflow).unwrap_or(Access::OPEN);
    let is_named = |it: &&Account| news.stage.iter().all(|stage| access.lets_approve(&StageName::new(stage), &it.name));
    let responsible = owner.map_or_else(|| with(Role::Operator), |owner| vec![owner]);
    let named = match news.kind {
        AnnouncementKind::RestoreNoticed => with(Role::Admin),
        AnnouncementKind::ApprovalWaiting => with(Role::Approver).into_iter().filter(is_named).collect(),
        AnnouncementKind::Overdue => [responsible, with(Role::Manager)].concat(),
        AnnouncementKind::Quiet | AnnouncementKind::Resting => [responsible, with(Role::Admin)].concat(),
        AnnouncementKind::Held
        | AnnouncementKind::HandedOff
        | AnnouncementKind::Approved
        | AnnouncementKind::Finished => responsible,
    };
    if named.is_empty() { with(Role::Admin) } else { named }
}
