#include "gc/cycle/workers.h"

#include <pthread.h>
#include <sys/resource.h>

#include <vector>

namespace godwit::gc {
namespace {

struct Job {
  FunctionRef<void()> work;
  std::atomic<Nanos> user = 0;
  std::atomic<Nanos> system = 0;
};

thread_local CpuTime helpers_time{};

Nanos nanos_of(timeval time) { return time.tv_sec * kNanosPerSecond + time.tv_usec * 1000; }

}  // namespace

CpuTime cpu_time_with_helpers() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return {nanos_of(usage.ru_utime) + helpers_time.user, nanos_of(usage.ru_stime) + helpers_time.system};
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
