//! What s2n-quic and s2n-tls tell only through events and callbacks.

use s2n_quic::provider::event::{events, ConnectionInfo, ConnectionMeta, Subscriber};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub struct Facts {
    /// The cipher, the key exchange, ALPN, and then the server's certificates.
    pub handshake: Vec<Vec<u8>>,
    pub signature: &'static str,
    /// Lines of an NSS key log, if one is asked for.
    pub secrets: Vec<u8>,
    pub max_streams: u64,
    /// Counts only those that decrypted.
    pub packets_received: u64,
    /// How far each request stream has been sent.
    pub sent: BTreeMap<u64, u64>,
    /// Streams on which a read or a write may now get further.
    pub woken: Vec<u64>,
}

/// Locked only because s2n-quic's types have to be `Send`: one thread uses a connection at a time.
#[derive(Clone, Default)]
pub struct Shared(Arc<Mutex<Facts>>);

impl Shared {
    /// For C. It is good while any clone lives.
    pub fn as_ptr(&self) -> *const Mutex<Facts> {
        Arc::as_ptr(&self.0)
    }

    pub fn get(&self) -> MutexGuard<'_, Facts> {
        // A waker may run while a panic unwinds, and a second panic then would abort the process.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Subscriber for Shared {
    type ConnectionContext = ();

    fn create_connection_context(&mut self, _: &ConnectionMeta, _: &ConnectionInfo) {}

    fn on_tls_exporter_ready(&mut self, _: &mut (), _: &ConnectionMeta, event: &events::TlsExporterReady) {
        self.get().signature = event.session.signature_scheme().unwrap_or_default();
    }

    fn on_transport_parameters_received(
        &mut self,
        _: &mut (),
        _: &ConnectionMeta,
        event: &events::TransportParametersReceived,
    ) {
        self.get().max_streams = event.transport_parameters.initial_max_streams_bidi;
    }

    fn on_packet_received(&mut self, _: &mut (), _: &ConnectionMeta, _: &events::PacketReceived) {
        self.get().packets_received += 1;
    }

    fn on_frame_sent(&mut self, _: &mut (), _: &ConnectionMeta, event: &events::FrameSent) {
        if let events::Frame::Stream { id, offset, len, .. } = event.frame {
            if let Some(sent) = self.get().sent.get_mut(&id) {
                *sent = (offset + u64::from(len)).max(*sent);
            }
        }
    }
}
