//! The TLS configuration of one connection. As over TCP, s2n proves that the server holds its certificate's key, and
//! whether that certificate is trusted is decided outside, before any request byte.

use crate::facts::{Facts, Shared};
use crate::guard;
use crate::provider::Endpoint;
use crate::status::{Outcome, Stop};
use s2n_quic::provider::tls::s2n_tls::Client;
use s2n_tls::callbacks::{CertValidationCallbackSync, CertValidationInfo, ConnectionFuture};
use s2n_tls::{config, connection::Connection, enums::ClientAuthType, error::Error};
use s2n_tls_sys::{s2n_config, s2n_connection};
use std::ffi::{c_char, c_int, c_void, CStr};
use std::pin::Pin;
use std::sync::Mutex;

type Take = extern "C" fn(*mut c_void, *const u8, usize) -> bool;

#[allow(improper_ctypes)]
extern "C" {
    fn pq_quic_dispatch(portable: bool);
    fn pq_quic_offer(config: *mut s2n_config, offer: *const c_char) -> *mut c_void;
    fn pq_handshake_prepare(conn: *mut s2n_connection);
    fn pq_quic_describe(conn: *mut s2n_connection, take: Take, context: *mut c_void) -> bool;
}

/// A `Take` whose context is a `Vec<Vec<u8>>`.
extern "C" fn append(items: *mut c_void, data: *const u8, size: usize) -> bool {
    // SAFETY: glue.c passes on the caller's vector, and `size` readable bytes.
    unsafe { (*items.cast::<Vec<Vec<u8>>>()).push(std::slice::from_raw_parts(data, size).to_vec()) };
    true
}

pub fn init(portable: bool) {
    // SAFETY: it runs once, before any cryptography.
    unsafe { pq_quic_dispatch(portable) };
    s2n_tls::init::init();
}

struct Preparer;

impl config::ConnectionInitializer for Preparer {
    fn initialize_connection(
        &self,
        connection: &mut Connection,
    ) -> Result<Option<Pin<Box<dyn ConnectionFuture>>>, Error> {
        // SAFETY: the pointer is good for the call.
        unsafe { pq_handshake_prepare(connection.unstable_as_ptr()) };
        Ok(None)
    }
}

/// Records the server's chain for Java to judge. The config owns it, so it also owns the config's policy.
struct ChainRecorder {
    facts: Shared,
    policy: usize,
}

impl CertValidationCallbackSync for ChainRecorder {
    fn handle_validation(&self, connection: &mut Connection, _: &mut CertValidationInfo) -> bool {
        let record = || {
            let items = &mut self.facts.get().handshake;
            items.clear();
            // SAFETY: both pointers are good for the call.
            unsafe { pq_quic_describe(connection.unstable_as_ptr(), append, (&raw mut *items).cast()) }
        };
        guard::in_callback(record).unwrap_or(false)
    }
}

impl Drop for ChainRecorder {
    fn drop(&mut self) {
        // SAFETY: it came from malloc, and the config that used it is going.
        unsafe { libc::free(self.policy as *mut c_void) };
    }
}

unsafe extern "C" fn on_secret(facts: *mut c_void, _: *mut s2n_connection, line: *mut u8, size: usize) -> c_int {
    guard::in_callback(|| {
        if let Ok(mut facts) = (*facts.cast::<Mutex<Facts>>()).lock() {
            facts.secrets.extend(std::slice::from_raw_parts(line, size));
            facts.secrets.push(b'\n');
        }
    });
    0
}

pub fn client(offer: &CStr, key_log: bool, facts: Shared) -> Outcome<Endpoint> {
    let mut builder = config::Builder::new();
    if key_log {
        // SAFETY: the config's recorder keeps the facts alive.
        unsafe { builder.set_key_log_callback(Some(on_secret), facts.as_ptr().cast_mut().cast()) }
            .map_err(Stop::broken)?;
    }
    // SAFETY: the config is not in use yet, and the recorder frees the result.
    let policy = unsafe { pq_quic_offer(builder.unstable_as_ptr(), offer.as_ptr()) };
    if policy.is_null() {
        return Err(Stop::broken("the TLS policy cannot be used with QUIC"));
    }
    let policy = policy as usize;
    let config = configure(builder, ChainRecorder { facts, policy }).map_err(Stop::broken)?;
    Ok(Endpoint(Client::from_loader(config)))
}

fn configure(mut builder: config::Builder, recorder: ChainRecorder) -> Result<config::Config, Error> {
    builder
        .set_cert_validation_callback_sync(recorder)?
        .with_system_certs(false)?
        .set_connection_initializer(Preparer)?
        .set_client_auth_type(ClientAuthType::Optional)?
        .set_application_protocol_preference([b"h3"])?
        .enable_quic()?;
    // SAFETY: Java judges the chain that the recorder keeps.
    unsafe { builder.disable_x509_verification() }?;
    builder.build()
}
