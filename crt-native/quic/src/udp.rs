//! A connected UDP socket as s2n-quic's two queues, with segmentation offload where the kernel has it.

use s2n_quic_core::inet::{datagram, SocketAddress};
use s2n_quic_core::io::{rx, tx};
use s2n_quic_core::path::RemoteAddress;
use socket2::{Domain, Socket, Type};
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::os::fd::AsRawFd;

/// The most that one system call moves.
pub const BATCH: usize = 65_536;
/// s2n-quic probes for no larger MTU.
const MAX_DATAGRAM: usize = 1500;
const MAX_SEGMENTS: usize = 42;
/// What one step moves each way, before other connections have a turn.
const DATAGRAMS_PER_STEP: usize = 256;
/// Asked for. The kernel caps it at net.core.rmem_max.
const RECEIVE_BUFFER: usize = 4 << 20;

/// Negative for the system's choice.
pub struct Options {
    pub send_buffer: i32,
    pub receive_buffer: i32,
    pub traffic_class: i32,
}

pub struct Udp {
    socket: Socket,
    peer: RemoteAddress,
    max_segments: usize,
    /// A batch that the kernel had no room for, and the size of its segments.
    held: Option<(Vec<u8>, usize)>,
    failure: Option<io::Error>,
    pub bytes_sent: u64,
    pub bytes_received: u64,
}

/// A message header with room for one control message.
#[repr(C)]
struct Control {
    header: libc::cmsghdr,
    value: [u8; 8],
}

impl Udp {
    pub fn connect(peer: SocketAddr, local: Option<SocketAddr>, options: &Options) -> io::Result<Udp> {
        let socket = Socket::new(Domain::for_address(peer), Type::DGRAM.nonblocking(), None)?;
        socket.set_recv_buffer_size(options.receive_buffer.try_into().unwrap_or(RECEIVE_BUFFER))?;
        if let Ok(size) = options.send_buffer.try_into() {
            socket.set_send_buffer_size(size)?;
        }
        let (level, discover, class) = if peer.is_ipv4() {
            (libc::IPPROTO_IP, libc::IP_MTU_DISCOVER, libc::IP_TOS)
        } else {
            (libc::IPPROTO_IPV6, libc::IPV6_MTU_DISCOVER, libc::IPV6_TCLASS)
        };
        // RFC 9000 section 14: a datagram is never fragmented.
        set_option(&socket, level, discover, libc::IP_PMTUDISC_PROBE);
        if options.traffic_class >= 0 {
            set_option(&socket, level, class, options.traffic_class);
        }
        set_option(&socket, libc::SOL_UDP, libc::UDP_GRO, 1);
        let offload = set_option(&socket, libc::SOL_UDP, libc::UDP_SEGMENT, 0);
        if let Some(local) = local {
            socket.bind(&local.into())?;
        }
        socket.connect(&peer.into())?;
        Ok(Udp {
            socket,
            peer: SocketAddress::from(peer).into(),
            max_segments: if offload { MAX_SEGMENTS } else { 1 },
            held: None,
            failure: None,
            bytes_sent: 0,
            bytes_received: 0,
        })
    }

    pub fn fd(&self) -> i32 {
        self.socket.as_raw_fd()
    }

    pub fn is_blocked(&self) -> bool {
        self.held.is_some()
    }

    pub fn take_failure(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    pub fn incoming<'a>(&'a mut self, space: &'a mut [u8]) -> Incoming<'a> {
        Incoming { udp: self, space, drained: false }
    }

    pub fn outgoing<'a>(&'a mut self, space: &'a mut [u8]) -> Outgoing<'a> {
        if let Some((batch, segment)) = self.held.take() {
            self.send(&batch, segment);
        }
        Outgoing { udp: self, space, size: 0, segment: 0, count: 0, budget: DATAGRAMS_PER_STEP }
    }

    /// Returns the size of a batch and of its segments.
    fn receive(&mut self, space: &mut [u8]) -> io::Result<(usize, usize)> {
        // SAFETY: the message points to locals and to `space`, with their true sizes.
        let (size, control) = unsafe {
            let mut control: Control = std::mem::zeroed();
            let mut data = libc::iovec { iov_base: space.as_mut_ptr().cast(), iov_len: space.len() };
            let mut message = message(&mut data, Some(&mut control));
            (libc::recvmsg(self.fd(), &mut message, 0), control)
        };
        let size = usize::try_from(size).map_err(|_| io::Error::last_os_error())?;
        self.bytes_received += size as u64;
        let [a, b, c, d, ..] = control.value;
        let joined = control.header.cmsg_type == libc::UDP_GRO;
        let segment = if joined { u32::from_ne_bytes([a, b, c, d]) as usize } else { size };
        Ok((size, segment.max(1)))
    }

    fn send(&mut self, batch: &[u8], segment: usize) {
        let several = batch.len() > segment;
        // SAFETY: the message points to locals and to `batch`, with their true sizes.
        let result = unsafe {
            let mut control: Control = std::mem::zeroed();
            control.header.cmsg_len = libc::CMSG_LEN(2) as _;
            control.header.cmsg_level = libc::SOL_UDP;
            control.header.cmsg_type = libc::UDP_SEGMENT;
            control.value[..2].copy_from_slice(&(segment as u16).to_ne_bytes());
            let mut data = libc::iovec { iov_base: batch.as_ptr().cast_mut().cast(), iov_len: batch.len() };
            libc::sendmsg(self.fd(), &message(&mut data, several.then_some(&mut control)), 0)
        };
        if result >= 0 {
            self.bytes_sent += batch.len() as u64;
            return;
        }
        // QUIC sends again what is dropped here.
        let error = io::Error::last_os_error();
        match error.raw_os_error() {
            Some(libc::EAGAIN) => self.held = Some((batch.to_vec(), segment)),
            Some(libc::EIO | libc::EINVAL) if several => self.max_segments = 1,
            Some(libc::EMSGSIZE | libc::ENOBUFS | libc::EINTR) => {}
            _ => self.failure = Some(error),
        }
    }
}

fn message(data: &mut libc::iovec, control: Option<&mut Control>) -> libc::msghdr {
    // SAFETY: all zeroes is an empty message.
    let mut message: libc::msghdr = unsafe { std::mem::zeroed() };
    message.msg_iov = data;
    message.msg_iovlen = 1;
    if let Some(control) = control {
        message.msg_control = (&raw mut *control).cast();
        message.msg_controllen = size_of::<Control>() as _;
    }
    message
}

fn set_option(socket: &Socket, level: i32, name: i32, value: i32) -> bool {
    let size = size_of::<i32>() as libc::socklen_t;
    // SAFETY: the value is an int, as each of these options takes.
    unsafe { libc::setsockopt(socket.as_raw_fd(), level, name, (&raw const value).cast(), size) == 0 }
}

pub struct Incoming<'a> {
    udp: &'a mut Udp,
    space: &'a mut [u8],
    drained: bool,
}

impl rx::Queue for Incoming<'_> {
    type Handle = RemoteAddress;

    fn for_each<F: FnMut(datagram::Header<RemoteAddress>, &mut [u8])>(&mut self, mut on_packet: F) {
        let header = datagram::Header { path: self.udp.peer, ecn: Default::default() };
        let mut count = 0;
        while count < DATAGRAMS_PER_STEP && !self.drained {
            match self.udp.receive(self.space) {
                Ok((size, segment)) => {
                    count += size.div_ceil(segment).max(1);
                    for datagram in self.space[..size].chunks_mut(segment) {
                        on_packet(header, datagram);
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.drained = true,
                // An ICMP message said that an MTU probe was too large.
                Err(error) if error.raw_os_error() == Some(libc::EMSGSIZE) => count += 1,
                // The kernel reports an error before datagrams that arrived earlier. Those may finish a response,
                // so reading goes on.
                Err(error) => {
                    count += 1;
                    self.udp.failure = Some(error);
                }
            }
        }
    }

    fn is_empty(&self) -> bool {
        self.drained
    }
}

/// Gathers datagrams of one size, and at most one shorter, into a batch. It must be flushed.
pub struct Outgoing<'a> {
    udp: &'a mut Udp,
    space: &'a mut [u8],
    size: usize,
    segment: usize,
    count: usize,
    budget: usize,
}

impl tx::Queue for Outgoing<'_> {
    type Handle = RemoteAddress;

    fn push<M: tx::Message<Handle = RemoteAddress>>(&mut self, mut message: M) -> Result<tx::Outcome, tx::Error> {
        if self.count > 0 && !message.can_gso(self.segment, self.count) {
            self.flush();
        }
        if self.capacity() == 0 {
            return Err(tx::Error::AtCapacity);
        }
        let room = if self.count == 0 { MAX_DATAGRAM } else { self.segment };
        let payload = tx::PayloadBuffer::new(&mut self.space[self.size..self.size + room]);
        let len = message.write_payload(payload, self.count)?;
        if self.count == 0 {
            self.segment = len;
        }
        self.size += len;
        self.count += 1;
        self.budget -= 1;
        if len != self.segment || self.count >= self.udp.max_segments {
            self.flush();
        }
        Ok(tx::Outcome { len, index: 0 })
    }

    fn flush(&mut self) {
        if self.size > 0 {
            self.udp.send(&self.space[..self.size], self.segment);
        }
        self.size = 0;
        self.count = 0;
    }

    fn capacity(&self) -> usize {
        if self.udp.is_blocked() {
            0
        } else {
            self.budget
        }
    }
}
