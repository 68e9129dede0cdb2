//! What a host needs: settings from outside the file, logs for a machine, proxies, and the files in deploy/.

mod real_servers;
mod settings;
