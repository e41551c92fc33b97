#include "vm/classes/building/pool_merger.h"

#include "vm/classes/redefinition.h"
#include "vm/classfile/bytecode.h"

namespace godwit::vm {
namespace {

bool names_constant(Bytecode code) {
  using enum Bytecode;
  return code == kLdc || code == kLdc2W || (code >= kGetstatic && code <= kNew) || code == kAnewarray ||
         code == kCheckcast || code == kInstanceof || code == kMultianewarray;
}

}  // namespace

PoolMerger::PoolMerger(const ClassFile& present, const ClassFile& revised)
    : entries_(present.pool.entries.begin(), present.pool.entries.end()),
      present_map_(entries_.size()),
      map_(revised.pool.entries.size()) {
  for (const BootstrapMethod& method : present.bootstrap_methods) {
    std::vector<PoolIndex>& indexes = bootstraps_.emplace_back(1, method.method_handle);
    indexes.insert(indexes.end(), method.arguments.begin(), method.arguments.end());
  }
  for (const Source& source : {Source{present, present_map_, true}, Source{revised, map_, false}}) {
    for (std::size_t index = 0; index < source.map.size(); ++index) merge(source, index);
  }
}

PoolIndex PoolMerger::merge(const Source& source, PoolIndex index) {
  constexpr int kDeepest = 100;
  Constant constant = source.file.pool.entries[index];
  if (constant.tag == Tag::kUnusable || source.map[index] != 0) return source.map[index];
  if (++depth_ > kDeepest) refuse(RedefinitionError::kMalformed);

  const Tag tag = constant.tag;
  const bool is_number = tag >= Tag::kInteger && tag <= Tag::kDouble;
  const bool has_one_index = tag == Tag::kClass || tag == Tag::kString || tag == Tag::kMethodType;
  Key key{tag, 0, 0, is_number ? constant.bits : 0, tag == Tag::kUtf8 ? source.file.pool.utf8(index) : ""};
  if (!is_number && tag != Tag::kUtf8) {
    if (tag == Tag::kDynamic || tag == Tag::kInvokeDynamic) {
      constant.first = merge_bootstrap(source, constant.first);
    } else if (tag != Tag::kMethodHandle) {
      constant.first = merge(source, constant.first);
    }
    constant.second = has_one_index ? 0 : merge(source, constant.second);
    key = {tag, constant.first, constant.second, 0, ""};
  }
  --depth_;

  const auto [entry, is_new] = by_value_.try_emplace(key, source.is_present ? index : entries_.size());
  if (is_new && !source.is_present) {
    entries_.push_back(constant);
    if (tag == Tag::kLong || tag == Tag::kDouble) entries_.emplace_back();
    if (entries_.size() > UINT16_MAX) refuse(RedefinitionError::kTooManyConstants);
  }
  return source.map[index] = entry->second;
}

std::uint16_t PoolMerger::merge_bootstrap(const Source& source, std::uint16_t index) {
  const BootstrapMethod& method = source.file.bootstrap_methods[index];
  std::vector<PoolIndex> indexes{merge(source, method.method_handle)};
  for (const PoolIndex argument : method.arguments) indexes.push_back(merge(source, argument));
  const auto [entry, is_new] = bootstrap_by_value_.try_emplace(indexes, source.is_present ? index : bootstraps_.size());
  if (is_new && !source.is_present) bootstraps_.push_back(indexes);
  if (bootstraps_.size() > UINT16_MAX) refuse(RedefinitionError::kTooManyConstants);
  return entry->second;
}

bool PoolMerger::are_equivalent(const Code& present, const Code& revised) const {
  const auto is_same_constant = [&](std::size_t old_index, std::size_t new_index) {
    if (present.revision != nullptr) old_index = present.revision->pool_map[old_index];
    return old_index < present_map_.size() && present_map_[old_index] == map_[new_index];
  };
  const auto is_same_handler = [&](const ExceptionHandler& a, const ExceptionHandler& b) {
    return a.start == b.start && a.end == b.end && a.handler == b.handler &&
           is_same_constant(a.catch_type, b.catch_type);
  };
  if (present.bytecode.size() != revised.bytecode.size() || present.max_locals != revised.max_locals ||
      !std::ranges::equal(present.handlers, revised.handlers, is_same_handler)) {
    return false;
  }
  for (Bci bci = 0; bci < std::ssize(revised.bytecode);) {
    const std::optional<Instruction> a = decode(present.bytecode, bci);
    const std::optional<Instruction> b = decode(revised.bytecode, bci);
    if (!a || !b || a->code != b->code || a->next != b->next || a->extra != b->extra) return false;
    const auto bytes_in = [&](const Code& code) { return code.bytecode.subspan(bci, b->next - bci); };
    const bool is_same = names_constant(b->code) ? is_same_constant(a->operand, b->operand)
                                                 : std::ranges::equal(bytes_in(present), bytes_in(revised));
    if (!is_same) return false;
    bci = b->next;
  }
  return true;
}

void PoolMerger::copy_into(ClassFile& file, Arena& arena) const {
  file.pool.entries = arena.copy(entries_);
  const std::span<BootstrapMethod> methods = arena.make_array<BootstrapMethod>(bootstraps_.size());
  for (std::size_t i = 0; i < methods.size(); ++i) {
    methods[i] = {bootstraps_[i].front(), arena.copy(std::span(bootstraps_[i]).subspan(1))};
  }
  file.bootstrap_methods = methods;
}

}  // namespace godwit::vm
