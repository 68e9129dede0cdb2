//! Who hears of what.

use definition::Config;
use store::{
    accounts::{Account, Role},
    announcements::{Announcement, AnnouncementKind, Route},
    ledger::Audience,
};

/// `staff` are the active accounts.
pub fn routes(config: &Config, news: &Announcement, staff: &[Account]) -> Vec<Route> {
    match (news.audience, &config.notifications) {
        (Audience::Callback, _) => vec![Route::Callback(news.workflow.clone())],
        (Audience::People, None) => Vec::new(),
        (Audience::People, Some(notifications)) => {
            let by_mail = notifications.mail.iter().flat_map(|_| recipients(news, staff));
            let chat = notifications.webhook.as_ref().map(|_| Route::Webhook);
            by_mail.map(|account| Route::Mail(account.name.clone())).chain(chat).collect()
        }
    }
}

/// Admins hear what would otherwise reach nobody. An account can be listed twice.
fn recipients<'a>(news: &Announcement, staff: &'a [Account]) -> Vec<&'a Account> {
    let with = |role| staff.iter().filter(|account| account.has(role)).collect::<Vec<_>>();
    let owner = staff.iter().find(|account| Some(&account.name) == news.owner.as_ref());
    let responsible = owner.map_or_else(|| with(Role::Operator), |owner| vec![owner]);
    let named = match news.kind {
        AnnouncementKind::RestoreNoticed => with(Role::Admin),
        AnnouncementKind::ApprovalWaiting => with(Role::Approver),
        AnnouncementKind::Overdue => [responsible, with(Role::Manager)].concat(),
        AnnouncementKind::Quiet | AnnouncementKind::Resting => [responsible, with(Role::Admin)].concat(),
        AnnouncementKind::Held
        | AnnouncementKind::HandedOff
        | AnnouncementKind::Approved
        | AnnouncementKind::Finished => responsible,
    };
    if named.is_empty() { with(Role::Admin) } else { named }
}
