#include "base/thread_pool.h"

#if defined(__wasm__) && !defined(__wasm_atomics__)

namespace tabboost {

struct ThreadPool::State {};
ThreadPool::ThreadPool(size_t /*threadCount*/) {}
ThreadPool::~ThreadPool() = default;
void ThreadPool::resize(size_t /*threadCount*/) {}
size_t ThreadPool::getConcurrency() const { return 1; }
void ThreadPool::dispatch(size_t /*count*/, const void* /*task*/, TaskInvoker /*invoker*/) {}

}  // namespace tabboost

#else

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

namespace tabboost {
namespace {

constexpr size_t kMaxPoolThreads = 256;

thread_local bool isInsideTask = false;

// A counter on which threads wait: they spin, which covers the gaps between the loops of one tree, and then
// block. The spin limit halves whenever spinning fails, as under CPU oversubscription. Emscripten's
// std::atomic::wait polls, so Wasm uses the wait instruction directly.
class EventCount {
 public:
  int32_t getValue() const { return value_.load(); }

  void waitForChange(int32_t oldValue, bool shouldSpin) {
    thread_local int spinLimit = kMaxSpins;
    for (int attempt = 0; shouldSpin && attempt < spinLimit; attempt++) {
      if (value_.load(std::memory_order_acquire) == oldValue) continue;
      spinLimit = std::min(2 * spinLimit, kMaxSpins);
      return;
    }
    spinLimit = std::max(spinLimit / 2, kMinSpins);
    waiterCount_++;
    while (getValue() == oldValue) {
#ifdef __wasm__
      __builtin_wasm_memory_atomic_wait32(getAddress(), oldValue, -1);
#else
      value_.wait(oldValue);
#endif
    }
    waiterCount_--;
  }

  void notifyAll() {
    value_++;
    if (waiterCount_.load() == 0) return;
#ifdef __wasm__
    __builtin_wasm_memory_atomic_notify(getAddress(), UINT32_MAX);
#else
    value_.notify_all();
#endif
  }

 private:
  static constexpr int kMinSpins = 10'000;
  static constexpr int kMaxSpins = 400'000;
  int* getAddress() { return reinterpret_cast<int*>(&value_); }
  alignas(64) std::atomic<int32_t> value_{0};
  std::atomic<int32_t> waiterCount_{0};
};

// A thread that repeatedly misses entire loops is competing with the other workers for a core. It sleeps for
// exponentially longer intervals, so that it does not preempt them.
class ExponentialBackoff {
 public:
  void sleepIfLagging(uint32_t newLoopCount) {
    if (newLoopCount < kLaggingLoopCount) {
      if (++onTimeCount_ % kLoopsPerRecovery == 0) sleepMs_ /= 2;
      return;
    }
    onTimeCount_ = 0;
    std::this_thread::sleep_for(std::chrono::milliseconds(sleepMs_));
    sleepMs_ = std::min(2 * sleepMs_ + 1, kMaxSleepMs);
  }

 private:
  static constexpr uint32_t kLaggingLoopCount = 4;
  static constexpr uint32_t kLoopsPerRecovery = 64;
  static constexpr uint32_t kMaxSleepMs = 63;
  uint32_t onTimeCount_ = 0;
  uint32_t sleepMs_ = 0;
};

// The task indices initially assigned to one thread. A thread gets the same range in every loop of the same
// length, which keeps its rows in that core's cache.
class alignas(64) WorkStealingRange {
 public:
  void assignTasks(uint64_t begin, uint64_t end, uint64_t threadCount) {
    state_ = threadCount << (2 * kBits) | end << kBits | begin;
  }

  // Fails if the range is empty, or if `worker` is surplus after the pool has shrunk.
  bool claimTask(size_t worker, bool fromFront, size_t& index) {
    for (uint64_t state = state_.load();;) {
      const uint64_t begin = state & kMask;
      const uint64_t end = state >> kBits & kMask;
      if (begin == end || worker >= state >> (2 * kBits)) return false;
      index = static_cast<size_t>(fromFront ? begin : end - 1);
      if (state_.compare_exchange_weak(state, fromFront ? state + 1 : state - (kMask + 1))) return true;
    }
  }

 private:
  static constexpr int kBits = 27;
  static constexpr uint64_t kMask = (uint64_t{1} << kBits) - 1;
  // From the high bits to the low: threadCount, end, begin.
  std::atomic<uint64_t> state_{0};
};

}  // namespace

// The caller waits for tasks, not for threads, so a descheduled thread delays a loop only if it holds a task.
struct ThreadPool::State {
  EventCount loopStarted;
  EventCount loopFinished;
  EventCount poolResized;
  std::array<WorkStealingRange, kMaxPoolThreads> taskRanges;
  alignas(64) std::atomic<size_t> pendingTaskCount{0};
  const void* task = nullptr;
  TaskInvoker invoker = nullptr;
  std::atomic<bool> hasFailed{false};
  std::exception_ptr exception;
  alignas(64) std::atomic<size_t> activeThreadCount{1};
  std::atomic<bool> isShuttingDown{false};
  std::vector<std::thread> workerThreads;

  // Claims the worker's own range from the front, then steals from the back of the other ranges.
  void runTasks(size_t worker) {
    const size_t threadCount = activeThreadCount.load();
    for (size_t offset = 0; offset < threadCount; offset++) {
      WorkStealingRange& range = taskRanges[(worker + offset) % threadCount];
      size_t completedCount = 0;
      for (size_t index = 0; range.claimTask(worker, offset == 0, index); completedCount++) {
        try {
          if (!hasFailed.load()) invoker(task, index, worker);
        } catch (...) {
          if (!hasFailed.exchange(true)) exception = std::current_exception();
        }
      }
      if (completedCount > 0 && pendingTaskCount.fetch_sub(completedCount) == completedCount)
        loopFinished.notifyAll();
    }
  }

  void runWorkerLoop(size_t worker) {
    isInsideTask = true;
    ExponentialBackoff backoff;
    while (true) {
      const int32_t resizeCount = poolResized.getValue();
      const int32_t loopCount = loopStarted.getValue();
      if (isShuttingDown.load()) return;
      if (worker >= activeThreadCount.load()) {
        poolResized.waitForChange(resizeCount, false);
        continue;
      }
      runTasks(worker);
      loopStarted.waitForChange(loopCount, true);
      backoff.sleepIfLagging(static_cast<uint32_t>(loopStarted.getValue()) -
                             static_cast<uint32_t>(loopCount));
    }
  }
};

ThreadPool::ThreadPool(size_t threadCount) : state_(std::make_unique<State>()) { resize(threadCount); }

ThreadPool::~ThreadPool() {
  state_->isShuttingDown = true;
  state_->poolResized.notifyAll();
  state_->loopStarted.notifyAll();
  for (std::thread& thread : state_->workerThreads) thread.join();
}

void ThreadPool::resize(size_t threadCount) {
  State& state = *state_;
  threadCount = std::clamp<size_t>(threadCount, 1, kMaxPoolThreads);
  if (threadCount == state.activeThreadCount.load()) return;
  state.activeThreadCount = threadCount;
  while (state.workerThreads.size() + 1 < threadCount) {
    state.workerThreads.emplace_back(&State::runWorkerLoop, &state, state.workerThreads.size() + 1);
  }
  state.poolResized.notifyAll();
  state.loopStarted.notifyAll();
}

size_t ThreadPool::getConcurrency() const { return isInsideTask ? 1 : state_->activeThreadCount.load(); }

void ThreadPool::dispatch(size_t count, const void* task, TaskInvoker invoker) {
  State& state = *state_;
  state.task = task;
  state.invoker = invoker;
  state.pendingTaskCount = count;
  const int32_t finishedCount = state.loopFinished.getValue();
  const uint64_t threadCount = state.activeThreadCount.load();
  const auto getRangeBegin = [&](uint64_t worker) {
    return (count * worker + threadCount - 1) / threadCount;
  };
  for (size_t worker = 0; worker < threadCount; worker++)
    state.taskRanges[worker].assignTasks(getRangeBegin(worker), getRangeBegin(worker + 1), threadCount);
  state.loopStarted.notifyAll();
  isInsideTask = true;
  state.runTasks(0);
  isInsideTask = false;
  state.loopFinished.waitForChange(finishedCount, true);
  if (state.hasFailed.exchange(false)) std::rethrow_exception(std::exchange(state.exception, nullptr));
}

}  // namespace tabboost

#endif
