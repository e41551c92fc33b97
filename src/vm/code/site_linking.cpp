#include "vm/code/site_linking.h"

#include "base/mutex.h"
#include "base/text/format.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/invoke/linkage.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/finalizers.h"

namespace godwit::vm {
namespace {

/// Picks the first of several threads that link one call site.
constinit Mutex call_site_lock{LockRank::kCallSites};

class SiteLinker {
 public:
  SiteLinker(Body& body, const Op& op)
      : method_(*body.method),
        from_(*method_.holder),
        op_(op),
        site_(body.site(op)),
        index_(body.code.origins[body.code.index_of(&op)].pool_index) {}

  Word link() {
    switch (op_.code) {
      case Opcode::kGetField: return link_field_access(Bytecode::kGetfield);
      case Opcode::kPutField: return link_field_access(Bytecode::kPutfield);
      case Opcode::kGetStatic: return link_field_access(Bytecode::kGetstatic);
      case Opcode::kPutStatic: return link_field_access(Bytecode::kPutstatic);
      case Opcode::kInvokeStatic: return link_call(Bytecode::kInvokestatic);
      case Opcode::kInvokeSpecial: return link_call(Bytecode::kInvokespecial);
      case Opcode::kInvokeVirtual: return link_call(Bytecode::kInvokevirtual);
      case Opcode::kInvokeInterface: return link_call(Bytecode::kInvokeinterface);
      case Opcode::kLoadAppendix: return link_call_site();
      case Opcode::kLoadConstant: return remember(address_of(&resolve_constant(from_, index_)));
      case Opcode::kNew: {
        Class& type = resolve_class(from_, index_);
        prepare_to_instantiate(type, false);
        return remember_once_initialized(type, address_of(&type));
      }
      case Opcode::kNewArray: {
        Class& element = op_.type == Type::kRef ? resolve_class(from_, index_) : primitive_class(op_.type);
        return remember(address_of(&element.array_class()));
      }
      default: return remember(address_of(&resolve_class(from_, index_)));
    }
  }

 private:
  const ConstantPool& pool() const { return from_.file->pool; }

  Word remember(Word value) {
    site_.value.store(value, std::memory_order_release);
    return value;
  }

  /// While this thread is still initialising the class, other threads must come here and wait.
  Word remember_once_initialized(Class& type, Word value, Field* field = nullptr) {
    initialize(type);
    if (type.is_initialized()) {
      site_.field = field;
      return remember(value);
    }
    site_.early_value = value;
    site_.awaited_class = address_of(&type);
    return value;
  }

  MemberReference reference(Bytecode use) const {
    const auto [name, descriptor] = pool().name_and_type_of(index_);
    return {.type = &resolve_class(from_, pool().class_of(index_)),
            .name = name,
            .descriptor = descriptor,
            .use = use,
            .from = &from_,
            .names_interface = pool().tag(index_) == Tag::kInterfaceMethodRef,
            .from_method = &method_};
  }

  Word link_field_access(Bytecode use) {
    Field& field = link_field(reference(use));
    site_.is_volatile = field.is(Access::kVolatile);
    if (field.is(Access::kStatic)) return remember_once_initialized(*field.holder, field.offset, &field);
    site_.field = &field;
    return remember(field.offset);
  }

  Word link_call(Bytecode use) {
    const MemberReference named = reference(use);
    Method* target = &link_method(named);
    if (is_signature_polymorphic(*target)) {
      if (!is_linker(*target)) throw_unimplemented(format("calling {} through a subclass", target->describe()));
      target = &linker_instance(*target, named.descriptor);
    }
    if (use == Bytecode::kInvokestatic) return remember_once_initialized(*target->holder, address_of(target));
    return remember(address_of(&with_finalizer_check(*target, &from_)));
  }

  Word link_call_site() {
    const bool is_dynamic = pool().tag(index_) == Tag::kInvokeDynamic;
    if (site_.error == nullptr) {
      try {
        settle(is_dynamic ? link_dynamic_call(from_, index_) : link_polymorphic_site());
      } catch (const JavaException&) {
        const Handle error = take_thrown();
        if (!is_dynamic || !is_error(error.get(), errors::kLinkage)) throw_object(error.get());
        settle_as_failed(error);
      }
    }
    if (site_.error != nullptr) throw_object(site_.error->load());
    return site_.value;
  }

  CallSiteLink link_polymorphic_site() const {
    const MemberReference named = reference(Bytecode::kInvokevirtual);
    return link_polymorphic_call(from_, link_method(named), named.descriptor);
  }

  bool is_settled() const { return site_.value != 0 || site_.error != nullptr; }

  void settle(const CallSiteLink& link) {
    link.target->holder->hold();
    initialize(*link.target->holder);
    const Locked locked(call_site_lock);
    if (is_settled()) return;
    (&site_)[1].value = address_of(link.target);
    from_.keep_alive(*link.target->holder);
    remember(address_of(from_.add_root(link.appendix.get())));
  }

  void settle_as_failed(Handle error) {
    const Locked locked(call_site_lock);
    if (!is_settled()) site_.error = from_.add_root(error.get());
  }

  Method& method_;
  Class& from_;
  const Op& op_;
  Site& site_;
  PoolIndex index_;
};

}  // namespace

Word link_site(Body& body, const Op& op) { return SiteLinker(body, op).link(); }

}  // namespace godwit::vm
