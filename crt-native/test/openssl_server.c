/*
 * An HTTPS server on OpenSSL whose tickets have any lifetime, which `openssl s_server` has no option for.
 * scripts/install-peers builds it. It prints its port on loopback, and answers each request with "new" or "resumed".
 * Usage: openssl_server PEM_WITH_CHAIN_AND_KEY TICKET_SECONDS
 */
#include <netinet/in.h>
#include <openssl/ssl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "check.h"

static void serve(SSL *ssl) {
    char request[4096];
    if (SSL_accept(ssl) == 1 && SSL_read(ssl, request, sizeof(request)) > 0) {
        const char *reply = SSL_session_reused(ssl) ? "HTTP/1.0 200 OK\r\n\r\nresumed" : "HTTP/1.0 200 OK\r\n\r\nnew";
        SSL_write(ssl, reply, (int) strlen(reply));
        SSL_shutdown(ssl);
    }
}

int main(int count, char **arguments) {
    signal(SIGPIPE, SIG_IGN);
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    CHECK(count == 3 && SSL_CTX_use_certificate_chain_file(context, arguments[1]) == 1 &&
          SSL_CTX_use_PrivateKey_file(context, arguments[1], SSL_FILETYPE_PEM) == 1);
    SSL_CTX_set_timeout(context, atol(arguments[2]));

    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof(address);
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind(listener, (struct sockaddr *) &address, size) == 0 && listen(listener, 16) == 0 &&
          getsockname(listener, (struct sockaddr *) &address, &size) == 0);
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);
    for (int fd; (fd = accept(listener, NULL, NULL)) >= 0; close(fd)) {
        SSL *ssl = SSL_new(context);
        SSL_set_fd(ssl, fd);
        serve(ssl);
        SSL_free(ssl);
    }
    return 1;
}
