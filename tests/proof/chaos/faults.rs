//! What happens to the servers, the database and the network.

use std::{sync::atomic::Ordering::SeqCst, thread::sleep, time::Duration};

use rand::{
    RngExt,
    rngs::StdRng,
    seq::{IndexedRandom, SliceRandom},
};

use super::{Chaos, failover::promote_a_lagging_replica};
use crate::support::*;

#[derive(Clone, Copy)]
enum Fault {
    Kill,
    Freeze,
    CrashPostgres,
    CutDatabaseConnections,
    SilenceDatabaseConnections,
    LoseCommitReplies,
    CutDestinationConnections,
    DestinationDown,
    ChangeConfiguration,
}

/// Every kind of fault strikes once, in a random order, before any strikes again.
pub fn strike_until_over(chaos: &Chaos, mut rng: StdRng) {
    use Fault::*;
    let mut deck = [
        Kill,
        Freeze,
        CrashPostgres,
        CutDatabaseConnections,
        SilenceDatabaseConnections,
        LoseCommitReplies,
        CutDestinationConnections,
        DestinationDown,
        ChangeConfiguration,
    ];
    loop {
        deck.shuffle(&mut rng);
        for fault in deck {
            if chaos.over.load(SeqCst) {
                return;
            }
            let failover = *chaos.failover.lock().unwrap();
            if failover.is_due(chaos) {
                promote_a_lagging_replica(chaos);
            }
            // Counting it releases more events, so that it strikes while they are being worked on.
            chaos.faults.fetch_add(1, SeqCst);
            sleep(Duration::from_millis(rng.random_range(100..500)));
            strike(chaos, fault, &mut rng);
            sleep(Duration::from_millis(rng.random_range(200..2000) + 1000 * super::calm()));
        }
    }
}

fn strike(Chaos { rig, proxy, destinations, over, repointings, .. }: &Chaos, fault: Fault, rng: &mut StdRng) {
    let server = rig.servers().choose(rng).unwrap().clone();
    let listeners: Vec<_> = destinations.crms.iter().map(|crm| &crm.listener).chain([&rig.mail.listener]).collect();
    match fault {
        Fault::Kill => {
            server.kill();
            rig.serve();
        }
        Fault::Freeze => {
            // Sometimes past the deadline of the server's calls.
            server.freeze();
            sleep(Duration::from_millis(rng.random_range(500..4000)));
            server.signal(Signal::SIGCONT);
        }
        Fault::CrashPostgres => {
            rig.db.postgres.crash();
            rig.db.postgres.start();
        }
        Fault::CutDatabaseConnections => rig.db.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity \
             WHERE datname = current_database() AND pid <> pg_backend_pid()",
        ),
        Fault::SilenceDatabaseConnections => {
            // Long enough for the servers to give some up by themselves. Waiting for all would slow the run.
            proxy.fall_silent();
            sleep(Duration::from_millis(rng.random_range(3300..4000)));
            proxy.cut_silent();
        }
        Fault::LoseCommitReplies => {
            let enough = proxy.lost_replies() + rng.random_range(2..6);
            proxy.lose_commit_replies(Some(2));
            until("replies to be lost", || proxy.lost_replies() >= enough || over.load(SeqCst));
            proxy.lose_commit_replies(None);
        }
        Fault::ChangeConfiguration => {
            // A rolling deploy: for a moment, the servers differ.
            let turn = repointings.fetch_add(1, SeqCst) + 1;
            rig.reconfigure(|setup| destinations.repoint(setup, turn));
            for old in rig.servers() {
                if rng.random() {
                    rig.deploy_to(&old);
                    until("a reload", || rig.hang_up(&old));
                } else {
                    old.kill();
                    rig.serve();
                }
            }
        }
        Fault::CutDestinationConnections => listeners.iter().for_each(|listener| listener.cut_connections()),
        Fault::DestinationDown => {
            let listener = listeners.choose(rng).unwrap();
            listener.go_down();
            sleep(Duration::from_millis(rng.random_range(200..1000)));
            listener.come_back().unwrap();
        }
    }
    assert_eq!(rig.servers().len(), 3, "a server died by itself");
}
