#include "jfr/leaks/chains.h"

#include "base/text/format.h"
#include "vm/classes/loader.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/frames/locations.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"

namespace godwit::jfr {
namespace {

using vm::Class;
using vm::Object;
using Load = FunctionRef<Object*(gc::Slot&)>;

/// By name, since the collector's thread may load no class.
bool descends_from(const Object& object, std::string_view boot_class) {
  for (const Class* type = &Class::of(&object); type != nullptr; type = type->super) {
    if (type->name == boot_class && type->loader->is_boot()) return true;
  }
  return false;
}

bool is_mirror(const Object& object) { return &Class::of(&object) == &vm::known::class_class.get(); }

template <typename Predicate>
const vm::Field* find_field(const Class* type, Predicate is_wanted) {
  for (; type != nullptr; type = type->super) {
    for (const vm::Field& field : type->fields) {
      if (is_wanted(field)) return &field;
    }
  }
  return nullptr;
}

template <typename T>
T& field_in(Object& object, std::string_view holder, std::string_view name) {
  const auto is_wanted = [&](const vm::Field& field) { return field.name() == name && field.holder->name == holder; };
  return object.at<T>(find_field(&Class::of(&object), is_wanted)->offset);
}

/// Its field `name`, of class String.
std::string name_in(Object& object, std::string_view holder, Load load) {
  constexpr std::size_t kLongest = 200;
  constexpr std::string_view kString = "java/lang/String";
  Object* string = load(field_in<gc::Slot>(object, holder, "name"));
  auto* value =
      static_cast<vm::Array*>(string == nullptr ? nullptr : load(field_in<gc::Slot>(*string, kString, "value")));
  if (value == nullptr) return {};
  const std::span<std::uint8_t> bytes = value->elements<std::uint8_t>();
  const bool is_latin1 = field_in<std::uint8_t>(*string, kString, "coder") == 0;
  const std::u16string text = is_latin1 ? std::u16string(bytes.begin(), bytes.end())
                                        : std::u16string(value->elements<char16_t>().data(), bytes.size() / 2);
  return vm::encode_modified_utf8(text.substr(0, kLongest));
}

/// In modified UTF-8.
std::string describe(Object& object, Load load) {
  if (is_mirror(object)) return "Class Name: " + Class::from_mirror(&object).java_name();
  if (descends_from(object, "java/lang/Thread")) return "Thread Name: " + name_in(object, "java/lang/Thread", load);
  if (descends_from(object, "java/lang/ThreadGroup")) {
    return "Thread Group: " + name_in(object, "java/lang/ThreadGroup", load);
  }
  const vm::Field* size = find_field(&Class::of(&object), [](const vm::Field& field) {
    return field.name() == "size" && field.type == vm::Type::kInt && !field.is(vm::Access::kStatic);
  });
  return size == nullptr ? "" : format("Size: {}", object.at<std::int32_t>(size->offset));
}

void name_slot(Object& holder, const gc::Slot& slot, NamedObject& held) {
  const Class& type = Class::of(&holder);
  const Address offset = address_of(&slot) - address_of(&holder);
  const bool is_inside = offset < holder.size();
  if (is_inside && type.is_array()) {
    held.index = (offset - vm::Array::kDataOffset) / kWordSize;
    return;
  }
  // A static field's offset is its address.
  const Class* owner = !is_inside && is_mirror(holder) ? &Class::from_mirror(&holder) : &type;
  const Address place = is_inside ? offset : address_of(&slot);
  if (const vm::Field* field = find_field(owner, [&](const vm::Field& each) { return each.offset == place; })) {
    held.field = field->name();
    held.modifiers = field->info->access.bits;
  } else if (is_inside) {
    held.field = "<internal>";
  } else if (&slot == type.keeper) {
    held.field = "<class>";
  } else {
    held.field = is_mirror(holder) ? "<constant>" : "<loaded>";
  }
}

/// Those of a mortal class are among the roots that its mirror owns anyway.
void for_each_static_field(const Class& type, gc::SlotVisitor visit) {
  if (type.is_mortal()) return;
  for (const vm::Field& field : type.fields) {
    if (field.type == vm::Type::kRef && field.is(vm::Access::kStatic)) visit(*pointer_to<gc::Slot>(field.offset));
  }
}

const vm::Method* method_of(const vm::Frame& frame) {
  return (frame.kind() == vm::Frame::Kind::kCompiled ? frame.code().body() : *frame.interpreted().body).method;
}

}  // namespace

NamedObject name_object(Object& object, Load load) {
  NamedObject named{.address = address_of(&object), .type = &Class::of(&object)};
  named.description = vm::to_standard_utf8(describe(object, load));
  if (named.type->is_array()) named.length = static_cast<vm::Array&>(object).length;
  return named;
}

void Chains::search(std::span<gc::Slot* const> weak_roots, Nanos cutoff) {
  targets = weak_roots;
  time_limit = cutoff;
  vm::for_each_loader([&](vm::Loader& loader) {
    loader.for_each_class(
        [&](Class& type) { for_each_static_field(type, [&](gc::Slot& slot) { static_fields_.insert(&slot); }); });
  });
  vm::heap().find_paths(*this);
}

void Chains::visit_static_fields(Object& owner, gc::SlotVisitor visit) {
  if (is_mirror(owner)) for_each_static_field(Class::from_mirror(&owner), visit);
}

Word Chains::add_place(StackPlace place) {
  const Locked locked(places_lock_);
  return address_of(&places_.emplace_back(std::move(place)));
}

// An object that is visited twice keeps its first name.
Word Chains::name_stack_roots(gc::Mutator& mutator, FunctionRef<void(Object*, Word)> visit) {
  auto& thread = static_cast<vm::Thread&>(mutator);
  const auto identity = thread.identity();
  for (auto frame = vm::Frame::top(thread); frame.kind() != vm::Frame::Kind::kEnd; frame = frame.caller()) {
    Word name = 0;
    vm::for_each_reference(frame, [&](Word& reference) {
      if (name == 0) name = add_place({identity, method_of(frame), "Stack Variable"});
      visit(pointer_to<Object>(reference), name);
    });
  }
  const Word handles = add_place({identity, nullptr, "Local JNI Handle"});
  const Word rest = add_place({identity, nullptr, "Handle Area"});
  thread.handles.visit([&](Object*& object) { visit(object, handles); });
  thread.visit_roots([&](Object*& object) { visit(object, rest); });
  return rest;
}

NamedRoot Chains::name_root(const gc::Edge& last) {
  if (last.root.kind == gc::Root::Kind::kNative) return {"", "Global JNI Handles", "Global JNI Handle"};
  if (last.root.kind == gc::Root::Kind::kStack) {
    const auto& [thread, frame, type] = *pointer_to<StackPlace>(last.root.key);
    std::string text = thread == nullptr ? "A thread of the VM" : "Thread Name: " + thread->name;
    if (frame != nullptr) text += format(", in {}.{}", frame->holder->java_name(), frame->name());
    return {vm::to_standard_utf8(text), "Threads", type};
  }
  constexpr std::string_view kHandle = "Global Object Handle";
  if (is_mirror(*last.object)) {
    const std::string& label = Class::from_mirror(last.object).loader->label();
    return {vm::to_standard_utf8("Class Loader: " + label), "Class Loader Data", kHandle};
  }
  if (descends_from(*last.object, "java/lang/ClassLoader")) return {"", "Class Loader Data", kHandle};
  return {"", descends_from(*last.object, "java/lang/Thread") ? "Threads" : "Universe", kHandle};
}

const NamedObject& Chains::name_chain(const gc::Edge& first, const gc::FoundPaths& paths) {
  std::vector<const gc::Edge*> unnamed;
  for (const gc::Edge* edge = &first; edge != nullptr && !named_.contains(edge); edge = edge->holder) {
    unnamed.push_back(edge);
  }
  for (; !unnamed.empty(); unnamed.pop_back()) {
    const gc::Edge& edge = *unnamed.back();
    NamedObject& named = objects_.emplace_back(name_object(*edge.object, paths.load));
    named_[&edge] = &named;
    if (edge.holder == nullptr) {
      named.root = &roots_.emplace_back(name_root(edge));
      continue;
    }
    named.holder = named_.at(edge.holder);
    named.root = named.holder->root;
    named.skipped = edge.skipped;
    name_slot(*edge.holder->object, *edge.slot, named);
  }
  return *named_.at(&first);
}

void Chains::report(const gc::FoundPaths& paths) {
  is_complete_ = paths.is_complete;
  for (const gc::Edge* chain : paths.chains) found_.push_back(chain == nullptr ? nullptr : &name_chain(*chain, paths));
}

}  // namespace godwit::jfr
