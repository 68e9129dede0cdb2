//! What every request is answered with.

use std::{rc::Rc, sync::Arc};

use actix_web::{
    dev::{Extensions, ServiceRequest},
    web::Data,
};
use definition::Config;
use engine::{configuration::LiveConfig, door::Door};
use store::Db;

use super::{refusals::UnsavedRefusals, room::Room, storage::Storage, sub_path};

#[derive(Clone)]
pub struct App {
    /// As it was when the request came. A reload does not change it under the request.
    pub config: Arc<Config>,
    pub live_config: LiveConfig,
    pub db: Db,
    pub door: Door,
    /// The server's own, which outlives every request and every web thread.
    pub runtime: tokio::runtime::Handle,
    pub room: Arc<Room>,
    pub storage: Arc<Storage>,
    pub unsaved_refusals: Arc<UnsavedRefusals>,
}

impl App {
    pub fn new(live_config: LiveConfig) -> Self {
        let door = live_config.door();
        let (config, db) = (door.config().clone(), door.db().clone());
        Self {
            config,
            live_config,
            db,
            door,
            runtime: tokio::runtime::Handle::current(),
            room: Arc::default(),
            storage: Arc::default(),
            unsaved_refusals: Arc::default(),
        }
    }

    /// Gives the request's handlers a `Data<App>` with the newest configuration, and an address without its sub-path.
    pub fn attach_latest(&self, request: &mut ServiceRequest) {
        let (door, mut data) = (self.door.latest(), Extensions::new());
        sub_path::strip(door.config().server.sub_path(), request);
        data.insert(Data::new(Self { config: door.config().clone(), door, ..self.clone() }));
        request.add_data_container(Rc::new(data));
    }
}
