//! The private Postgres.

use constancia::store::{Db, embedded::Embedded};

#[test]
fn works_in_a_closed_folder_with_a_long_and_odd_name() {
    let closed = tempfile::tempdir().unwrap();
    std::fs::set_permissions(&closed, std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
    let data_dir = closed.path().join("año 100%, o'clock ".repeat(8));
    let first = Embedded::start(&data_dir).unwrap();
    let second = Embedded::start(&data_dir).unwrap();
    drop(first);
    Db::open(&second.url()).unwrap();
    drop(second);
    assert!(!data_dir.join("postgres/data/postmaster.pid").exists());
}
