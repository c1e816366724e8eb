//! What s2n-quic and s2n-tls tell only through events and callbacks.

use s2n_quic::provider::event::{events, ConnectionInfo, ConnectionMeta, Subscriber};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Offsets in what a stream sends.
pub struct Progress {
    pub sent: u64,
    /// The server's flow control allows no byte from here on.
    pub limit: u64,
}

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
    /// The limits with which a request stream and the control stream start.
    pub initial_bidirectional_limit: u64,
    pub initial_unidirectional_limit: u64,
    /// For each open stream.
    pub progress: BTreeMap<u64, Progress>,
    /// Streams whose limit the server has raised.
    pub raised: Vec<u64>,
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
        let parameters = &event.transport_parameters;
        let mut facts = self.get();
        facts.max_streams = parameters.initial_max_streams_bidi;
        facts.initial_bidirectional_limit = parameters.initial_max_stream_data_bidi_remote;
        facts.initial_unidirectional_limit = parameters.initial_max_stream_data_uni;
    }

    fn on_packet_received(&mut self, _: &mut (), _: &ConnectionMeta, _: &events::PacketReceived) {
        self.get().packets_received += 1;
    }

    fn on_frame_sent(&mut self, _: &mut (), _: &ConnectionMeta, event: &events::FrameSent) {
        if let events::Frame::Stream { id, offset, len, .. } = event.frame {
            if let Some(progress) = self.get().progress.get_mut(&id) {
                progress.sent = (offset + u64::from(len)).max(progress.sent);
            }
        }
    }

    fn on_frame_received(&mut self, _: &mut (), _: &ConnectionMeta, event: &events::FrameReceived) {
        if let events::Frame::MaxStreamData { id, value, .. } = event.frame {
            let mut facts = self.get();
            if let Some(progress) = facts.progress.get_mut(&id).filter(|progress| value > progress.limit) {
                progress.limit = value;
                facts.raised.push(id);
            }
        }
    }
}
