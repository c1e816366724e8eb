//! One QUIC connection for each handle, stepped by its owner: no thread, no runtime and no call into Java.
//! It carries streams of bytes. HTTP/3 itself, and the verdict on a certificate, are Java's.

mod facts;
mod guard;
mod jni;
mod memory;
mod session;
mod status;
mod streams;
mod tls;
mod udp;
