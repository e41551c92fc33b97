// Resolution of constants. Each class has a word for each entry of its pool, which is written once:
//
//    0                    not yet resolved
//    Class*               a class
//    gc::Slot*            the root of any other constant
//    gc::Slot* | kFailed  the root of the LinkageError with which resolution failed
#include "vm/classes/resolution.h"

#include "vm/classes/linking/access.h"
#include "vm/classes/recursion.h"
#include "vm/invoke/linkage.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"
#include "vm/objects/throwable.h"

namespace godwit::vm {
namespace {

constexpr Word kFailed = 1;

constinit KnownMethod throwable_constructor{"java/lang/Throwable", "<init>",
                                            "(Ljava/lang/String;Ljava/lang/Throwable;)V"};

/// Throws a copy, so that the stack trace is of this attempt. Only the JDK's errors are known to be safe to copy.
[[noreturn]] void throw_again(gc::Slot& failure) {
  const HandleScope scope;
  const Handle original(failure.load());
  Class& type = Class::of(original.get());
  if (!type.loader->is_boot()) throw_object(original.get());
  const Handle copy(allocate_instance(type));
  Object* cause = known::throwable_cause.get(original.get());
  throwable_constructor.call(copy, Handle(known::throwable_message.get(original.get())),
                             Handle(cause == original.get() ? nullptr : cause));
  throw_object(copy.get());
}

gc::Slot* root_in(Word entry) { return pointer_to<gc::Slot>(entry & ~kFailed); }

/// The entry's word, which is the first that any thread's `attempt` gave.
Word resolve_once(Class& from, PoolIndex index, FunctionRef<Word()> attempt) {
  Word first = from.resolved_constants[index].load(std::memory_order_acquire);
  if (first == 0) {
    check_recursion_depth();
    const HandleScope scope;
    Word outcome = 0;
    Handle error;
    try {
      outcome = attempt();
    } catch (const JavaException&) {
      error = take_thrown();
      if (!is_error(error.get(), errors::kLinkage)) throw_object(error.get());
      outcome = address_of(from.add_root(error.get())) | kFailed;
    }
    // A redefinition during the attempt has given the class other words.
    if (from.resolved_constants[index].compare_exchange_strong(first, outcome)) {
      if (error) throw_object(error.get());
      return outcome;
    }
  }
  if ((first & kFailed) != 0) throw_again(*root_in(first));
  return first;
}

}  // namespace

Class& resolve_class(Class& from, PoolIndex index) {
  if (Class* type = resolved_class_or_null(from, index)) return *type;
  return *pointer_to<Class>(resolve_once(from, index, [&] {
    const std::string_view name = from.file->pool.text_of(index);
    // No loader can find a hidden class, so this is its only way to name itself.
    if (name == from.file->name()) return address_of(&from);
    Class& type = from.loader->load(name);
    check_access(from, type);
    return address_of(&type);
  }));
}

Class* resolved_class_or_null(const Class& from, PoolIndex index) {
  const Word entry = from.resolved_constants[index].load(std::memory_order_acquire);
  return (entry & kFailed) != 0 ? nullptr : pointer_to<Class>(entry);
}

gc::Slot& resolve_constant(Class& from, PoolIndex index) {
  const ConstantPool& pool = from.file->pool;
  if (pool.tag(index) == Tag::kClass) return *resolve_class(from, index).mirror_slot;
  return *root_in(resolve_once(from, index, [&] {
    const bool is_string = pool.tag(index) == Tag::kString;
    return address_of(from.add_root(is_string ? intern(pool.text_of(index)) : make_invoke_constant(from, index)));
  }));
}

}  // namespace godwit::vm
