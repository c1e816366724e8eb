//! Echoes one byte on each connection. It starts as Java's `GoServer` expects: from a PEM file, and by printing its port.

use crate::{hybrid_policy, Outcome};
use s2n_quic::provider::tls::s2n_tls;
use s2n_quic::{Connection, Server};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

pub async fn run(identity: &str) -> Outcome<()> {
    let pem = std::fs::read_to_string(identity)?;
    let (chain, key) = pem.split_at(pem.find("-----BEGIN PRIVATE KEY").ok_or("the file has no key")?);
    let mut tls = s2n_tls::Server::builder().with_certificate(chain, key)?;
    tls.config_mut().set_security_policy(&hybrid_policy()?)?;
    let mut server = Server::builder().with_tls(tls.build()?)?.with_io("127.0.0.1:0")?.start()?;
    println!("{}", server.local_addr()?.port());
    std::thread::spawn(|| {
        std::io::stdin().lines().for_each(drop);
        std::process::exit(0)
    });
    while let Some(connection) = server.accept().await {
        // A failure here shows at the client, which gets no byte.
        tokio::spawn(async { echo(connection).await.is_ok() });
    }
    Ok(())
}

async fn echo(mut connection: Connection) -> Outcome<()> {
    // The second wait lasts until the client closes.
    while let Some(mut stream) = connection.accept_bidirectional_stream().await? {
        let byte = stream.read_u8().await?;
        stream.write_u8(byte).await?;
    }
    Ok(())
}
