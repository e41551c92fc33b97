#include "gc/cycle/workers.h"

#include <pthread.h>

#include <vector>

namespace godwit::gc {
namespace {

struct Job {
  FunctionRef<void()> work;
  std::atomic<Nanos> user = 0;
  std::atomic<Nanos> system = 0;
};

thread_local CpuTime helpers_time{};

}  // namespace

CpuTime cpu_time_with_helpers() {
  const CpuTime own = cpu_time_of(RUSAGE_THREAD);
  return {own.user + helpers_time.user, own.system + helpers_time.system};
}

void run_on_workers(unsigned count, FunctionRef<void()> work) {
  Job job{work};
  const auto run = [](void* erased) -> void* {
    Job& shared = *static_cast<Job*>(erased);
    shared.work();
    const CpuTime time = cpu_time_with_helpers();
    shared.user += time.user;
    shared.system += time.system;
    return nullptr;
  };
  std::vector<pthread_t> helpers;
  // If the system has no thread to spare, fewer do the same work.
  for (pthread_t helper{}; helpers.size() + 1 < count && pthread_create(&helper, nullptr, run, &job) == 0;) {
    helpers.push_back(helper);
  }
  work();
  for (const pthread_t helper : helpers) pthread_join(helper, nullptr);
  helpers_time = {helpers_time.user + job.user, helpers_time.system + job.system};
}

}  // namespace godwit::gc
