#include <errno.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/memory.h"
#include "net/poller.h"

struct pq_poller {
    int epoll_fd;
    int wake_fd;
};

static pq_status open_descriptors(pq_poller *poller, pq_error *error) {
    if ((poller->epoll_fd = epoll_create1(EPOLL_CLOEXEC)) < 0) {
        return pq_fail_errno(error, "epoll_create1");
    }
    if ((poller->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) < 0) {
        return pq_fail_errno(error, "eventfd");
    }
    /* Edge-triggered, so each write to the eventfd is reported, and its counter never has to be read. */
    return pq_poller_watch(poller, poller->wake_fd, PQ_READABLE, false, error);
}

pq_status pq_poller_new(pq_poller **out, pq_error *error) {
    pq_poller *poller = pq_alloc(sizeof(*poller));
    if (!poller) {
        return pq_fail_memory(error);
    }
    *poller = (pq_poller){.epoll_fd = -1, .wake_fd = -1};
    pq_status status = open_descriptors(poller, error);
    if (status < 0) {
        pq_poller_free(poller);
        return status;
    }
    *out = poller;
    return PQ_OK;
}

void pq_poller_free(pq_poller *poller) {
    if (!poller) {
        return;
    }
    if (poller->wake_fd >= 0) {
        close(poller->wake_fd);
    }
    if (poller->epoll_fd >= 0) {
        close(poller->epoll_fd);
    }
    pq_free(poller);
}

pq_status pq_poller_watch(pq_poller *poller, int fd, int interest, bool known, pq_error *error) {
    struct epoll_event event = {.events = EPOLLET | EPOLLRDHUP, .data.fd = fd};
    event.events |= (interest & PQ_READABLE ? EPOLLIN : 0) | (interest & PQ_WRITABLE ? EPOLLOUT : 0);
    if (epoll_ctl(poller->epoll_fd, known ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, fd, &event) < 0) {
        return pq_fail_errno(error, "epoll_ctl");
    }
    return PQ_OK;
}

pq_status pq_poller_wait(pq_poller *poller, pq_event *events, int timeout_ms) {
    struct epoll_event ready[PQ_MAX_EVENTS];
    int count = epoll_wait(poller->epoll_fd, ready, PQ_MAX_EVENTS, timeout_ms);
    if (count < 0) {
        return errno == EINTR ? 0 : PQ_E_SYSTEM;
    }
    int stored = 0;
    for (int i = 0; i < count; i++) {
        if (ready[i].data.fd == poller->wake_fd) {
            continue;
        }
        int flags = (ready[i].events & EPOLLIN ? PQ_READABLE : 0) | (ready[i].events & EPOLLOUT ? PQ_WRITABLE : 0);
        if (ready[i].events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR)) {
            flags = PQ_READABLE | PQ_WRITABLE | PQ_HUNG_UP;
        }
        events[stored++] = (pq_event){ready[i].data.fd, flags};
    }
    return stored;
}

void pq_poller_wake(pq_poller *poller) {
    (void) eventfd_write(poller->wake_fd, 1);
}
