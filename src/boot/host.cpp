#include "boot/host.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "base/allocator.h"
#include "base/text/format.h"
#include "base/text/system_files.h"

namespace godwit::boot {
namespace {

/// What stands between `opening` and the next `closing`, or nothing.
std::string text_between(const std::string& text, std::string_view opening, char closing) {
  const std::size_t found = text.find(opening);
  if (found == std::string::npos) return {};
  const std::size_t start = found + opening.size();
  return text.substr(start, text.find(closing, start) - start);
}

std::string parent_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

/// A limit that is absent, "max" or -1 is none.
template <typename T>
void lower(Host& host, T& amount, std::int64_t limit) {
  if (limit <= 0 || std::cmp_greater_equal(limit, amount)) return;
  amount = static_cast<T>(limit);
  host.is_limited = true;
}

void apply_memory_limit(Host& host, const std::string& path) {
  lower(host, host.memory, number_in(read_system_file(path)).value_or(0));
}

void apply_cpu_quota(Host& host, const std::string& quota, const std::string& period) {
  const std::int64_t length = number_in(period).value_or(0);
  if (length > 0) lower(host, host.processors, (number_in(quota).value_or(0) + length - 1) / length);
}

void apply_control_groups(Host& host) {
  const std::string root = "/sys/fs/cgroup";
  // Version 2: the limits of a group's ancestors bind it too.
  for (std::string group = text_between(read_system_file("/proc/self/cgroup"), "0::", '\n');;
       group = parent_of(group)) {
    if (group == "/") continue;
    apply_memory_limit(host, root + group + "/memory.max");
    const std::string quota = read_system_file(root + group + "/cpu.max");
    apply_cpu_quota(host, quota, text_between(quota, " ", '\n'));
    if (group.empty()) break;
  }
  // Version 1, as a container sees it.
  apply_memory_limit(host, root + "/memory/memory.limit_in_bytes");
  apply_cpu_quota(host, read_system_file(root + "/cpu/cpu.cfs_quota_us"),
                  read_system_file(root + "/cpu/cpu.cfs_period_us"));
}

bool has_class_library(const std::string& home) { return access((home + "/lib/modules").c_str(), R_OK) == 0; }

/// We are <home>/lib/server/libjvm.so. The folder is resolved and the file is not, which may be a link.
std::string find_java_home() {
  Dl_info library{};
  std::array<char, PATH_MAX> folder{};
  if (dladdr(reinterpret_cast<void*>(&find_java_home), &library) != 0 &&
      realpath(parent_of(library.dli_fname).c_str(), folder.data()) != nullptr) {
    std::string home = parent_of(parent_of(folder.data()));
    if (has_class_library(home)) return home;
  }
  return environment_variable("JAVA_HOME");
}

}  // namespace

Host inspect_host() {
  cpu_set_t allowed;
  const bool has_affinity = sched_getaffinity(0, sizeof(allowed), &allowed) == 0;
  Host host{.processors = static_cast<unsigned>(has_affinity ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN)),
            .memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
            .address_space = address_space_limit(),
            .java_home = find_java_home(),
            .library_path = environment_variable("LD_LIBRARY_PATH")};
  apply_control_groups(host);
  return host;
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void require_supported_jdk(const std::string& java_home) {
  if (java_home.empty()) throw std::runtime_error("Godwit is not inside a JDK: set JAVA_HOME to a JDK 25");
  if (!has_class_library(java_home)) {
    throw std::runtime_error(format("Godwit needs a JDK 25, and {} has no lib/modules", java_home));
  }
  const std::string version = text_between(read_system_file(java_home + "/release"), "JAVA_VERSION=\"", '"');
  if (!version.empty() && number_in(version) != 25) {
    throw std::runtime_error(format("Godwit needs a JDK 25, and {} is version {}", java_home, version));
  }
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace godwit::boot
