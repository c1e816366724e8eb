#pragma once

#include "engine/engine.h"

/* Loads and starts the engine library at `path`, or starts the built-in engine if that is NULL. Never unloads. */
PQ_MUST_USE pq_status pq_engine_load(const char *path, bool portable, const pq_engine **out, pq_error *error);
