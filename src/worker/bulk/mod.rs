pub async fn run(_: crate::door::Door, _: tokio_util::sync::CancellationToken) {}
