#include "base/thread_pool.h"

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <stdexcept>
#include <vector>

using tabboost::ThreadPool;

TEST_CASE("parallelFor runs each task once with worker < threadCount, including nested loops") {
  ThreadPool pool;
  for (const size_t threadCount : {4U, 2U, 1U, 5U}) {
    pool.resize(threadCount);
    for (size_t count = 0; count < 200; count++) {
      std::vector<size_t> runCounts(count);
      std::atomic<bool> workersInRange = true;
      pool.parallelFor(count, [&](size_t index, size_t worker) {
        if (worker >= threadCount) workersInRange = false;
        pool.parallelFor(3, [&](size_t, size_t) { std::atomic_ref(runCounts[index])++; });
      });
      REQUIRE(runCounts == std::vector<size_t>(count, 3));
      REQUIRE(workersInRange);
    }
  }
}

TEST_CASE("parallelFor rethrows a task's exception, and the pool remains usable") {
  ThreadPool pool(3);
  const auto throwAtIndex17 = [](size_t index, size_t) {
    if (index == 17) throw std::runtime_error("task");
  };
  CHECK_THROWS_AS(pool.parallelFor(50, throwAtIndex17), std::runtime_error);
  std::atomic<size_t> sum = 0;
  pool.parallelFor(50, [&](size_t index, size_t) { sum += index; });
  CHECK(sum == 1225);
}
