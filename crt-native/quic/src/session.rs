//! An s2n-quic endpoint with one connection, and its socket.

use crate::facts::Shared;
use crate::status::{Outcome, Stop};
use crate::streams::Streams;
use crate::tls;
use crate::udp::{Incoming, Options, Outgoing, Udp, BATCH};
use s2n_quic::client::{Client, Connect, ConnectionAttempt};
use s2n_quic::provider::{io, limits::Limits};
use s2n_quic::{application, Connection};
use s2n_quic_core::endpoint::Endpoint;
use s2n_quic_core::inet::SocketAddress;
use s2n_quic_core::io::{rx::Queue as _, tx::Queue as _};
use s2n_quic_core::path::RemoteAddress;
use s2n_quic_core::time::{Clock, StdClock, Timestamp};
use std::cell::Cell;
use std::convert::Infallible;
use std::ffi::CString;
use std::future::Future;
use std::net::SocketAddr;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

/// These two are so large as never to apply: Java's timeout ends a handshake, and its pool limits the streams.
const LONG_HANDSHAKE: Duration = Duration::from_secs(3600);
const MANY_STREAMS: u64 = 1 << 20;
/// So large that only the streams' own windows apply, and a stream whose reader pauses blocks no other.
const CONNECTION_WINDOW: u64 = u32::MAX as u64;
/// For each stream. It includes bytes that are sent and not yet acknowledged.
const SEND_BUFFER: u32 = 16 << 20;
/// HTTP/3 needs three (RFC 9114 section 6.2), and may add some of reserved types.
const SERVER_STREAMS: u64 = 16;
const SERVER_STREAM_WINDOW: u64 = 64 << 10;
/// With this, a lost first flight is sent again after 300 ms. RFC 9002's default takes a second.
const ASSUMED_ROUND_TRIP: Duration = Duration::from_millis(100);
/// s2n-quic acknowledges only every tenth packet at once, so a server with a smaller window stalls for this long.
const ACK_DELAY: Duration = Duration::from_millis(1);
const RETRY_FULL_SOCKET: Duration = Duration::from_millis(1);

pub struct Settings {
    pub peer: SocketAddr,
    pub local: Option<SocketAddr>,
    pub options: Options,
    /// Empty for an IP address.
    pub server_name: String,
    pub offer: CString,
    pub stream_window: u64,
    pub key_log: bool,
}

/// s2n-quic's endpoint, whose own type cannot be named.
trait DrivenEndpoint {
    fn receive_from(&mut self, queue: &mut Incoming, clock: &StdClock);
    fn transmit_to(&mut self, queue: &mut Outgoing, clock: &StdClock) -> Option<Timestamp>;
}

impl<E: Endpoint<PathHandle = RemoteAddress>> DrivenEndpoint for E {
    fn receive_from(&mut self, queue: &mut Incoming, clock: &StdClock) {
        self.receive(queue, clock);
    }

    fn transmit_to(&mut self, queue: &mut Outgoing, clock: &StdClock) -> Option<Timestamp> {
        let _ = self.poll_wakeups(&mut no_waker(), clock);
        self.transmit(queue, clock);
        self.timeout()
    }
}

/// An I/O provider that hands the endpoint back, where the usual one would spawn a task for it.
struct ManualIo(Rc<Cell<Option<Box<dyn DrivenEndpoint>>>>);

impl io::Provider for ManualIo {
    type PathHandle = RemoteAddress;
    type Error = Infallible;

    fn start<E: Endpoint<PathHandle = RemoteAddress>>(self, endpoint: E) -> Result<SocketAddress, Infallible> {
        self.0.set(Some(Box::new(endpoint)));
        Ok(SocketAddress::default())
    }
}

/// A context that wakes nobody, for things that Java polls after every receive anyway.
fn no_waker() -> Context<'static> {
    Context::from_waker(Waker::noop())
}

fn ready<T>(poll: Poll<Result<T, impl Into<Stop>>>) -> Outcome<T> {
    match poll {
        Poll::Ready(result) => result.map_err(Into::into),
        Poll::Pending => Err(Stop::Blocked),
    }
}

fn limits(stream_window: u64) -> Result<Limits, impl ToString> {
    Limits::new()
        .with_data_window(CONNECTION_WINDOW)?
        .with_bidirectional_local_data_window(stream_window)?
        .with_unidirectional_data_window(SERVER_STREAM_WINDOW)?
        .with_max_open_local_bidirectional_streams(MANY_STREAMS)?
        .with_max_open_remote_bidirectional_streams(0)?
        .with_max_open_remote_unidirectional_streams(SERVER_STREAMS)?
        .with_max_send_buffer_size(SEND_BUFFER)?
        .with_max_handshake_duration(LONG_HANDSHAKE)?
        .with_max_ack_delay(ACK_DELAY)?
        .with_initial_round_trip_time(ASSUMED_ROUND_TRIP)
}

pub struct Session {
    pub streams: Streams,
    pub facts: Shared,
    pub udp: Udp,
    attempt: Option<ConnectionAttempt>,
    connection: Option<Connection>,
    /// The endpoint shuts down without it.
    _client: Client,
    endpoint: Box<dyn DrivenEndpoint>,
    clock: StdClock,
}

impl Session {
    pub fn connect(settings: &Settings) -> Outcome<Session> {
        let udp = Udp::connect(settings.peer, settings.local, &settings.options)?;
        let facts = Shared::default();
        let tls = tls::client(&settings.offer, settings.key_log, facts.clone())?;
        let endpoint = Rc::new(Cell::new(None));
        let Ok(builder) = Client::builder().with_io(ManualIo(endpoint.clone()));
        let Ok(builder) = builder.with_tls(tls);
        let Ok(builder) = builder.with_event(facts.clone());
        let Ok(builder) = builder.with_limits(limits(settings.stream_window).map_err(Stop::broken)?);
        let client = builder.start().map_err(Stop::broken)?;
        let target = Connect::new(settings.peer).with_server_name(settings.server_name.as_str());
        Ok(Session {
            streams: Streams::new(facts.clone()),
            facts,
            udp,
            attempt: Some(client.connect(target)),
            connection: None,
            _client: client,
            endpoint: endpoint.take().expect("a client starts its I/O provider"),
            clock: StdClock::default(),
        })
    }

    /// Returns whether the socket may have more.
    pub fn receive(&mut self, space: &mut [u8]) -> Outcome<bool> {
        let mut queue = self.udp.incoming(space);
        self.endpoint.receive_from(&mut queue, &self.clock);
        self.streams.flush_raised();
        let more = !queue.is_empty();
        self.udp.take_failure()?;
        Ok(more)
    }

    /// Also runs the timers. Returns how long until it is due again, if nothing else happens.
    pub fn transmit(&mut self, space: &mut [u8]) -> Outcome<Option<Duration>> {
        let mut queue = self.udp.outgoing(space);
        let timeout = self.endpoint.transmit_to(&mut queue, &self.clock);
        queue.flush();
        let unfinished = !queue.has_capacity();
        self.udp.take_failure()?;
        Ok(if self.udp.is_blocked() {
            Some(RETRY_FULL_SOCKET)
        } else if unfinished {
            Some(Duration::ZERO)
        } else {
            timeout.map(|due| due.saturating_duration_since(self.clock.get_time()))
        })
    }

    /// Blocked until the handshake is over.
    pub fn connection(&mut self) -> Outcome<&mut Connection> {
        if let Some(attempt) = self.attempt.as_mut() {
            let result = ready(Pin::new(attempt).poll(&mut no_waker()));
            if !matches!(result, Err(Stop::Blocked)) {
                self.attempt = None;
            }
            // The pool decides when a connection has been idle for too long.
            self.connection.insert(result?).keep_alive(true)?;
        }
        let connection = self.connection.as_mut();
        connection.ok_or_else(|| Stop::broken("the handshake has failed"))
    }

    /// Blocked while the server allows no more.
    pub fn open(&mut self, both_ways: bool) -> Outcome {
        let connection = self.connection()?;
        let (receiver, sender) = if both_ways {
            let (receiver, sender) = ready(connection.poll_open_bidirectional_stream(&mut no_waker()))?.split();
            (Some(receiver), sender)
        } else {
            (None, ready(connection.poll_open_send_stream(&mut no_waker()))?)
        };
        Ok(self.streams.add(sender.id(), receiver, Some(sender)))
    }

    /// Takes a stream that the server has opened. It fails once the connection has ended, which is how Java learns that.
    pub fn accept(&mut self) -> Outcome {
        let accepted = ready(self.connection()?.poll_accept_receive_stream(&mut no_waker()))?;
        let stream = accepted.ok_or_else(|| Stop::Lost("the server closed it".into()))?;
        Ok(self.streams.add(stream.id(), Some(stream), None))
    }

    /// Sends CONNECTION_CLOSE once, and waits for no reply.
    pub fn close(&mut self, code: application::Error) -> Outcome<()> {
        self.connection()?.close(code);
        self.transmit(&mut vec![0; BATCH]).map(drop)
    }
}
