#include "gc/cycle/workers.h"

#include <pthread.h>

#include <vector>

namespace godwit::gc {

void run_on_workers(unsigned count, FunctionRef<void()> work) {
  const auto run = [](void* erased) -> void* {
    (*static_cast<FunctionRef<void()>*>(erased))();
    return nullptr;
  };
  std::vector<pthread_t> helpers;
  // If the system has no thread to spare, fewer do the same work.
  for (pthread_t helper{}; helpers.size() + 1 < count && pthread_create(&helper, nullptr, run, &work) == 0;) {
    helpers.push_back(helper);
  }
  work();
  for (const pthread_t helper : helpers) pthread_join(helper, nullptr);
}

}  // namespace godwit::gc
