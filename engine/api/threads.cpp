#include "api/threads.h"

namespace tabboost::api {

ThreadPool& getThreadPool() {
  static ThreadPool pool;
  return pool;
}

void setThreadCount(size_t threadCount) { getThreadPool().resize(threadCount); }

}  // namespace tabboost::api
