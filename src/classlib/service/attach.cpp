#include "classlib/service/attach.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "base/descriptor.h"
#include "base/text/format.h"
#include "classlib/dumps/heap_dump.h"
#include "classlib/service/about_vm.h"
#include "classlib/service/attach_request.h"
#include "classlib/service/commands.h"
#include "classlib/service/temporary_file.h"
#include "vm/diagnostic_commands.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/safepoint.h"

namespace godwit::classlib {
namespace {

using vm::CommandError;

constinit vm::KnownMethod serialize_agent_properties{"jdk/internal/vm/VMSupport", "serializeAgentPropertiesToByteArray",
                                                     "()[B"};

AgentLoader agent_loader = nullptr;
TemporaryFile socket_file;
/// The listening socket. If its file is deleted, a new socket takes over its number.
Descriptor listener;

// Operations.

std::string print_flag(std::string_view name) {
  for (const Flag& flag : flags()) {
    if (flag.name == name) return flag.as_option() + '\n';
  }
  return format("no such flag '{}'\n", name);
}

std::string inspect_heap(bool keeps_garbage, const std::string& path) {
  std::string histogram = vm::run_command(keeps_garbage ? "GC.class_histogram -all" : "GC.class_histogram");
  if (path.empty()) return histogram;
  const vm::BlockedScope blocked;
  if (!(std::ofstream(path) << histogram << std::flush)) {
    throw CommandError(format("Unable to write {}: {}", path, std::generic_category().message(errno)));
  }
  return format("Heap inspection file created: {}\n", path);
}

std::string perform(const AttachRequest& request) {
  const auto& [operation, arguments] = request;
  if (operation == "jcmd") return vm::run_command(arguments[0]);
  if (operation == "threaddump") {
    return vm::run_command(!arguments[0].contains('l') ? "Thread.print" : "Thread.print -l");
  }
  if (operation == "inspectheap") return inspect_heap(arguments[0] == "-all", arguments[1]);
  if (operation == "dumpheap") {
    if (!arguments[2].empty()) throw CommandError("Godwit does not implement compressed heap dumps");
    if (arguments[1] != "-all") vm::run_command("GC.run");
    return dump_heap(arguments[0], false);
  }
  if (operation == "datadump") return vm::run_command("JVMTI.data_dump");
  if (operation == "properties") return vm::run_command("VM.system_properties");
  if (operation == "agentProperties") return text_in(serialize_agent_properties.call<vm::Object*>());
  if (operation == "printflag") return print_flag(arguments[0]);
  if (operation == "load" && agent_loader != nullptr) {
    return format("return code: {}\n", agent_loader(arguments[0], arguments[1] == "true", arguments[2]));
  }
  // To `getversion`, a refusal says that we speak version 1.
  throw CommandError(format("Godwit does not implement the attach operation '{}'", operation));
}

// Connections.

bool is_trusted(uid_t user) { return user == geteuid() || user == 0; }

/// Waits for a peer that may attach. A peer that stalls holds up the others for a limited time.
Descriptor accept_connection() {
  constexpr timeval kPatience{.tv_sec = 30, .tv_usec = 0};
  constexpr useconds_t kRetryMicros = 100'000;
  const vm::BlockedScope blocked;
  for (;;) {
    Descriptor connection(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!connection) {
      usleep(kRetryMicros);  // The process may have no descriptor to spare.
      continue;
    }
    ucred peer{};
    socklen_t size = sizeof(peer);
    if (getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || !is_trusted(peer.uid)) continue;
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
      setsockopt(connection.get(), SOL_SOCKET, option, &kPatience, sizeof(kPatience));
    }
    return connection;
  }
}

AttachRequest receive_request(const Descriptor& connection) {
  const vm::BlockedScope blocked;
  std::string bytes;
  for (;;) {
    std::array<char, 4096> buffer{};
    const ssize_t size = TEMP_FAILURE_RETRY(recv(connection.get(), buffer.data(), buffer.size(), 0));
    if (size <= 0) throw CommandError("The attach request is incomplete");
    bytes.append(buffer.data(), size);
    if (std::optional<AttachRequest> request = parse_attach_request(bytes)) return *std::move(request);
  }
}

void send_reply(const Descriptor& connection, std::string_view reply) {
  const vm::BlockedScope blocked;
  while (!reply.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(connection.get(), reply.data(), reply.size(), MSG_NOSIGNAL));
    if (sent <= 0) return;
    reply.remove_prefix(sent);
  }
}

std::string reply_to(const Descriptor& connection) {
  const vm::HandleScope scope;
  try {
    const AttachRequest request = receive_request(connection);
    vm::adopt_service_thread("Attach Listener");
    return "0\n" + perform(request);
  } catch (const std::runtime_error& error) {
    return format("-1\n{}\n", error.what());
  } catch (const vm::JavaException&) {
    return format("-1\n{}\n", vm::describe_throwable(vm::take_thrown().get()));
  }
}

void serve() {
  for (;;) {
    const Descriptor connection = accept_connection();
    send_reply(connection, reply_to(connection));
  }
}

/// It is bound under another name, so that nobody sees it before it has its permissions and is listening.
bool listen_at(const Descriptor& socket, const std::string& path) {
  constexpr int kBacklog = 8;
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  const std::string draft = path + ".tmp";
  std::ranges::copy(draft, address.sun_path);
  unlink(draft.c_str());
  if (bind(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)) != 0) return false;
  // The tools also compare the group, which a folder with the set-group-id bit would have chosen.
  if (chmod(draft.c_str(), S_IRUSR | S_IWUSR) == 0 && chown(draft.c_str(), geteuid(), getegid()) == 0 &&
      listen(socket.get(), kBacklog) == 0 && rename(draft.c_str(), path.c_str()) == 0) {
    return true;
  }
  unlink(draft.c_str());
  return false;
}

std::string socket_path() { return format("/tmp/.java_pid{}", getpid()); }

}  // namespace

bool is_attach_requested() {
  return std::ranges::any_of(std::array{".", "/tmp"}, [](const char* folder) {
    struct stat status{};
    return stat(format("{}/.attach_pid{}", folder, getpid()).c_str(), &status) == 0 && is_trusted(status.st_uid);
  });
}

bool start_attach_listener() {
  if (listener && access(socket_path().c_str(), F_OK) == 0) return false;
  Descriptor fresh(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!fresh || !socket_file.create(socket_path(), [&](const std::string& path) { return listen_at(fresh, path); })) {
    print_error_line(format("Godwit: cannot open the attach socket {}: {}", socket_path(), std::strerror(errno)));
    return false;
  }
  if (listener) {
    const Descriptor old(fcntl(listener.get(), F_DUPFD_CLOEXEC, 0));
    dup3(fresh.get(), listener.get(), O_CLOEXEC);
    shutdown(old.get(), SHUT_RDWR);  // This ends the wait on it.
    return true;
  }
  listener = std::move(fresh);
  try {
    vm::start_internal_thread("Attach Listener", serve);
  } catch (const std::runtime_error& error) {
    print_error_line(format("Godwit: no tool can attach for now: {}", error.what()));
    listener = Descriptor();
    remove_stale_attach_socket();
  }
  return static_cast<bool>(listener);
}

void remove_stale_attach_socket() { unlink(socket_path().c_str()); }

void remove_attach_socket() { socket_file.remove_for_good(); }

void set_agent_loader(AgentLoader loader) { agent_loader = loader; }

}  // namespace godwit::classlib
