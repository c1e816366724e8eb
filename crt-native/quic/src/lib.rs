//! One QUIC connection for each handle. It moves only when Java calls it: it has no thread, and never calls Java.
//! It carries streams of bytes. HTTP/3 itself, and the verdict on a certificate, are Java's.

mod facts;
mod guard;
mod jni;
mod keys;
mod memory;
mod provider;
mod session;
mod status;
mod streams;
mod tls;
mod udp;
