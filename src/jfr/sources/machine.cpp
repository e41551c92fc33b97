#include "jfr/sources/machine.h"

#include <cpuid.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <map>
#include <set>

#include "base/options.h"
#include "base/text/format.h"
#include "base/text/system_files.h"
#include "base/text/words.h"
#include "jfr/events/commit.h"
#include "jfr/sources/redaction.h"
#include "vm/threads/safepoint.h"

namespace godwit::jfr {
namespace {

struct Reading {
  Nanos time = 0;
  CpuTime process;
  Nanos machine_busy = 0;
};

Reading last_reading;
Nanos last_thread_reading = 0;
std::map<std::int64_t, CpuTime> last_thread_times;  // By the system's id.

Nanos nanos_of_jiffies(std::string_view number) {
  return number_in(number).value_or(0) * (kNanosPerSecond / sysconf(_SC_CLK_TCK));
}

Reading read_cpu() {
  Reading reading{monotonic_now(), cpu_time_of(RUSAGE_SELF)};
  const std::string text = read_system_file("/proc/stat");
  const std::vector<std::string_view> columns = split(value_in(text, "cpu "), ' ');
  // User, nice, system, and the two kinds of interrupt.
  for (const std::size_t column : {0, 1, 2, 5, 6}) {
    if (column < columns.size()) reading.machine_busy += nanos_of_jiffies(columns[column]);
  }
  return reading;
}

/// The kernel has a clock for a thread's time in user mode, and one for all its time.
CpuTime times_of(const vm::Thread& thread) {
  constexpr unsigned kKindBits = 3;
  constexpr unsigned kUserKind = 1;
  clockid_t clock{};
  if (pthread_getcpuclockid(thread.os_thread, &clock) != 0) return {};
  const Nanos total = read_clock(clock);
  const Nanos user = std::min(total, read_clock(static_cast<clockid_t>((clock & ~kKindBits) | kUserKind)));
  return {user, total - user};
}

float share(Nanos used, Nanos elapsed, long processors) {
  return std::clamp(static_cast<float>(used) / static_cast<float>(std::max<Nanos>(elapsed, 1) * processors), 0.0F,
                    1.0F);
}

struct Processors {
  std::string name;
  std::string description;
  std::size_t sockets;
  std::size_t cores;
  std::size_t threads;
};

Processors read_processors() {
  const std::string text = read_system_file("/proc/cpuinfo");
  std::set<std::string_view> sockets;
  std::set<std::pair<std::string_view, std::string_view>> cores;
  std::string_view socket;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("physical id")) socket = *sockets.insert(line).first;
    if (line.starts_with("core id")) cores.emplace(socket, line);
  }
  const std::string_view name = value_in(text, "model name");
  return {std::string(name),
          format("Brand: {}, Vendor: {}\nSupports: {}", name, value_in(text, "vendor_id"), value_in(text, "flags")),
          sockets.size(), cores.size(), static_cast<std::size_t>(get_nprocs_conf())};
}

std::string_view read_hypervisor() {
  constexpr unsigned kIsGuestBit = 1U << 31U;
  constexpr unsigned kHypervisorLeaf = 0x4000'0000;
  constexpr std::pair<std::string_view, std::string_view> kNames[] = {{"KVM", "KVM virtualization"},
                                                                      {"VMware", "VMWare virtualization"},
                                                                      {"Microsoft", "Hyper-V virtualization"},
                                                                      {"Xen", "Xen hardware-assisted virtualization"}};
  unsigned unused = 0;
  std::array<unsigned, 3> words{};
  __cpuid(1, unused, words[0], words[1], words[2]);
  if ((words[1] & kIsGuestBit) == 0) return "No virtualization detected";
  __cpuid(kHypervisorLeaf, unused, words[0], words[1], words[2]);
  const std::string_view vendor(reinterpret_cast<const char*>(words.data()), sizeof words);
  for (const auto& [prefix, name] : kNames) {
    if (vendor.starts_with(prefix)) return name;
  }
  return "Unknown virtualization";
}

/// -1 for no limit.
std::int64_t limit_in(std::string_view text) {
  constexpr std::int64_t kUnlimited = std::int64_t{1} << 62U;
  const std::int64_t limit = number_in(text).value_or(-1);
  return limit >= kUnlimited ? -1 : limit;
}

struct sysinfo system_information() {
  struct sysinfo information{};
  sysinfo(&information);
  return information;
}

}  // namespace

std::int64_t host_memory() { return static_cast<std::int64_t>(system_information().totalram); }
std::int64_t host_swap() { return static_cast<std::int64_t>(system_information().totalswap); }

void commit_environment() {
  const Nanos now = monotonic_now();
  const std::string all = read_system_file("/proc/self/environ");
  for (const std::string_view variable : split(all, '\0')) {
    const std::string_view name = variable.substr(0, variable.find('='));
    const std::string_view value = variable.substr(std::min(name.size() + 1, variable.size()));
    commit<"jdk.InitialEnvironmentVariable">(now, name, redact_value(name, value));
  }
}

void commit_os_information() {
  utsname system{};
  uname(&system);
  commit<"jdk.OSInformation">(
      monotonic_now(), format("{}\nuname: {} {} {} {}\n", value_in(read_system_file("/etc/os-release"), "PRETTY_NAME"),
                              system.sysname, system.release, system.version, system.machine));
}

void commit_cpu_information() {
  static const Processors cpu = read_processors();
  commit<"jdk.CPUInformation">(monotonic_now(), cpu.name, cpu.description, cpu.sockets, cpu.cores, cpu.threads);
}

void commit_virtualization() {
  static const std::string_view name = read_hypervisor();
  commit<"jdk.VirtualizationInformation">(monotonic_now(), name);
}

void commit_physical_memory() {
  const std::int64_t available =
      number_in(value_in(read_system_file("/proc/meminfo"), "MemAvailable")).value_or(0) * 1024;
  const std::int64_t total = host_memory();
  commit<"jdk.PhysicalMemory">(monotonic_now(), total, total - available);
}

void commit_container_configuration() {
  const std::string root = "/sys/fs/cgroup/";
  const auto commit_limits = [](std::string_view type, std::int64_t period, std::int64_t quota, std::int64_t shares,
                                std::int64_t soft, std::int64_t memory, std::int64_t with_swap) {
    commit<"jdk.ContainerConfiguration">(monotonic_now(), type, period, quota, shares, options().processors, soft,
                                         memory, with_swap, host_memory(), host_swap());
  };
  if (access((root + "cgroup.controllers").c_str(), F_OK) == 0) {
    std::string group = format("{}{}/", root, trimmed(value_in(read_system_file("/proc/self/cgroup"), "0::"), "/"));
    if (access(group.c_str(), F_OK) != 0) group = root;
    const auto limit = [&](const char* file) { return limit_in(read_system_file(group + file)); };
    const std::string cpu = read_system_file(group + "cpu.max");
    const std::int64_t weight = limit("cpu.weight");
    const std::int64_t memory = limit("memory.max");
    const std::int64_t swap = limit("memory.swap.max");
    // A weight of 100 is the default, as 1024 shares are in version 1.
    commit_limits("cgroupv2", limit_in(cpu.substr(cpu.find(' ') + 1)), limit_in(cpu),
                  weight < 0 || weight == 100 ? -1 : weight * 1024 / 100, limit("memory.low"), memory,
                  memory < 0 || swap < 0 ? -1 : memory + swap);
  } else if (access((root + "memory").c_str(), F_OK) == 0) {
    const auto limit = [&](const char* file) { return limit_in(read_system_file(root + file)); };
    const std::int64_t shares = limit("cpu/cpu.shares");
    commit_limits("cgroupv1", limit("cpu/cpu.cfs_period_us"), limit("cpu/cpu.cfs_quota_us"),
                  shares == 1024 ? -1 : shares, limit("memory/memory.soft_limit_in_bytes"),
                  limit("memory/memory.limit_in_bytes"), limit("memory/memory.memsw.limit_in_bytes"));
  }
}

void reset_cpu_loads() {
  last_reading = read_cpu();
  last_thread_reading = last_reading.time;
  last_thread_times.clear();
  vm::for_each_thread([](vm::Thread& thread) { last_thread_times[thread.os_id] = times_of(thread); });
}

void commit_cpu_load() {
  const Reading now = read_cpu();
  const Reading before = std::exchange(last_reading, now);
  const auto of_machine = [&](Nanos used) { return share(used, now.time - before.time, get_nprocs()); };
  const float user = of_machine(now.process.user - before.process.user);
  const float system = std::min(1 - user, of_machine(now.process.system - before.process.system));
  commit<"jdk.CPULoad">(now.time, user, system,
                        std::max(user + system, of_machine(now.machine_busy - before.machine_busy)));
}

void commit_thread_cpu_loads() {
  const Nanos now = monotonic_now();
  const Nanos elapsed = now - std::exchange(last_thread_reading, now);
  auto earlier = std::exchange(last_thread_times, {});
  vm::for_each_thread([&](vm::Thread& thread) {
    const auto identity = thread.identity();
    if (identity == nullptr) return;
    const CpuTime times = last_thread_times[thread.os_id] = times_of(thread);
    const Nanos user = times.user - earlier[thread.os_id].user;
    const Nanos system = times.system - earlier[thread.os_id].system;
    if (user + system < kNanosPerMilli) return;
    commit<"jdk.ThreadCPULoad">(now, info_of(identity.get()), share(user, elapsed, options().processors),
                                share(system, elapsed, options().processors));
  });
}

}  // namespace godwit::jfr
