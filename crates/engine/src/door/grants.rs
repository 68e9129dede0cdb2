//! Lets the clients keep their refresh tokens in the database.

use std::time::Duration;

use diesel::PgConnection;
use outbound::{GrantStore, StoreAnswer, StoredGrant};
use rules::Digest;
use store::{Db, DbError, grants};

pub(super) struct StoredGrants(pub Db);

impl StoredGrants {
    fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut PgConnection) -> Result<T, DbError> + Send + 'static,
    ) -> StoreAnswer<T> {
        let db = self.0.clone();
        Box::pin(async move { db.run(work).await.map_err(|error| error.to_string()) })
    }
}

impl GrantStore for StoredGrants {
    fn read(&self, grant: Digest) -> StoreAnswer<StoredGrant> {
        self.run(move |it| grants::read(it, &grant).map(|(generation, sealed)| StoredGrant { generation, sealed }))
    }

    fn lease(&self, grant: Digest, generation: i64, length: Duration) -> StoreAnswer<bool> {
        self.run(move |it| grants::lease(it, &grant, generation, length))
    }

    fn release(&self, grant: Digest, generation: i64, sealed: Option<Vec<u8>>) -> StoreAnswer<()> {
        self.run(move |it| grants::release(it, &grant, generation, sealed.as_deref()))
    }
}
