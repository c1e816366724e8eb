//! Opens connections one after another. It takes a trial on each line and answers it, as Java's `TrialProcess` does.

use crate::{hybrid_policy, Outcome};
use s2n_quic::client::{Client, Connect};
use s2n_quic::provider::event::{events::KeyExchangeGroup, ConnectionInfo, ConnectionMeta, Subscriber};
use s2n_quic::provider::tls::s2n_tls::{self, security::Policy};
use std::collections::HashMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

pub async fn run() -> Outcome<()> {
    while let Some(line) = tokio::task::spawn_blocking(|| std::io::stdin().lines().next()).await? {
        println!("{}", run_trial(&line?).await.unwrap_or_else(|error| format!("failed: {error}")));
    }
    Ok(())
}

async fn run_trial(line: &str) -> Outcome<String> {
    let settings: HashMap<&str, &str> = line.split('\t').filter_map(|pair| pair.split_once('=')).collect();
    let setting = |name| settings.get(name).copied().ok_or(format!("the trial has no {name}"));
    let (policy, group) = match setting("keyExchange")? {
        "X25519_KYBER512_R3" => (hybrid_policy()?, "x25519_kyber-512-r3"),
        // This policy has the same curves, and no KEM.
        "LEGACY_X25519" => (Policy::from_version("20190801")?, "x25519"),
        other => return Err(format!("{other} is not in this program").into()),
    };
    let port = setting("uri")?.rsplit(':').next().unwrap_or_default().parse()?;
    let server = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let client = start(&policy, setting("roots")?)?;

    let end = Instant::now() + Duration::from_millis(setting("millis")?.parse()?);
    let mut millis = Vec::new();
    while millis.is_empty() || Instant::now() < end {
        let start = Instant::now();
        connect_and_ask(&client, server, group).await?;
        millis.push((start.elapsed().as_secs_f64() * 1000.0).to_string());
    }
    Ok(format!("NaN;{} 0 NaN NaN NaN;{}", millis.len(), millis.join(" ")))
}

fn start(policy: &Policy, roots: &str) -> Outcome<Client> {
    let mut tls =
        s2n_tls::Client::builder().with_empty_trust_store()?.with_certificate(std::fs::read_to_string(roots)?)?;
    tls.config_mut().with_system_certs(false)?.set_security_policy(policy)?;
    Ok(Client::builder().with_tls(tls.build()?)?.with_io("127.0.0.1:0")?.with_event(GroupRecorder)?.start()?)
}

async fn connect_and_ask(client: &Client, server: SocketAddr, group: &str) -> Outcome<()> {
    let mut connection = client.connect(Connect::new(server).with_server_name("localhost")).await?;
    let agreed = connection.query_event_context(|name: &String| name.clone())?;
    if agreed != group {
        return Err(format!("the handshake used {agreed}, and not {group}").into());
    }
    let mut stream = connection.open_bidirectional_stream().await?;
    stream.write_u8(b'x').await?;
    stream.read_u8().await?;
    connection.close(0u8.into());
    Ok(())
}

/// Keeps the name of each connection's key exchange.
struct GroupRecorder;

impl Subscriber for GroupRecorder {
    type ConnectionContext = String;

    fn create_connection_context(&mut self, _: &ConnectionMeta, _: &ConnectionInfo) -> String {
        String::new()
    }

    fn on_key_exchange_group(&mut self, name: &mut String, _: &ConnectionMeta, event: &KeyExchangeGroup) {
        event.chosen_group_name.clone_into(name);
    }
}
