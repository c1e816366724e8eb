//! s2n-quic's TLS provider, wrapped to make two changes. The 1-RTT keys become `ForwardOnly`. And each call back into
//! s2n-quic, which s2n-tls makes from C, runs under `guard::in_callback`. All else is passed on as it is.

use crate::guard;
use crate::keys::ForwardOnly;
use bytes::Bytes;
use s2n_codec::EncoderValue;
use s2n_quic::provider::tls::{s2n_tls::Client, Provider};
use s2n_quic_core::application::ServerName;
use s2n_quic_core::crypto::tls::{self, ApplicationParameters, NamedGroup, TlsSession};
use s2n_quic_core::crypto::CryptoSuite;
use s2n_quic_core::transport::Error;
use std::any::Any;
use std::convert::Infallible;
use std::task::{Poll, Waker};

pub struct Endpoint(pub Client);

impl Provider for Endpoint {
    type Server = Self;
    type Client = Self;
    type Error = Infallible;

    fn start_server(self) -> Result<Self, Infallible> {
        unreachable!("this library has only clients")
    }

    fn start_client(self) -> Result<Self, Infallible> {
        Ok(self)
    }
}

impl tls::Endpoint for Endpoint {
    type Session = Session<<Client as tls::Endpoint>::Session>;

    fn new_server_session<P: EncoderValue>(&mut self, _: &P, _: tls::ConnectionInfo) -> Self::Session {
        unreachable!("this library has only clients")
    }

    fn new_client_session<P: EncoderValue>(&mut self, parameters: &P, name: ServerName) -> Self::Session {
        Session(self.0.new_client_session(parameters, name))
    }

    fn max_tag_length(&self) -> usize {
        self.0.max_tag_length()
    }
}

#[derive(Debug)]
pub struct Session<S>(S);

impl<S: CryptoSuite> CryptoSuite for Session<S> {
    type HandshakeKey = S::HandshakeKey;
    type HandshakeHeaderKey = S::HandshakeHeaderKey;
    type InitialKey = S::InitialKey;
    type InitialHeaderKey = S::InitialHeaderKey;
    type OneRttKey = ForwardOnly<S::OneRttKey>;
    type OneRttHeaderKey = S::OneRttHeaderKey;
    type ZeroRttKey = S::ZeroRttKey;
    type ZeroRttHeaderKey = S::ZeroRttHeaderKey;
    type RetryKey = S::RetryKey;
}

/// The trait's other methods are for session tickets, which are off.
impl<S: tls::Session> tls::Session for Session<S> {
    fn poll<C: tls::Context<Self>>(&mut self, context: &mut C) -> Poll<Result<(), Error>> {
        let result = self.0.poll(&mut Context(context));
        guard::resume();
        result
    }
}

struct Context<'a, C>(&'a mut C);

/// Defines methods that call the inner context's method of the same name, and return `$failed` if that panics.
macro_rules! guarded {
    ($failed:expr => $(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)+) => {$(
        fn $name(&mut self, $($argument: $kind),*) -> $result {
            guard::in_callback(|| self.0.$name($($argument),*)).unwrap_or($failed)
        }
    )+};
}

const PANICKED: Result<(), Error> = Err(Error::INTERNAL_ERROR);

impl<S: tls::Session, C: tls::Context<Session<S>>> tls::Context<S> for Context<'_, C> {
    fn on_one_rtt_keys(
        &mut self,
        key: S::OneRttKey,
        header_key: S::OneRttHeaderKey,
        parameters: ApplicationParameters,
    ) -> Result<(), Error> {
        guard::in_callback(|| self.0.on_one_rtt_keys(ForwardOnly::new(key), header_key, parameters)).unwrap_or(PANICKED)
    }

    guarded! { PANICKED =>
        fn on_client_application_params(client: ApplicationParameters, server: &mut Vec<u8>) -> Result<(), Error>;
        fn on_handshake_keys(key: S::HandshakeKey, header_key: S::HandshakeHeaderKey) -> Result<(), Error>;
        fn on_zero_rtt_keys(key: S::ZeroRttKey, header_key: S::ZeroRttHeaderKey, parameters: ApplicationParameters)
            -> Result<(), Error>;
        fn on_server_name(name: ServerName) -> Result<(), Error>;
        fn on_application_protocol(protocol: Bytes) -> Result<(), Error>;
        fn on_key_exchange_group(group: NamedGroup) -> Result<(), Error>;
        fn on_handshake_complete() -> Result<(), Error>;
        fn on_tls_exporter_ready(session: &impl TlsSession) -> Result<(), Error>;
        fn on_tls_handshake_failed(session: &impl TlsSession, error: Box<dyn std::error::Error + Send + Sync>)
            -> Result<(), Error>;
    }

    guarded! { None =>
        fn receive_initial(limit: Option<usize>) -> Option<Bytes>;
        fn receive_handshake(limit: Option<usize>) -> Option<Bytes>;
        fn receive_application(limit: Option<usize>) -> Option<Bytes>;
    }

    guarded! { () =>
        fn send_initial(data: Bytes) -> ();
        fn send_handshake(data: Bytes) -> ();
        fn send_application(data: Bytes) -> ();
        fn on_tls_context(context: Box<dyn Any + Send>) -> ();
    }

    fn can_send_initial(&self) -> bool {
        self.0.can_send_initial()
    }

    fn can_send_handshake(&self) -> bool {
        self.0.can_send_handshake()
    }

    fn can_send_application(&self) -> bool {
        self.0.can_send_application()
    }

    fn waker(&self) -> &Waker {
        self.0.waker()
    }
}
