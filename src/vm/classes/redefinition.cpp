#include "vm/classes/redefinition.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "base/mutex.h"
#include "base/options.h"
#include "vm/classes/building/pool_merger.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loader.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/classfile/parser.h"
#include "vm/code/body.h"
#include "vm/code/compiled/dependencies.h"
#include "vm/events.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/threads/safepoint.h"
#include "vm/translator/translator.h"
#include "vm/verifier/verifier.h"

namespace godwit::vm {
namespace {

using enum RedefinitionError;

constinit KnownField<std::int32_t> redefinition_count{"java/lang/Class", "classRedefinedCount"};

/// One redefinition at a time merges pools and commits. Its holder reaches safepoints, so threads wait for it blocked.
std::mutex commit_lock;

constinit Mutex arenas_lock{LockRank::kLeaf};
std::multimap<const Class*, std::unique_ptr<Arena>> arenas GW_GUARDED_BY(arenas_lock);

void free_arenas(const FreeingMetadata& freeing) {
  const Locked locked(arenas_lock);
  for (const Class* type : freeing.classes) arenas.erase(type);
}

void adopt_arena(const Class& type, std::unique_ptr<Arena> arena) {
  static std::once_flag subscribed;
  std::call_once(subscribed, Channel<FreeingMetadata>::subscribe, free_arenas);
  const Locked locked(arenas_lock);
  arenas.emplace(&type, std::move(arena));
}

void check(bool condition, RedefinitionError error) {
  if (!condition) refuse(error);
}

const MethodInfo* counterpart_of(const MethodInfo& method, const ClassFile& file) {
  for (const MethodInfo& other : file.methods) {
    if (other.name == method.name && other.descriptor == method.descriptor) return &other;
  }
  return nullptr;
}

std::vector<std::string_view> names_of(const ClassFile& file, std::span<const PoolIndex> classes, bool is_ordered) {
  std::vector<std::string_view> names;
  for (const PoolIndex index : classes) names.push_back(index == 0 ? "" : file.pool.text_of(index));
  if (!is_ordered) std::ranges::sort(names);
  return names;
}

void check_schema(const ClassFile& present, const ClassFile& revised) {
  const auto has_same_list = [&](auto member, bool is_ordered) {
    return names_of(present, present.*member, is_ordered) == names_of(revised, revised.*member, is_ordered);
  };
  const auto has_same_class = [&](auto member) {
    return names_of(present, {&(present.*member), 1}, true) == names_of(revised, {&(revised.*member), 1}, true);
  };
  const auto is_same_member = [](const MemberInfo& a, const MemberInfo& b) {
    return a.name == b.name && a.descriptor == b.descriptor && a.access.bits == b.access.bits;
  };
  check(has_same_class(&ClassFile::this_class), kWrongName);
  check(has_same_class(&ClassFile::super_class) && has_same_list(&ClassFile::interfaces, true), kHierarchy);
  check(present.access.bits == revised.access.bits, kClassModifiers);
  check(has_same_class(&ClassFile::nest_host) && has_same_list(&ClassFile::nest_members, false) &&
            has_same_list(&ClassFile::permitted_subclasses, false) &&
            std::ranges::equal(present.record_components, revised.record_components, is_same_member),
        kClassAttribute);
  check(std::ranges::equal(present.fields, revised.fields, is_same_member), kFields);
  for (const MethodInfo& method : revised.methods) {
    const MethodInfo* old = counterpart_of(method, present);
    check(old != nullptr, kMethodAdded);
    check(is_same_member(*old, method), kMethodModifiers);
  }
  check(present.methods.size() == revised.methods.size(), kMethodDeleted);
}

/// One class's way to its new version.
class Change {
 public:
  explicit Change(Redefinition& request) : request_(request), type_(*request.type), arena_(*request.arena) {}

  /// May load classes, and so run agents.
  void read() {
    if (std::ranges::equal(request_.bytes, type_.file->bytes)) return;
    try {
      revised_ = &parse_class_file(
          request_.bytes, arena_,
          {.name = type_.name, .read_hints = type_.loader->is_trusted(), .enable_preview = options().enable_preview});
    } catch (const FormatError& error) {
      refuse(error.kind == FormatError::Kind::kUnsupportedVersion ? kUnsupportedVersion : kMalformed);
    }
    check(revised_->name() == type_.name, kWrongName);
    publish([&] { return ClassParsed{revised_, type_.loader, type_.super, arena_}; });
    check_schema(*type_.file, *revised_);
    check_code();
  }

  /// Makes the class's next file, whose methods are in the order of its own.
  void merge() {
    if (revised_ == nullptr) return;
    const PoolMerger merger(*type_.file, *revised_);
    const Revision* revision = arena_.make<Revision>(revised_, arena_.copy(merger.map()));
    const std::span<MethodInfo> methods = arena_.copy(type_.file->methods);
    for (MethodInfo& method : methods) {
      if (method.code == nullptr) continue;
      Code* code = arena_.make<Code>(*counterpart_of(method, *revised_)->code);
      if (!merger.are_equivalent(*method.code, *code)) changed_.insert(&method);
      code->revision = revision;
      method.code = code;
    }
    merged_ = arena_.make<ClassFile>(*type_.file);
    merger.copy_into(*merged_, arena_);
    merged_->methods = methods;
    merged_->bytes = revised_->bytes;
    merged_->source_file = merger.map()[revised_->source_file];
    merged_->source_debug_extension = revised_->source_debug_extension;
  }

  /// In the pause.
  void commit(std::vector<Body*>& new_bodies) {
    ++redefinition_count.in(type_.mirror());
    if (merged_ != nullptr) replace_file(new_bodies);
    const Bytes next_start = request_.retransformable_bytes;
    const bool has_new_start = !next_start.empty() && !std::ranges::equal(next_start, type_.retransformable_bytes);
    if (has_new_start) type_.retransformable_bytes = next_start;
    if (merged_ != nullptr || has_new_start) adopt_arena(type_, std::move(request_.arena));
  }

 private:
  void check_code() {
    try {
      link(type_);
      verify(type_, *revised_);
      for (const MethodInfo& method : revised_->methods) {
        if (method.code != nullptr) translate(*revised_, method);
      }
    } catch (const JavaException&) {
      if (is_error(Thread::current().thrown, errors::kOutOfMemory)) throw;
      take_thrown();
      refuse(kFailsVerification);
    } catch (const MalformedCode&) {
      refuse(kFailsVerification);
    }
  }

  void replace_file(std::vector<Body*>& new_bodies) {
    auto* resolved = static_cast<std::atomic<Word>*>(arena_.allocate(merged_->pool.entries.size() * kWordSize));
    for (std::size_t i = 0; i < type_.file->pool.entries.size(); ++i) resolved[i] = type_.resolved_constants[i].load();
    type_.resolved_constants = resolved;
    type_.file = merged_;
    for (std::size_t i = 0; i < merged_->methods.size(); ++i) {
      Method& method = type_.methods[i];
      const MethodInfo* old_info = std::exchange(method.info, &merged_->methods[i]);
      Body* old = method.body;
      if (old == nullptr || old->is_intrinsic || !changed_.contains(method.info)) continue;
      make_obsolete(*old, old_info);
      new_bodies.push_back(&translate_with_probes(method));
    }
  }

  void make_obsolete(Body& body, const MethodInfo* info) {
    Method& obsolete = *new (type_.allocate(sizeof(Method))) Method{};
    obsolete.holder = &type_;
    obsolete.info = info;
    body.method = &obsolete;
    for (const Op& op : body.code.ops) {
      if (op.code == Opcode::kProbe) probe_at(body, op).method = &obsolete;
    }
  }

  Redefinition& request_;
  Class& type_;
  Arena& arena_;
  /// Both stay null if the class has these very bytes already.
  const ClassFile* revised_ = nullptr;
  ClassFile* merged_ = nullptr;
  std::set<const MethodInfo*> changed_;
};

}  // namespace

void redefine(std::span<Redefinition> redefinitions) {
  // Of a class that is named twice, the last version counts.
  std::map<const Class*, Change> changes;
  for (Redefinition& request : redefinitions) {
    changes.erase(request.type);
    changes.try_emplace(request.type, request).first->second.read();
  }

  std::unique_lock committing(commit_lock, std::defer_lock);
  {
    const BlockedScope blocked;
    committing.lock();
  }
  for (auto& [type, change] : changes) change.merge();
  pause_all([&] {
    std::vector<Body*> bodies;
    for (auto& [type, change] : changes) change.commit(bodies);
    replace_bodies_in_pause(bodies);
  });
}

}  // namespace godwit::vm
