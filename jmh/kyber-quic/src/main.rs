//! A QUIC server and client on the last s2n-quic that can do Kyber. Each ends when its input does.

mod client;
mod server;

use s2n_tls::security::Policy;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Prefers X25519 with Kyber-512, and takes X25519 alone from a client with no KEM.
fn hybrid_policy() -> Outcome<Policy> {
    Ok(Policy::from_version("PQ-TLS-1-0-2023-01-24")?)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [] => client::run().await,
        [flag, identity] if flag == "-cert" => server::run(identity).await,
        _ => Err("give -cert FILE for the server, or nothing for the client".into()),
    }
}
