#include "jit/builder/inlining.h"

#include <vector>

#include "base/options.h"
#include "jit/method_names.h"
#include "vm/code/body.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/code/compiled/compiled_code.h"

namespace godwit::jit {
namespace {

// Sizes of callees, in operations that have run.
constexpr std::size_t kTrivialSize = 8;
constexpr std::size_t kUsualSize = 45;
constexpr std::size_t kSizeInLoop = 110;

/// A callee that has grown this large by its own inlining would do so again.
constexpr std::uint32_t kLargestCompiledCallee = 3 * kKiB;

constexpr int kMostDepth = 9;
constexpr int kMostFrames = 64;
constexpr std::uint32_t kNodeBudget = 2000;
constexpr std::uint32_t kNodeBudgetWhenForced = 12'000;

/// Counts what the profile says has run, since the rest is not compiled. Stops past `limit`.
std::size_t executed_size(vm::Body& body, std::size_t limit) {
  const vm::RegisterCode& code = body.code;
  if (code.ops.size() <= kTrivialSize) return code.ops.size();
  std::vector<bool> seen(code.ops.size());
  std::vector<vm::OpIndex> unvisited{0};
  std::size_t size = 0;
  while (!unvisited.empty() && size <= limit) {
    const vm::OpIndex index = unvisited.back();
    unvisited.pop_back();
    const vm::Op& op = code.ops[index];
    if (op.code != vm::Opcode::kMove && op.code != vm::Opcode::kCount && op.code != vm::Opcode::kConst &&
        op.code != vm::Opcode::kProbe)
      ++size;
    code.for_each_successor(index, [&](vm::OpIndex next) {
      if (seen[next]) return;
      if (op.has(vm::Trait::kCounts) &&
          (next == code.target_of(index) ? body.profile(op).taken : body.profile(op).not_taken) == 0)
        return;
      seen[next] = true;
      unvisited.push_back(next);
    });
  }
  return size;
}

}  // namespace

bool is_worth_inlining(vm::Method& callee, const CallContext& context) {
  if (callee.has(vm::Hint::kDontInline) || !vm::prepare(callee) || callee.body == nullptr) return false;
  vm::Body& body = *callee.body;
  if (context.frames >= kMostFrames || context.frame_bytes + body.frame_bytes > kLargestFrameBytes) return false;
  if (body.is_intrinsic) return true;
  if (!options().inlining || is_named_by(options().never_inlined, callee)) return false;
  // With no profile, it would leave for the interpreter at its first site.
  if (body.invocations.count == 0 || context.nodes_so_far > kNodeBudgetWhenForced) return false;
  if (callee.has(vm::Hint::kForceInline)) return true;

  const std::size_t size = executed_size(body, kSizeInLoop);
  if (size <= kTrivialSize) return context.recursions == 0 || context.depth < kMostDepth;
  if (context.is_cold || context.depth >= kMostDepth || context.recursions > 1) return false;
  const vm::CompiledCode* compiled = vm::find_code(callee.entry);
  if (context.nodes_so_far > kNodeBudget || (compiled != nullptr && compiled->size > kLargestCompiledCallee))
    return false;
  return size <= (context.is_in_loop ? kSizeInLoop : kUsualSize);
}

}  // namespace godwit::jit
