#include "jit/compilation.h"

#include <unistd.h>

#include <cstdio>

#include "base/options.h"
#include "base/text/format.h"
#include "jit/builder/inlining.h"
#include "jit/code_writer.h"
#include "jit/graph/cleanup.h"
#include "jit/graph/count_merging.h"
#include "jit/method_names.h"
#include "vm/code/compiled/dependencies.h"
#include "vm/counters/invocations.h"
#include "vm/events.h"
#include "vm/probes/probe.h"

namespace godwit::jit {
namespace {

std::atomic<std::uint32_t> newest_id = 0;
const Nanos kStartTime = monotonic_now();

void write_text(std::FILE* file, const std::string& text) {
  static_cast<void>(std::fputs(text.c_str(), file));
  static_cast<void>(std::fflush(file));
}

/// Linux perf looks for this file by name.
void add_to_perf_map(const vm::CompiledCode& code) {
  static std::FILE* const map = std::fopen(format("/tmp/perf-{}.map", getpid()).c_str(), "wxe");
  if (map != nullptr) write_text(map, format("{:x} {:x} {}\n", code.begin, code.size, name_of(*code.body().method)));
}

std::size_t inlined_bytecode_size(const vm::CompiledCode& code) {
  std::size_t size = 0;
  for (std::size_t i = 1; i < code.scopes.size(); ++i) {
    if (const vm::Code* bytecode = code.scopes[i].body->method->info->code) size += bytecode->bytecode.size();
  }
  return size;
}

/// Returns false if an assumption no longer holds.
bool run_passes(const BuildRequest& request, vm::CompiledCode& code) {
  const vm::HandleScope handles;
  vm::Body& body = *request.body;
  if (body.frame_bytes > kLargestFrameBytes) throw Bailout{"it has too many variables"};
  if (is_named_by(options().never_compiled, *body.method)) throw Bailout{"a command excludes it"};
  const bool is_listed = !options().print_code.empty() && is_named_by({&options().print_code, 1}, *body.method);
  std::string listing = is_listed ? format("{}\n{}", body.method->describe(), body.code.listing()) : "";

  const std::uint32_t probe_epoch = vm::probe_epoch();
  const std::unique_ptr<Graph> graph = build_graph(request);
  clean_up(*graph);
  if (vm::counts_invocations()) merge_counts(*graph);
  graph->root_everything(code.roots);
  write_code(*graph, code, is_listed ? &listing : nullptr);

  if (is_listed) write_text(stdout, listing);
  if (options().write_perf_map) add_to_perf_map(code);
  return probe_epoch == vm::probe_epoch() && vm::install(code, graph->assumed_final);
}

}  // namespace

Outcome compile(const BuildRequest& request) {
  const Nanos start = monotonic_now();
  auto code = std::make_unique<vm::CompiledCode>();
  code->id = ++newest_id;
  code->osr_entry = request.osr_entry;
  bool is_installed = false;
  std::optional<Bailout> bailout;
  try {
    is_installed = run_passes(request, *code);
  } catch (const Bailout& thrown) {
    bailout = thrown;
  }

  const vm::Method& method = *request.body->method;
  const Nanos end = monotonic_now();
  publish([&] {
    return vm::MethodCompiled{
        &method, code->id, request.osr_entry != 0, is_installed, code->size, inlined_bytecode_size(*code), start, end};
  });
  if (options().print_compilation) {
    const std::string loop = request.osr_entry != 0 ? format(" @ {}", request.body->bci_of(request.osr_entry)) : "";
    const std::string result =
        bailout ? format("not compiled: {}", bailout->reason)
                : format("{} bytes, {} inlined, {} us", code->size, code->scopes.size() - 1, (end - start) / 1000);
    write_text(stdout, format("{:>7} {:>5}  {}{} ({})\n", (start - kStartTime) / kNanosPerMilli, code->id,
                              name_of(method), loop, result));
  }
  return {is_installed ? code.release() : nullptr, !bailout || bailout->may_retry};
}

}  // namespace godwit::jit
