#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

namespace tabboost {

// Runs parallel loops on persistent worker threads and the calling thread. In a build without threads, and
// inside a task, a loop runs sequentially.
class ThreadPool {
 public:
  explicit ThreadPool(size_t threadCount = 1);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  // `threadCount` includes the calling thread. Surplus threads sleep; they are not destroyed.
  void resize(size_t threadCount);

  // The number of threads that parallelFor() would use if called here: 1 inside a task.
  size_t getConcurrency() const;

  // Calls task(index, worker) for each index < count. worker < getConcurrency() selects per-thread scratch
  // memory; results must not depend on it. Rethrows the first exception of any task.
  template <class Task>
  void parallelFor(size_t count, const Task& task) {
    if (count <= 1 || getConcurrency() == 1) {
      for (size_t index = 0; index < count; index++) task(index, size_t{0});
      return;
    }
    dispatch(count, &task, [](const void* erasedTask, size_t index, size_t worker) {
      (*static_cast<const Task*>(erasedTask))(index, worker);
    });
  }

  // Calls task(begin, end, worker) for consecutive ranges of `blockSize` indices that cover [0, count).
  template <class Task>
  void parallelForBlocks(size_t count, size_t blockSize, const Task& task) {
    parallelFor((count + blockSize - 1) / blockSize, [&](size_t index, size_t worker) {
      task(index * blockSize, std::min(count, (index + 1) * blockSize), worker);
    });
  }

 private:
  using TaskInvoker = void (*)(const void* task, size_t index, size_t worker);
  void dispatch(size_t count, const void* task, TaskInvoker invoker);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tabboost
