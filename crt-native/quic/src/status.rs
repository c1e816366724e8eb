//! How a call ends without a result. The codes are those of crt-native's status.h.

use s2n_quic::{connection, stream};
use s2n_quic_core::endpoint::Location;

pub enum Stop {
    Blocked,
    End,
    /// The peer reset the stream, or asked us to stop sending on it, with this code.
    Reset(u64),
    /// The connection went away.
    Lost(String),
    /// The connection went wrong.
    Broken(String),
}

pub type Outcome<T = i64> = Result<T, Stop>;

impl Stop {
    pub fn code(&self) -> i64 {
        match self {
            Stop::Blocked => -1,
            Stop::End => -2,
            Stop::Reset(_) => -3,
            Stop::Lost(_) => -10,
            Stop::Broken(_) => -13,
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
