//! A connection's open streams, by id.

use crate::facts::{Progress, Shared};
use crate::status::{Outcome, Stop};
use bytes::{Buf, Bytes};
use s2n_quic::application;
use s2n_quic::stream::{ReceiveStream, SendStream};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

/// Puts its stream on the list that Java reads with `nextWoken`.
struct StreamWaker {
    id: u64,
    facts: Shared,
}

impl Wake for StreamWaker {
    fn wake(self: Arc<Self>) {
        self.facts.get().woken.push(self.id);
    }
}

#[derive(PartialEq)]
enum Sending {
    Open,
    /// The last byte is written, and the server has yet to acknowledge everything.
    Ending,
    Acknowledged,
}

pub struct Stream {
    id: u64,
    facts: Shared,
    waker: Waker,
    receiver: Option<ReceiveStream>,
    unread: Bytes,
    sender: Option<SendStream>,
    /// What is past the server's limit, or what s2n-quic has had no room for yet.
    unsent: VecDeque<Bytes>,
    written: u64,
    /// How much of what was written s2n-quic has taken.
    taken: u64,
    sending: Sending,
}

impl Stream {
    /// What comes before an end or a failure is returned first.
    pub fn read(&mut self, space: &mut [u8]) -> Outcome {
        let mut size = 0;
        while size < space.len() {
            if self.unread.is_empty() {
                match self.next_chunk() {
                    Ok(chunk) => self.unread = chunk,
                    Err(stop) if size == 0 => return Err(stop),
                    Err(Stop::Blocked) => break,
                    Err(_) => {
                        self.waker.wake_by_ref();
                        break;
                    }
                }
            }
            let count = self.unread.len().min(space.len() - size);
            self.unread.copy_to_slice(&mut space[size..size + count]);
            size += count;
        }
        Ok(size as i64)
    }

    fn next_chunk(&mut self) -> Outcome<Bytes> {
        let receiver = self.receiver.as_mut().ok_or(Stop::End)?;
        match receiver.poll_receive(&mut Context::from_waker(&self.waker)) {
            Poll::Ready(chunk) => chunk?.ok_or(Stop::End),
            Poll::Pending => Err(Stop::Blocked),
        }
    }

    /// Takes all of `data`.
    pub fn write(&mut self, data: &[u8], last: bool) -> Outcome<()> {
        if !data.is_empty() {
            self.unsent.push_back(Bytes::copy_from_slice(data));
        }
        self.written += data.len() as u64;
        if last {
            self.sending = Sending::Ending;
        }
        self.flush()
    }

    /// Whether the server has acknowledged the whole stream.
    pub fn is_acknowledged(&mut self) -> Outcome<bool> {
        self.flush()?;
        Ok(self.sending == Sending::Acknowledged)
    }

    /// Gives s2n-quic no byte past the server's limit. It would count such bytes in a RESET_STREAM's final size, and
    /// the server would close the connection with FLOW_CONTROL_ERROR.
    fn flush(&mut self) -> Outcome<()> {
        let Some(sender) = self.sender.as_mut() else {
            return Ok(());
        };
        let context = &mut Context::from_waker(&self.waker);
        let limit = self.facts.get().progress[&self.id].limit;
        while let Some(chunk) = self.unsent.front_mut().filter(|_| self.taken < limit) {
            let size = (limit - self.taken).min(chunk.len() as u64);
            if sender.poll_send(&mut chunk.slice(..size as usize), context)?.is_pending() {
                return Ok(());
            }
            self.taken += size;
            chunk.advance(size as usize);
            if chunk.is_empty() {
                self.unsent.pop_front();
            }
        }
        if self.sending == Sending::Open || self.taken < self.written {
            // This reports a STOP_SENDING from the server.
            let _ = sender.poll_send_ready(context)?;
        } else if self.sending == Sending::Ending && sender.poll_close(context)?.is_ready() {
            self.sending = Sending::Acknowledged;
        }
        Ok(())
    }
}

pub struct Streams {
    open: BTreeMap<u64, Stream>,
    facts: Shared,
}

impl Streams {
    pub fn new(facts: Shared) -> Streams {
        Streams { open: BTreeMap::new(), facts }
    }

    pub fn add(&mut self, id: u64, receiver: Option<ReceiveStream>, sender: Option<SendStream>) -> i64 {
        let mut facts = self.facts.get();
        let limit = match (&receiver, &sender) {
            (Some(_), Some(_)) => facts.initial_bidirectional_limit,
            (None, Some(_)) => facts.initial_unidirectional_limit,
            (_, None) => 0,
        };
        facts.progress.insert(id, Progress { sent: 0, limit });
        drop(facts);
        let stream = Stream {
            id,
            facts: self.facts.clone(),
            waker: Arc::new(StreamWaker { id, facts: self.facts.clone() }).into(),
            receiver,
            unread: Bytes::new(),
            sender,
            unsent: VecDeque::new(),
            written: 0,
            taken: 0,
            sending: Sending::Open,
        };
        self.open.insert(id, stream);
        id as i64
    }

    pub fn get(&mut self, id: i64) -> Outcome<&mut Stream> {
        let found = self.open.get_mut(&(id as u64));
        found.ok_or_else(|| Stop::broken("no such stream"))
    }

    /// Passes on what waited for the limits that the server has just raised.
    pub fn flush_raised(&mut self) {
        let raised = std::mem::take(&mut self.facts.get().raised);
        for id in raised {
            // A failure comes again when Java next asks for the stream's backlog.
            let _ = self.open.get_mut(&id).map(Stream::flush);
        }
    }

    /// How many written bytes flow control or congestion control has not yet let out.
    pub fn backlog(&mut self, id: i64) -> Outcome {
        let stream = self.get(id)?;
        stream.flush()?;
        let written = stream.written;
        Ok((written - self.facts.get().progress[&(id as u64)].sent) as i64)
    }

    /// With a code, resets what is unfinished. Without one, the backlog has to be empty, and the stream ends as usual.
    pub fn remove(&mut self, id: i64, code: Option<application::Error>) {
        self.facts.get().progress.remove(&(id as u64));
        if let (Some(stream), Some(code)) = (self.open.remove(&(id as u64)), code) {
            // These fail only on a direction that has already ended.
            let _ = stream.sender.map(|mut half| half.reset(code));
            let _ = stream.receiver.map(|mut half| half.stop_sending(code));
        }
    }
}
