#include "vm/verifier/type_system.h"

#include <algorithm>

#include "base/text/format.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/descriptor.h"

namespace godwit::vm::verifier {
namespace {

using Kind = SlotType::Kind;

/// How often a component can be taken and still be a reference.
std::uint16_t reference_depth(SlotType type) { return type.dimensions - (type.element == Type::kRef ? 0 : 1); }

}  // namespace

TypeSystem::TypeSystem(Class& current, const ClassFile& file)
    : current_(current), file_(file), class_constants_(pool().entries.size()), signatures_(pool().entries.size()) {
  named("java/lang/Object");  // Takes kObjectId.
  current_type_ = current.is_hidden ? exactly(current) : named(current.name);
  classes_[current_type_.id].loaded = &current;
}

SlotType TypeSystem::named(std::string_view name) {
  const auto [place, is_new] = ids_by_name_.try_emplace(name, classes_.size());
  if (is_new) classes_.push_back({name, nullptr});
  return SlotType::object(place->second);
}

SlotType TypeSystem::exactly(Class& type) {
  if (type.super == nullptr) return kObject;
  const auto [place, is_new] = ids_by_class_.try_emplace(&type, classes_.size());
  if (is_new) classes_.push_back({type.name, &type});
  return SlotType::object(place->second);
}

Class& TypeSystem::load(ClassId id) {
  Entry& entry = classes_[id];
  if (entry.loaded == nullptr) entry.loaded = &current_.loader->load(entry.name);
  return *entry.loaded;
}

SlotType TypeSystem::of_descriptor(std::string_view descriptor) {
  const auto dimensions = static_cast<std::uint16_t>(descriptor.find_first_not_of('['));
  const Type element = type_of(descriptor[dimensions]);
  if (element == Type::kRef) {
    return SlotType::object(named(descriptor.substr(dimensions + 1, descriptor.size() - dimensions - 2)).id,
                            dimensions);
  }
  return dimensions == 0 ? SlotType::primitive(element) : SlotType::primitive_array(element, dimensions);
}

SlotType TypeSystem::of_class_constant(PoolIndex index) {
  SlotType& type = class_constants_[index];
  if (type == kTop) {
    const std::string_view name = pool().text_of(index);
    if (name == current_.file->name()) {
      type = current_type_;  // In a descriptor, the same name would not mean a hidden class.
    } else {
      type = name.starts_with('[') ? of_descriptor(name) : named(name);
    }
  }
  return type;
}

Signature TypeSystem::signature_of(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) return {{}, of_descriptor(descriptor)};
  std::size_t count = 0;
  for_each_parameter(descriptor, [&](std::string_view /*parameter*/) { ++count; });
  const std::span<SlotType> parameters = arena_.make_array<SlotType>(count);
  auto next = parameters.begin();
  int slots = 0;
  const std::string_view result = for_each_parameter(descriptor, [&](std::string_view parameter) {
    *next = of_descriptor(parameter);
    slots += next++->slots();
  });
  return {parameters, of_descriptor(result), slots};
}

const Signature& TypeSystem::signature_at(PoolIndex index) {
  const Signature*& signature = signatures_[index];
  if (signature == nullptr) signature = arena_.make<Signature>(signature_of(pool().name_and_type_of(index).descriptor));
  return *signature;
}

bool TypeSystem::is_subtype(SlotType from, SlotType to) {
  if (!from.is_initialized_reference() || to.kind != Kind::kObject) return false;
  if (from == kNull || to == kObject) return true;
  if (to.is_array()) {
    return from.is_reference_array() && to.is_reference_array() && is_assignable(from.component(), to.component());
  }
  const Class& target = load(to.id);
  if (from.is_array() && (!is_lenient || from.is_reference_array()))
    return target.name == "java/lang/Cloneable" || target.name == "java/io/Serializable";
  return target.is_interface() || (!from.is_array() && load(from.id).is_subtype_of(target));
}

SlotType TypeSystem::merge(SlotType first, SlotType second) {
  if (first == second) return first;
  if (!first.is_initialized_reference() || !second.is_initialized_reference()) return kTop;
  if (first == kNull || second == kNull) return first == kNull ? second : first;
  if (first.dimensions == second.dimensions && first.element == Type::kRef && second.element == Type::kRef) {
    return SlotType::object(common_superclass(first.id, second.id).id, first.dimensions);
  }
  return SlotType::object(kObjectId, std::min(reference_depth(first), reference_depth(second)));
}

SlotType TypeSystem::common_superclass(ClassId first, ClassId second) {
  // Object serves for any interface, so the second class need not be loaded then.
  if (first == kObjectId || second == kObjectId || load(first).is_interface()) return kObject;
  Class* common = &load(first);
  const Class& other = load(second);
  while (!other.is_subtype_of(*common)) common = common->super;
  return common == &load(first) ? SlotType::object(first) : exactly(*common);
}

bool TypeSystem::is_direct_superclass(SlotType type) {
  return current_.super != nullptr && type == named(current_.super->name);
}

bool TypeSystem::is_direct_superinterface(SlotType type) {
  return std::ranges::any_of(current_.direct_interfaces, [&](const Class* each) { return type == named(each->name); });
}

bool TypeSystem::is_protected_elsewhere(PoolIndex member) {
  const std::string_view class_name = pool().text_of(pool().class_of(member));
  const Class* ancestor = current_.super;
  while (ancestor != nullptr && ancestor->name != class_name) ancestor = ancestor->super;
  if (ancestor == nullptr) return false;
  Class& owner = load(named(class_name).id);
  if (!current_.is_subtype_of(owner)) return false;

  const auto qualifies = [&](const auto* found) {
    return found != nullptr && found->is(Access::kProtected) && found->holder->package != current_.package;
  };
  const auto [name, descriptor] = pool().name_and_type_of(member);
  return pool().tag(member) == Tag::kFieldRef ? qualifies(find_field(owner, name, descriptor))
                                              : qualifies(find_method(owner, name, descriptor));
}

bool TypeSystem::passes_protected_check(PoolIndex member, SlotType receiver) {
  if (receiver == current_type_ || receiver == kNull || !is_protected_elsewhere(member)) return true;
  // An array's `clone` is public, but old compilers name it in Object.
  if (receiver.is_array()) return pool().name_and_type_of(member).name == "clone";
  return receiver != kObject && is_assignable(receiver, current_type_);
}

std::string TypeSystem::describe(SlotType type) const {
  switch (type.kind) {
    case Kind::kTop: return "an unusable value";
    case Kind::kSecondHalf: return "half of a long or a double";
    case Kind::kReturnAddress: return "a return address";
    case Kind::kUninitializedThis: return "the uninitialized this";
    case Kind::kUninitialized: return format("the uninitialized object from bytecode {}", type.id);
    case Kind::kNull: return "null";
    default: break;
  }
  std::string text =
      type.element == Type::kRef ? dotted(classes_[type.id].name) : std::string(keyword_of(type.element));
  for (int i = 0; i < type.dimensions; ++i) text += "[]";
  return text;
}

}  // namespace godwit::vm::verifier
