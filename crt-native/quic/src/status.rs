//! How a call ends without a result. StatusTest holds the codes to those of crt-native's status.h.

use s2n_quic::{connection, stream};
use s2n_quic_core::endpoint::Location;

const PQ_BLOCKED: i64 = -1;
const PQ_END: i64 = -2;
const PQ_RESET: i64 = -6;
const PQ_E_SYSTEM: i64 = -10;
const PQ_E_PROTOCOL: i64 = -13;
const PQ_E_ALERT: i64 = -14;

/// The transport error codes that carry a TLS alert in their low byte (RFC 9001 section 4.8).
const TLS_ALERTS: std::ops::RangeInclusive<u64> = 0x100..=0x1ff;

pub enum Stop {
    Blocked,
    End,
    /// The peer reset the stream, or asked us to stop sending on it, with this code.
    Reset(u64),
    /// The socket failed, the server closed the connection, or it timed out.
    Lost(String),
    /// One side broke the protocol, or the handshake failed.
    Broken(String),
    /// The server sent this fatal TLS alert.
    Alert(u8),
}

pub type Outcome<T = i64> = Result<T, Stop>;

impl Stop {
    pub fn code(&self) -> i64 {
        match self {
            Stop::Blocked => PQ_BLOCKED,
            Stop::End => PQ_END,
            Stop::Reset(_) => PQ_RESET,
            Stop::Lost(_) => PQ_E_SYSTEM,
            Stop::Broken(_) => PQ_E_PROTOCOL,
            Stop::Alert(_) => PQ_E_ALERT,
        }
    }

    pub fn broken(cause: impl ToString) -> Stop {
        Stop::Broken(cause.to_string())
    }
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Stop {
        Stop::Lost(error.to_string())
    }
}

impl From<connection::Error> for Stop {
    fn from(error: connection::Error) -> Stop {
        match error {
            connection::Error::Application { error, .. } => {
                Stop::Lost(format!("the server closed it with code {:#x}", u64::from(error)))
            }
            connection::Error::Transport { code, initiator: Location::Remote, .. }
                if TLS_ALERTS.contains(&code.as_u64()) =>
            {
                Stop::Alert(code.as_u64() as u8)
            }
            connection::Error::Transport { code, initiator: Location::Remote, .. } => {
                Stop::Broken(format!("the server closed it with {code}"))
            }
            connection::Error::Transport { code, reason, .. } => Stop::Broken(format!("{reason} ({code})")),
            other => Stop::Lost(other.to_string()),
        }
    }
}

impl From<stream::Error> for Stop {
    fn from(error: stream::Error) -> Stop {
        match error {
            stream::Error::StreamReset { error, .. } => Stop::Reset(error.into()),
            stream::Error::ConnectionError { error, .. } => error.into(),
            other => Stop::broken(other),
        }
    }
}
