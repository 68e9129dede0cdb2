//! `Prefer: wait=SECONDS` (RFC 7240).

use std::time::Duration;

use actix_web::HttpRequest;

const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// A preference that cannot be read is passed over, as the standard says: the event must be taken all the same.
pub(super) fn wait(request: &HttpRequest) -> Option<Duration> {
    let lines = request.headers().get_all("prefer").filter_map(|line| line.to_str().ok());
    let mut preferences = lines.flat_map(|line| line.split([',', ';'])).filter_map(|it| it.split_once('='));
    let (_, value) = preferences.find(|(name, _)| name.trim().eq_ignore_ascii_case("wait"))?;
    let seconds: f64 = value.trim().trim_matches('"').trim_end_matches('s').trim().parse().ok()?;
    (seconds > 0.0).then(|| Duration::from_secs_f64(seconds.min(LONGEST_WAIT.as_secs_f64())))
}
