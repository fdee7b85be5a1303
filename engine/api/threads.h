#pragma once

#include <cstddef>

#include "base/thread_pool.h"

namespace tabboost::api {

// Every function of the API runs on this pool, so a host calls the API from one thread at a time.
ThreadPool& getThreadPool();

// `threadCount` includes the calling thread, and is 1 until this is called. No result depends on it.
void setThreadCount(size_t threadCount);

}  // namespace tabboost::api
