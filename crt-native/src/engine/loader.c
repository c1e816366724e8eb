#include "engine/loader.h"

#include <dlfcn.h>

pq_status pq_engine_load(const char *path, bool portable, const pq_engine **out, pq_error *error) {
    const pq_engine *engine = &pq_engine_table;
    if (path) {
        void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        engine = library ? dlsym(library, PQ_ENGINE_SYMBOL) : NULL;
        if (!engine) {
            return pq_fail(error, PQ_E_SYSTEM, "%s", dlerror());
        }
    }
    if (engine->version != PQ_ENGINE_VERSION) {
        return pq_fail(error, PQ_E_USAGE, "the engine has interface version %u, not %u", engine->version,
                       PQ_ENGINE_VERSION);
    }
    PQ_TRY(engine->init(portable, error));
    *out = engine;
    return PQ_OK;
}
