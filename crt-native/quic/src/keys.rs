//! Keeps clear of a fault in s2n-quic 1.91 (aws/s2n-quic#3307). After a key update it takes a late packet under the old
//! key for another update, and goes back to that key, for which the server closes with KEY_UPDATE_ERROR. Here the old
//! key refuses such a packet. It then counts as lost, and the server sends its data again (RFC 9001 section 6.5).

use s2n_quic_core::crypto::{packet_protection::Error, scatter, tls::CipherSuite, Key, OneRttKey};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::Arc;

/// A 1-RTT key that stops decrypting once a later key of its connection has decrypted a packet.
pub struct ForwardOnly<K> {
    key: K,
    generation: u64,
    newest_in_use: Arc<AtomicU64>,
}

impl<K> ForwardOnly<K> {
    pub fn new(key: K) -> Self {
        ForwardOnly { key, generation: 0, newest_in_use: Arc::default() }
    }
}

impl<K: OneRttKey> OneRttKey for ForwardOnly<K> {
    fn derive_next_key(&self) -> Self {
        ForwardOnly {
            key: self.key.derive_next_key(),
            generation: self.generation + 1,
            newest_in_use: self.newest_in_use.clone(),
        }
    }
}

impl<K: Key> Key for ForwardOnly<K> {
    fn decrypt(&self, packet_number: u64, header: &[u8], payload: &mut [u8]) -> Result<(), Error> {
        // Decrypting first keeps the time independent of the key phase (RFC 9001 section 6.3).
        self.key.decrypt(packet_number, header, payload)?;
        if self.newest_in_use.fetch_max(self.generation, Relaxed) > self.generation {
            return Err(Error::DECRYPT_ERROR);
        }
        Ok(())
    }

    fn encrypt(&mut self, packet_number: u64, header: &[u8], payload: &mut scatter::Buffer) -> Result<(), Error> {
        self.key.encrypt(packet_number, header, payload)
    }

    fn tag_len(&self) -> usize {
        self.key.tag_len()
    }

    fn aead_confidentiality_limit(&self) -> u64 {
        self.key.aead_confidentiality_limit()
    }

    fn aead_integrity_limit(&self) -> u64 {
        self.key.aead_integrity_limit()
    }

    fn cipher_suite(&self) -> CipherSuite {
        self.key.cipher_suite()
    }
}
