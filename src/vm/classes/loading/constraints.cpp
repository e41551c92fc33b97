#include "vm/classes/loading/constraints.h"

#include <functional>
#include <map>

#include "base/mutex.h"

namespace godwit::vm {
namespace {

/// A node of a union-find forest, in which a tree is a group of loaders that must agree on one name.
struct Agreement {
  Agreement* parent = nullptr;
  const Class* type = nullptr;  // Only a root's counts.

  Agreement& root() {
    Agreement* top = this;
    while (top->parent != nullptr) top = top->parent;
    for (Agreement* node = this; node != top;) node = std::exchange(node->parent, top);
    return *top;
  }
};

using AgreementsByName = std::map<std::string, Agreement, std::less<>>;

constinit Mutex constraints_lock{LockRank::kClassTable};

std::map<const Loader*, AgreementsByName>& agreements() GW_REQUIRES(constraints_lock) {
  static auto& table = *new std::map<const Loader*, AgreementsByName>();
  return table;
}

Agreement* find_group(const Loader& loader, std::string_view name) GW_REQUIRES(constraints_lock) {
  const auto names = agreements().find(&loader);
  if (names == agreements().end()) return nullptr;
  const auto found = names->second.find(name);
  return found == names->second.end() ? nullptr : &found->second.root();
}

Agreement& group_of(Loader& loader, std::string_view name) GW_REQUIRES(constraints_lock) {
  if (Agreement* group = find_group(loader, name)) return *group;
  return agreements()[&loader].emplace(name, Agreement{.type = loader.find_loaded(name)}).first->second;
}

bool unite(std::string_view name, Loader& first, Loader& second) {
  const Class* loaded = first.find_loaded(name);
  if (loaded != nullptr && loaded == second.find_loaded(name)) return true;

  const Locked locked(constraints_lock);
  Agreement& one = group_of(first, name);
  Agreement& other = group_of(second, name);
  if (&one == &other) return true;
  if (one.type != nullptr && other.type != nullptr && one.type != other.type) return false;
  if (other.type == nullptr) other.type = one.type;
  one.parent = &other;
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
  Agreement* group = find_group(loader, type.name);
  if (group != nullptr && group->type != nullptr && group->type != &type && loader.find_loaded(type.name) == nullptr) {
    return group->type;
  }
  if (record() && group != nullptr) group->type = &type;
  return nullptr;
}

}  // namespace godwit::vm
