//! The natives of io.pqhttp.internal.engine.jni.QuicNative, which documents them. Only this file knows JNI.
//! All that crosses is numbers and direct buffers. A list is each item's length as a big-endian u32, then its bytes.

use crate::session::{Session, Settings};
use crate::status::{Outcome, Stop};
use crate::udp::{Options, BATCH};
use crate::{guard, memory, tls};
use jni_sys::{jint, jobject, JNIEnv, JNINativeMethod, JavaVM, JNI_ERR, JNI_OK, JNI_VERSION_1_8};
use s2n_quic::application;
use std::ffi::{c_void, CStr, CString};
use std::mem::ManuallyDrop;
use std::net::{IpAddr, SocketAddr, SocketAddrV6};

type Env = *mut JNIEnv;

/// What Java holds. After a panic the session is never used or dropped, and `free` closes only its descriptor.
#[derive(Default)]
struct Handle {
    session: ManuallyDrop<Option<Session>>,
    panicked: bool,
    fd: Option<i32>,
    error: String,
    reset_code: u64,
}

impl Handle {
    fn run(&mut self, task: impl FnOnce(&mut Option<Session>) -> Outcome) -> i64 {
        if self.panicked {
            return Stop::Broken(String::new()).code();
        }
        let outcome = guard::run(|| task(&mut self.session)).unwrap_or_else(|cause| {
            self.panicked = true;
            Err(Stop::Broken(cause))
        });
        outcome.unwrap_or_else(|stop| {
            let code = stop.code();
            match stop {
                Stop::Reset(reset) => self.reset_code = reset,
                Stop::Alert(alert) => self.error = alert.to_string(),
                Stop::Lost(cause) | Stop::Broken(cause) => self.error = cause,
                Stop::Blocked | Stop::End => {}
            }
            code
        })
    }
}

unsafe fn with(handle: *mut Handle, task: impl FnOnce(&mut Session) -> Outcome) -> i64 {
    (*handle).run(|session| task(session.as_mut().ok_or_else(|| Stop::broken("not connected"))?))
}

/// The first `size` bytes of a direct buffer.
unsafe fn direct<'a>(env: Env, buffer: jobject, size: jint) -> Outcome<&'a mut [u8]> {
    let functions = &(**env).v1_4;
    if size < 0 || i64::from(size) > (functions.GetDirectBufferCapacity)(env, buffer) {
        return Err(Stop::broken("not a direct buffer of that size"));
    }
    let data = (functions.GetDirectBufferAddress)(env, buffer);
    Ok(std::slice::from_raw_parts_mut(data.cast(), size as usize))
}

fn copy_out(bytes: &[u8], space: &mut [u8]) -> Outcome {
    let target = space.get_mut(..bytes.len());
    target.ok_or_else(|| Stop::broken("too much to report"))?.copy_from_slice(bytes);
    Ok(bytes.len() as i64)
}

fn error_code(code: i64) -> application::Error {
    application::Error::from(code as u32)
}

fn parse_settings(mut list: &[u8]) -> Option<Settings> {
    let mut next = || {
        let (size, rest) = list.split_first_chunk()?;
        let (item, rest) = rest.split_at_checked(u32::from_be_bytes(*size) as usize)?;
        list = rest;
        Some(item)
    };
    let numbers: Vec<i32> = next()?.as_chunks().0.iter().map(|n| i32::from_be_bytes(*n)).collect();
    let [port, scope, stream_window, key_log, send_buffer, receive_buffer, traffic_class] = numbers[..] else {
        return None;
    };
    let address = |ip: &[u8], port| match <[u8; 16]>::try_from(ip) {
        Ok(ip) => Some(SocketAddrV6::new(ip.into(), port, 0, scope as u32).into()),
        Err(_) => Some(SocketAddr::new(IpAddr::from(<[u8; 4]>::try_from(ip).ok()?), port)),
    };
    Some(Settings {
        peer: address(next()?, port as u16)?,
        local: address(next()?, 0),
        server_name: String::from_utf8(next()?.to_vec()).ok()?,
        offer: CString::new(next()?).ok()?,
        stream_window: stream_window as u64,
        key_log: key_log != 0,
        options: Options { send_buffer, receive_buffer, traffic_class },
    })
}

extern "C" fn start(_: Env, _: jobject, portable: bool) -> bool {
    guard::run(guard::install).is_ok() && guard::run(|| tls::init(portable)).is_ok()
}

extern "C" fn live_bytes(_: Env, _: jobject) -> i64 {
    memory::live_bytes() as i64
}

extern "C" fn create(_: Env, _: jobject) -> *mut Handle {
    Box::into_raw(Box::default())
}

unsafe extern "C" fn connect(env: Env, _: jobject, handle: *mut Handle, list: jobject, size: jint) -> i64 {
    let fd = (*handle).run(|session| {
        let settings = parse_settings(direct(env, list, size)?).ok_or_else(|| Stop::broken("bad settings"))?;
        Ok(session.insert(Session::connect(&settings)?).udp.fd().into())
    });
    (*handle).fd = (fd >= 0).then_some(fd as i32);
    fd
}

unsafe extern "C" fn free(_: Env, _: jobject, handle: *mut Handle, code: i64) {
    with(handle, |session| session.close(error_code(code)).map(|()| 0));
    let mut handle = Box::from_raw(handle);
    if !handle.panicked {
        let _ = guard::run(|| drop(handle.session.take()));
    } else if let Some(fd) = handle.fd {
        libc::close(fd);
    }
}

unsafe extern "C" fn error(env: Env, _: jobject, handle: *mut Handle, space: jobject, size: jint) -> i64 {
    let text = (*handle).error.as_bytes();
    let text = &text[..text.len().min(size as usize)];
    direct(env, space, size).and_then(|space| copy_out(text, space)).unwrap_or(0)
}

unsafe extern "C" fn reset_code(_: Env, _: jobject, handle: *mut Handle) -> i64 {
    (*handle).reset_code as i64
}

unsafe extern "C" fn receive(env: Env, _: jobject, handle: *mut Handle, space: jobject) -> i64 {
    with(handle, |session| session.receive(direct(env, space, BATCH as jint)?).map(i64::from))
}

unsafe extern "C" fn transmit(env: Env, _: jobject, handle: *mut Handle, space: jobject) -> i64 {
    with(handle, |session| {
        let wait = session.transmit(direct(env, space, BATCH as jint)?)?;
        Ok(wait.map_or(i64::MAX, |wait| wait.as_nanos() as i64))
    })
}

unsafe extern "C" fn handshake(env: Env, _: jobject, handle: *mut Handle, space: jobject, size: jint) -> i64 {
    with(handle, |session| {
        session.connection()?;
        let mut facts = session.facts.get();
        let numbers = [facts.max_streams, session.udp.bytes_sent, session.udp.bytes_received];
        let first = [numbers.map(u64::to_be_bytes).concat(), facts.signature.into()];
        let mut list = Vec::new();
        for item in first.into_iter().chain(std::mem::take(&mut facts.handshake)) {
            list.extend((item.len() as u32).to_be_bytes());
            list.extend(item);
        }
        copy_out(&list, direct(env, space, size)?)
    })
}

unsafe extern "C" fn take_secrets(env: Env, _: jobject, handle: *mut Handle, space: jobject, size: jint) -> i64 {
    with(handle, |session| copy_out(&std::mem::take(&mut session.facts.get().secrets), direct(env, space, size)?))
}

unsafe extern "C" fn packets_received(_: Env, _: jobject, handle: *mut Handle) -> i64 {
    with(handle, |session| Ok(session.facts.get().packets_received as i64))
}

unsafe extern "C" fn ping(_: Env, _: jobject, handle: *mut Handle) -> i64 {
    with(handle, |session| Ok(session.connection()?.ping().map(|()| 0)?))
}

unsafe extern "C" fn open(_: Env, _: jobject, handle: *mut Handle, both_ways: bool) -> i64 {
    with(handle, |session| session.open(both_ways))
}

unsafe extern "C" fn accept(_: Env, _: jobject, handle: *mut Handle) -> i64 {
    with(handle, Session::accept)
}

unsafe extern "C" fn next_woken(_: Env, _: jobject, handle: *mut Handle) -> i64 {
    with(handle, |session| session.facts.get().woken.pop().map(|id| id as i64).ok_or(Stop::Blocked))
}

unsafe extern "C" fn read(env: Env, _: jobject, handle: *mut Handle, id: i64, space: jobject, size: jint) -> i64 {
    with(handle, |session| session.streams.get(id)?.read(direct(env, space, size)?))
}

unsafe extern "C" fn write(
    env: Env,
    _: jobject,
    handle: *mut Handle,
    id: i64,
    data: jobject,
    size: jint,
    last: bool,
) -> i64 {
    with(handle, |session| session.streams.get(id)?.write(direct(env, data, size)?, last).map(|()| 0))
}

unsafe extern "C" fn backlog(_: Env, _: jobject, handle: *mut Handle, id: i64) -> i64 {
    with(handle, |session| session.streams.backlog(id))
}

unsafe extern "C" fn is_acknowledged(_: Env, _: jobject, handle: *mut Handle, id: i64) -> i64 {
    with(handle, |session| session.streams.get(id)?.is_acknowledged().map(i64::from))
}

unsafe extern "C" fn remove(_: Env, _: jobject, handle: *mut Handle, id: i64, code: i64) -> i64 {
    with(handle, |session| {
        session.streams.remove(id, (code >= 0).then(|| error_code(code)));
        Ok(0)
    })
}

fn method(name: &'static CStr, signature: &'static CStr, function: *const ()) -> JNINativeMethod {
    JNINativeMethod {
        name: name.as_ptr().cast_mut(),
        signature: signature.as_ptr().cast_mut(),
        fnPtr: function.cast_mut().cast(),
    }
}

/// The loader names this library "<class>.so" after the class with the natives, which shading may have moved.
unsafe fn class_name() -> Option<CString> {
    let mut library: libc::Dl_info = std::mem::zeroed();
    if libc::dladdr(start as *const c_void, &mut library) == 0 {
        return None;
    }
    let path = CStr::from_ptr(library.dli_fname).to_string_lossy();
    let name = path.rsplit('/').next()?.strip_suffix(".so")?;
    CString::new(name.replace('.', "/")).ok()
}

#[no_mangle]
unsafe extern "C" fn JNI_OnLoad(vm: *mut JavaVM, _: *mut c_void) -> jint {
    const WITH_BUFFER: &CStr = c"(JLjava/nio/ByteBuffer;)J";
    const WITH_BYTES: &CStr = c"(JLjava/nio/ByteBuffer;I)J";
    let methods = [
        method(c"start", c"(Z)Z", start as _),
        method(c"liveBytes", c"()J", live_bytes as _),
        method(c"create", c"()J", create as _),
        method(c"connect", WITH_BYTES, connect as _),
        method(c"free", c"(JJ)V", free as _),
        method(c"error", WITH_BYTES, error as _),
        method(c"resetCode", c"(J)J", reset_code as _),
        method(c"receive", WITH_BUFFER, receive as _),
        method(c"transmit", WITH_BUFFER, transmit as _),
        method(c"handshake", WITH_BYTES, handshake as _),
        method(c"takeSecrets", WITH_BYTES, take_secrets as _),
        method(c"packetsReceived", c"(J)J", packets_received as _),
        method(c"ping", c"(J)J", ping as _),
        method(c"open", c"(JZ)J", open as _),
        method(c"accept", c"(J)J", accept as _),
        method(c"nextWoken", c"(J)J", next_woken as _),
        method(c"read", c"(JJLjava/nio/ByteBuffer;I)J", read as _),
        method(c"write", c"(JJLjava/nio/ByteBuffer;IZ)J", write as _),
        method(c"backlog", c"(JJ)J", backlog as _),
        method(c"isAcknowledged", c"(JJ)J", is_acknowledged as _),
        method(c"remove", c"(JJJ)J", remove as _),
    ];
    let mut env: Env = std::ptr::null_mut();
    let has_env = ((**vm).v1_2.GetEnv)(vm, (&raw mut env).cast(), JNI_VERSION_1_8) == JNI_OK;
    let (true, Ok(Some(name))) = (has_env, guard::run(|| class_name())) else {
        return JNI_ERR;
    };
    let functions = &(**env).v1_4;
    let class = (functions.FindClass)(env, name.as_ptr());
    if class.is_null() || (functions.RegisterNatives)(env, class, methods.as_ptr(), methods.len() as jint) != JNI_OK {
        return JNI_ERR;
    }
    JNI_VERSION_1_8
}
