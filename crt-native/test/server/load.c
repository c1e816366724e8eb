#include <dlfcn.h>
#include <stdio.h>

#include "server.h"

const pq_server *pq_server_load(const char *path, bool portable) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const pq_server *server = library ? dlsym(library, PQ_SERVER_SYMBOL) : NULL;
    if (!server) {
        fprintf(stderr, "%s\n", dlerror());
    }
    return server && server->init(portable) ? server : NULL;
}
