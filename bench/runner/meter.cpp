// Runs a command and writes to a file what it used: wall nanoseconds, CPU nanoseconds and peak resident bytes.
//   godwit-meter <file> <command> [argument...]
//
// The runner cannot ask the kernel itself, because a process inherits the peak memory of the one that spawned it. This
// one is smaller than any JVM.
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>

namespace {

// Exit codes as a shell gives them.
constexpr int kMeterFailed = 125;
constexpr int kCannotExecute = 127;
constexpr int kKilledBySignal = 128;

std::int64_t nanos_of(timeval time) { return (time.tv_sec * 1'000'000 + time.tv_usec) * 1000; }

[[noreturn]] void become(char** command) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  execvp(command[0], command);
  std::perror(command[0]);
  _exit(kCannotExecute);
}

bool report(const char* path, std::chrono::nanoseconds wall, const rusage& usage) {
  std::FILE* file = std::fopen(path, "w");
  if (file == nullptr) return false;
  const std::int64_t cpu = nanos_of(usage.ru_utime) + nanos_of(usage.ru_stime);
  const bool written = std::fprintf(file, "%ld %ld %ld", wall.count(), cpu, usage.ru_maxrss * 1024) > 0;
  return std::fclose(file) == 0 && written;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    (void)std::fputs("usage: godwit-meter <file> <command> [argument...]\n", stderr);
    return kMeterFailed;
  }
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) become(argv + 2);

  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 ||
      !report(argv[1], std::chrono::steady_clock::now() - start, usage)) {
    std::perror("godwit-meter");
    return kMeterFailed;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : kKilledBySignal + WTERMSIG(status);
}
