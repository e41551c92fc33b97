#include "vm/classes/loading/constraints.h"

#include <functional>
#include <map>

#include "base/mutex.h"

namespace godwit::vm {
namespace {

/// A node of a union-find forest, in which a tree is a group of loaders that must agree on one name. A node outlives
/// its loader for as long as it leads others to their root.
struct Agreement {
  std::shared_ptr<Agreement> parent;
  const Class* type = nullptr;  // Only a root's counts.
};

using Group = std::shared_ptr<Agreement>;
using AgreementsByName = std::map<std::string, Group, std::less<>>;

/// Points `member` straight at its root.
const Group& root_of(Group& member) {
  while (member->parent != nullptr) {
    if (member->parent->parent != nullptr) member->parent = Group(member->parent->parent);
    member = Group(member->parent);
  }
  return member;
}

constinit Mutex constraints_lock{LockRank::kClassTable};

std::map<const Loader*, AgreementsByName>& agreements() GW_REQUIRES(constraints_lock) {
  static std::map<const Loader*, AgreementsByName> table;
  return table;
}

Group find_group(const Loader& loader, std::string_view name) GW_REQUIRES(constraints_lock) {
  const auto names = agreements().find(&loader);
  if (names == agreements().end()) return nullptr;
  const auto found = names->second.find(name);
  return found == names->second.end() ? nullptr : root_of(found->second);
}

Group group_of(Loader& loader, std::string_view name) GW_REQUIRES(constraints_lock) {
  if (Group group = find_group(loader, name)) return group;
  const Agreement alone{.parent = nullptr, .type = loader.find_loaded(name)};
  return agreements()[&loader].emplace(name, std::make_shared<Agreement>(alone)).first->second;
}

bool unite(std::string_view name, Loader& first, Loader& second) {
  const Class* loaded = first.find_loaded(name);
  if (loaded != nullptr && loaded == second.find_loaded(name)) return true;

  const Locked locked(constraints_lock);
  const Group one = group_of(first, name);
  const Group other = group_of(second, name);
  if (one == other) return true;
  if (one->type != nullptr && other->type != nullptr && one->type != other->type) return false;
  if (other->type == nullptr) other->type = one->type;
  one->parent = other;
  return true;
}

/// The first class in the descriptor that `is_wanted`. Those in the java packages are passed over: only the JDK can
/// define them, and it defines each once.
std::optional<std::string_view> find_class_name(std::string_view descriptor,
                                                FunctionRef<bool(std::string_view)> is_wanted) {
  for (std::size_t start = descriptor.find('L'); start != std::string_view::npos;) {
    const std::size_t end = descriptor.find(';', start);
    const std::string_view name = descriptor.substr(start + 1, end - start - 1);
    if (!name.starts_with("java/") && is_wanted(name)) return name;
    start = descriptor.find('L', end);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string_view> impose_constraints(std::string_view descriptor, Loader& first, Loader& second) {
  if (&first == &second) return std::nullopt;
  return find_class_name(descriptor, [&](std::string_view name) { return !unite(name, first, second); });
}

bool needs_constraints(std::string_view descriptor) {
  return find_class_name(descriptor, [](std::string_view /*name*/) { return true; }).has_value();
}

const Class* record_unless_constrained(Loader& loader, Class& type, FunctionRef<bool()> record) {
  const Locked locked(constraints_lock);
  const Group group = find_group(loader, type.name);
  if (group != nullptr && group->type != nullptr && group->type != &type && loader.find_loaded(type.name) == nullptr) {
    return group->type;
  }
  if (record() && group != nullptr) group->type = &type;
  return nullptr;
}

void drop_dead_constraints(std::span<Loader* const> dead_loaders) {
  const Locked locked(constraints_lock);
  for (const Loader* loader : dead_loaders) agreements().erase(loader);
  for (auto& [loader, names] : agreements()) {
    for (auto& [name, member] : names) {
      Agreement& root = *root_of(member);
      if (root.type != nullptr && root.type->is_dead()) root.type = nullptr;
    }
  }
}

}  // namespace godwit::vm
