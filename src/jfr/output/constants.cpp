#include "jfr/output/constants.h"

#include <algorithm>
#include <vector>

#include "vm/classes/module.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/classfile/modified_utf8.h"

namespace godwit::jfr {
namespace {

constexpr TypeIndex kClasses = index_of(field::kClass.name);
constexpr TypeIndex kFrameTypes = index_of(field::kFrameType.name);
constexpr TypeIndex kGroups = index_of(field::kThreadGroup.name);
constexpr TypeIndex kLoaders = index_of(field::kLoader.name);
constexpr TypeIndex kMethods = index_of(field::kMethod.name);
constexpr TypeIndex kModules = index_of(field::kModule.name);
constexpr TypeIndex kPackages = index_of(field::kPackage.name);
constexpr TypeIndex kStacks = index_of(field::kStack.name);
constexpr TypeIndex kSymbols = index_of(field::kSymbol.name);
constexpr TypeIndex kThreads = index_of(field::kThread.name);

/// By vm::Tier, which is also the key. Some readers go by these keys and others by these words.
constexpr std::array<std::string_view, 4> kTierNames{"Interpreted", "JIT compiled", "Inlined", "Native"};
static_assert(static_cast<int>(vm::Tier::kCompiled) == 1 && static_cast<int>(vm::Tier::kInlined) == 2 &&
              static_cast<int>(vm::Tier::kNative) == 3);

std::uint64_t flag(bool value) { return value ? 1 : 0; }

Key key_of(const ThreadInfo& thread) { return thread.java_id != 0 ? 2 * thread.java_id : 2 * thread.os_id + 1; }

/// Longer than a sample can wait to be committed.
constexpr Nanos kDescriptionLife = 2 * kNanosPerSecond;

}  // namespace

void Constants::begin_chunk() {
  ++chunk_;
  tables_ = std::make_unique<ChunkTables>();
  partial_threads_.clear();
  for (Pool& pool : pools_) pool = {.new_entries = {}, .last_key = pool.last_key};
  for (Key tier = 0; tier < kTierNames.size(); ++tier) add(kFrameTypes, tier).string(kTierNames[tier]);
}

void Constants::write_new(Encoder& out) {
  for (const auto& [id, thread] : std::exchange(partial_threads_, {})) add_thread(thread.info());
  const Nanos oldest = monotonic_now() - kDescriptionLife;
  std::erase_if(recent_descriptions_, [&](const auto& thread) { return thread.second.time < oldest; });

  // The JDK's reader fails on an empty pool.
  out.number(std::count_if(pools_.begin(), pools_.end(), [](const Pool& pool) { return pool.new_count != 0; }));
  for (TypeIndex type = 0; type < kTypeCount; ++type) {
    Pool& pool = pools_[type];
    if (pool.new_count == 0) continue;
    out.number(id_of(type));
    out.number(std::exchange(pool.new_count, 0));
    out.raw(pool.new_entries.bytes());
    pool.new_entries.clear();
  }
}

Key Constants::next_key(TypeIndex pool) {
  // Only keys that live for one chunk come round again, and readers look no further back than the chunk before.
  std::uint32_t& last = pools_[pool].last_key;
  if (++last == 0) ++last;
  return last;
}

Constants::Lookup Constants::find_content(TypeIndex pool, std::string_view content) {
  auto& keys = tables_->by_content[pool];
  if (const auto found = keys.find(content); found != keys.end()) return {found->second, false};
  const Key key = next_key(pool);
  keys.emplace(tables_->contents.copy_text(content), key);
  return {key, true};
}

Constants::Lookup Constants::find_metadata(TypeIndex pool, const void* raw_key, const void* owner) {
  MetadataEntry& entry = metadata_[raw_key];
  if (entry.key == 0) entry = {.key = next_key(pool), .owner = owner};
  // Marked before it is written, which ends the cycles among classes, loaders and modules.
  return {entry.key, std::exchange(entry.chunk, chunk_) != chunk_};
}

Encoder& Constants::add(TypeIndex pool, Key key) {
  ++pools_[pool].new_count;
  pools_[pool].new_entries.number(key);
  return pools_[pool].new_entries;
}

void Constants::add(TypeIndex pool, Key key, std::initializer_list<std::uint64_t> fields) {
  GW_ASSERT(fields.size() == kSchema[pool].fields.size());
  Encoder& out = add(pool, key);
  for (const std::uint64_t value : fields) out.number(value);
}

Key Constants::name_key(TypeIndex pool, std::string_view text) {
  const auto [key, is_missing] = find_content(pool, text);
  if (is_missing) add(pool, key).string(text);
  return key;
}

Key Constants::symbol_key(std::string_view modified_utf8) {
  return modified_utf8.empty() ? 0 : name_key(kSymbols, vm::to_standard_utf8(modified_utf8));
}

Key Constants::group_key(std::string_view names) {
  if (names.empty()) return 0;
  const auto [key, is_missing] = find_content(kGroups, names);
  if (is_missing) {
    const std::string_view name = names.substr(0, names.find('\0'));
    const Key parent = group_key(names.substr(std::min(name.size() + 1, names.size())));
    Encoder& out = add(kGroups, key);
    out.number(parent);
    out.string(vm::to_standard_utf8(name));
  }
  return key;
}

Constants::SavedThread::SavedThread(const ThreadInfo& thread) {
  RecordWriter sizer{std::span<Word>()};
  sizer.put(std::optional(thread));
  record.resize(sizer.words());
  RecordWriter(std::span(record)).put(std::optional(thread));
}

Key Constants::thread_key(const std::optional<ThreadInfo>& thread) {
  if (!thread) return 0;
  if (!thread->is_partial) return add_thread(*thread);
  if (const auto known = recent_descriptions_.find(thread->java_id); known != recent_descriptions_.end()) {
    return add_thread(known->second.info());
  }
  partial_threads_.try_emplace(thread->java_id, *thread);
  return key_of(*thread);
}

void Constants::describe_thread(const ThreadInfo& thread) {
  if (partial_threads_.contains(thread.java_id)) add_thread(thread);
  recent_descriptions_.insert_or_assign(thread.java_id, SavedThread(thread));
}

std::vector<std::int64_t> Constants::partial_threads() const {
  std::vector<std::int64_t> ids;
  for (const auto& [id, thread] : partial_threads_) {
    if (!tables_->threads.contains(key_of(thread.info()))) ids.push_back(id);
  }
  return ids;
}

Key Constants::add_thread(const ThreadInfo& thread) {
  const Key key = key_of(thread);
  if (!tables_->threads.emplace(key, true).second) return key;

  const Key group = group_key(thread.group_name);
  const std::string name = vm::to_standard_utf8(thread.name);
  Encoder& out = add(kThreads, key);
  thread.is_virtual ? out.null_string() : out.string(name);
  out.number(thread.os_id);
  thread.java_id != 0 ? out.string(name) : out.null_string();
  out.number(thread.java_id);
  out.number(group);
  out.number(flag(thread.is_virtual));
  return key;
}

std::size_t Constants::write_activations(Word raw_frame, std::size_t skipped, std::size_t most, Encoder& out) {
  std::size_t count = 0;
  for_each_activation(std::array{Word{skipped}, raw_frame}, [&](const vm::Activation& frame) {
    if (count == most) return false;
    ++count;
    out.number(method_key(frame.method));
    out.int32(std::max(frame.method->line_at(frame.bci), -1));
    out.int32(frame.bci);
    out.number(static_cast<Key>(frame.tier));
    return true;
  });
  return count;
}

Constants::NamedFrame Constants::named_frame(Word raw_frame) {
  if (const auto known = tables_->frames.find(raw_frame); known != tables_->frames.end()) return known->second;
  frame_bytes_.clear();
  const std::size_t activations = write_activations(raw_frame, 0, SIZE_MAX, frame_bytes_);
  return tables_->frames[raw_frame] = {tables_->contents.copy_text(frame_bytes_.bytes()), activations,
                                       owner_of(raw_frame)};
}

Key Constants::stack_key(RawStack stack) {
  const auto [key, is_missing] =
      find_content(kStacks, {reinterpret_cast<const char*>(stack.data()), stack.size_bytes()});
  if (!is_missing) return key;

  stack_bytes_.clear();
  std::size_t to_skip = stack.front();
  std::size_t depth = 0;
  for (const Word raw : stack.subspan(1)) {
    if (depth > Stack::max_depth) break;
    const NamedFrame frame = named_frame(raw);
    const std::size_t skipped = std::min(to_skip, frame.activations);
    const std::size_t room = Stack::max_depth - depth;
    if (skipped == 0 && frame.activations <= room) {
      stack_bytes_.raw(frame.bytes);
    } else {
      write_activations(raw, skipped, room, stack_bytes_);
    }
    to_skip -= skipped;
    depth += frame.activations - skipped;
  }
  Encoder& out = add(kStacks, key);
  out.number(flag(depth > Stack::max_depth));
  out.number(std::min(depth, Stack::max_depth));
  out.raw(stack_bytes_.bytes());
  return key;
}

void Constants::forget_metadata(const vm::FreeingMetadata& freed) {
  std::vector<const void*> dead(freed.classes.begin(), freed.classes.end());
  dead.insert(dead.end(), freed.loaders.begin(), freed.loaders.end());
  const bool has_dead_classes = !dead.empty();
  dead.insert(dead.end(), freed.code.begin(), freed.code.end());
  std::ranges::sort(dead);
  const auto erase_dead = [&](auto& table) {
    for (auto entry = table.begin(); entry != table.end();) {
      entry = std::ranges::binary_search(dead, entry->second.owner) ? table.erase(entry) : std::next(entry);
    }
  };
  tables_->by_content[kStacks].clear();
  erase_dead(tables_->frames);
  if (has_dead_classes) erase_dead(metadata_);
}

Key Constants::method_key(const vm::Method* method) {
  if (method == nullptr) return 0;
  const auto [key, is_missing] = find_metadata(kMethods, method, method->holder);
  if (is_missing) {
    add(kMethods, key,
        {class_key(method->holder), symbol_key(method->name()), symbol_key(method->descriptor()),
         method->info->access.bits, flag(method->is_hidden())});
  }
  return key;
}

Key Constants::class_key(const vm::Class* type) {
  if (type == nullptr) return 0;
  const auto [key, is_missing] = find_metadata(kClasses, type, type);
  if (is_missing) {
    add(kClasses, key,
        {loader_key(type->loader), symbol_key(type->name), package_key(type->package), type->access.bits,
         flag(type->is_hidden)});
  }
  return key;
}

Key Constants::loader_key(const vm::Loader* loader) {
  if (loader == nullptr) return 0;
  const auto [key, is_missing] = find_metadata(kLoaders, loader, loader);
  if (is_missing) {
    add(kLoaders, key,
        {class_key(loader->object_class()), symbol_key(loader->is_boot() ? "bootstrap" : loader->name())});
  }
  return key;
}

Key Constants::package_key(const vm::Package* package) {
  if (package == nullptr || package->name.empty()) return 0;
  const auto [key, is_missing] = find_metadata(kPackages, package, package->loader);
  if (is_missing) {
    const vm::Module* module = package->module;
    add(kPackages, key, {symbol_key(package->name), module_key(module), flag(module->exports_to_anyone(*package))});
  }
  return key;
}

Key Constants::module_key(const vm::Module* module) {
  const auto [key, is_missing] = find_metadata(kModules, module, module->loader);
  if (is_missing) {
    const bool is_bound = module->is_bound();
    add(kModules, key,
        {symbol_key(module->name), is_bound ? symbol_key(module->version) : 0,
         is_bound ? symbol_key(module->location) : 0, loader_key(module->loader)});
  }
  return key;
}

}  // namespace godwit::jfr
