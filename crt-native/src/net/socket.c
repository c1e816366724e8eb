#include "net/socket.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/time.h>
#include <unistd.h>

#include "net/poller.h"

static const struct {
    int level, name;
    const char *label;
} OPTIONS[PQ_SOCKET_OPTIONS] = {
    [PQ_NO_DELAY] = {IPPROTO_TCP, TCP_NODELAY, "TCP_NODELAY"},
    [PQ_KEEP_ALIVE] = {SOL_SOCKET, SO_KEEPALIVE, "SO_KEEPALIVE"},
    [PQ_KEEP_IDLE_SECONDS] = {IPPROTO_TCP, TCP_KEEPIDLE, "TCP_KEEPIDLE"},
    [PQ_KEEP_INTERVAL_SECONDS] = {IPPROTO_TCP, TCP_KEEPINTVL, "TCP_KEEPINTERVAL"},
    [PQ_KEEP_PROBES] = {IPPROTO_TCP, TCP_KEEPCNT, "TCP_KEEPCOUNT"},
    [PQ_SEND_BUFFER] = {SOL_SOCKET, SO_SNDBUF, "SO_SNDBUF"},
    [PQ_RECEIVE_BUFFER] = {SOL_SOCKET, SO_RCVBUF, "SO_RCVBUF"},
    [PQ_REUSE_ADDRESS] = {SOL_SOCKET, SO_REUSEADDR, "SO_REUSEADDR"},
    [PQ_TRAFFIC_CLASS] = {IPPROTO_IP, IP_TOS, "IP_TOS"},
};

const char *pq_socket_option_name(int index) {
    return index >= 0 && index < PQ_SOCKET_OPTIONS ? OPTIONS[index].label : NULL;
}

pq_status pq_address_set(pq_address *address, pq_bytes ip, uint16_t port, uint32_t scope, pq_error *error) {
    memset(address, 0, sizeof(*address));
    if (ip.size == sizeof(address->v4.sin_addr)) {
        address->v4.sin_family = AF_INET;
        address->v4.sin_port = htons(port);
        memcpy(&address->v4.sin_addr, ip.data, ip.size);
        address->size = sizeof(address->v4);
    } else if (ip.size == sizeof(address->v6.sin6_addr)) {
        address->v6.sin6_family = AF_INET6;
        address->v6.sin6_port = htons(port);
        address->v6.sin6_scope_id = scope;
        memcpy(&address->v6.sin6_addr, ip.data, ip.size);
        address->size = sizeof(address->v6);
    } else {
        return pq_fail(error, PQ_E_USAGE, "an IP address of %u bytes", ip.size);
    }
    return PQ_OK;
}

static pq_status configure(int fd, int family, const pq_address *local, const int32_t *options, pq_error *error) {
    for (int i = 0; i < PQ_SOCKET_OPTIONS; i++) {
        bool v6_class = i == PQ_TRAFFIC_CLASS && family == AF_INET6;
        int level = v6_class ? IPPROTO_IPV6 : OPTIONS[i].level;
        int name = v6_class ? IPV6_TCLASS : OPTIONS[i].name;
        if (options[i] >= 0 && setsockopt(fd, level, name, &options[i], sizeof(options[i])) < 0) {
            return pq_fail_errno(error, OPTIONS[i].label);
        }
    }
    if (local && bind(fd, &local->any, local->size) < 0) {
        return pq_fail_errno(error, "bind");
    }
    return PQ_OK;
}

pq_status pq_socket_open(const pq_address *remote, const pq_address *local, const int32_t *options, pq_error *error) {
    int fd = socket(remote->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        return pq_fail_errno(error, "socket");
    }
    pq_status status = configure(fd, remote->any.sa_family, local, options, error);
    if (status < 0) {
        close(fd);
        return status;
    }
    return fd;
}

pq_status pq_socket_connect(int fd, const pq_address *remote, pq_error *error) {
    if (connect(fd, &remote->any, remote->size) == 0 || errno == EISCONN) {
        return PQ_OK;
    }
    if (errno == EINPROGRESS || errno == EALREADY || errno == EINTR) {
        return PQ_BLOCKED;
    }
    return pq_fail_errno(error, "connect");
}

int pq_socket_await(int fd, int interest, int timeout_ms) {
    struct pollfd entry = {.fd = fd};
    entry.events = (short) ((interest & PQ_READABLE ? POLLIN : 0) | (interest & PQ_WRITABLE ? POLLOUT : 0));
    if (poll(&entry, 1, timeout_ms) <= 0) {
        return 0;
    }
    if (entry.revents & (POLLHUP | POLLERR | POLLNVAL)) {
        return PQ_READABLE | PQ_WRITABLE | PQ_HUNG_UP;
    }
    return (entry.revents & POLLIN ? PQ_READABLE : 0) | (entry.revents & POLLOUT ? PQ_WRITABLE : 0);
}

bool pq_socket_make_blocking(int fd, int timeout_ms) {
    struct timeval timeout = {.tv_sec = timeout_ms / 1000, .tv_usec = timeout_ms % 1000 * 1000};
    int off = 0;
    return setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout)) == 0 && ioctl(fd, FIONBIO, &off) == 0;
}

int pq_socket_unacknowledged(int fd) {
    int bytes = 0;
    if (ioctl(fd, TIOCOUTQ, &bytes) != 0 || bytes == 0) {
        return 0;
    }
    struct pollfd state = {.fd = fd};
    return poll(&state, 1, 0) > 0 ? -1 : bytes;
}
