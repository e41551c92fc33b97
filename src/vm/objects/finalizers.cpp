#include "vm/objects/finalizers.h"

#include "base/options.h"
#include "vm/code/body.h"
#include "vm/code/builtins.h"
#include "vm/code/compiled/dependencies.h"
#include "vm/code/entry_points.h"
#include "vm/objects/known.h"

namespace godwit::vm {
namespace {

constinit KnownMethod register_in_java{"java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"};

Method& stand_in_for(const Method& constructor) {
  static Method stand_in{.entry = entry_points().native,
                         .body = nullptr,
                         .holder = constructor.holder,
                         .info = constructor.info,
                         .dispatch_index = 0,
                         .dispatch = Dispatch::kDirect,
                         .overridden = false,
                         .native_body = kBuiltin<register_finalizer>,
                         .native_calls = {},
                         .id_place = 0,
                         .jni_function = nullptr};
  return stand_in;
}

}  // namespace

void prepare_for_finalizable(Class& type) {
  if (!type.has_finalizer || type.super->has_finalizer) return;
  Class* root = &type;
  while (root->super->super != nullptr) root = root->super;
  // Its constructors may be linked already. Those that are linked from now on see the mark.
  root->constructs_finalizable = true;
  std::vector<Body*> unlinked;
  for (Method& method : root->methods) {
    const Body* body = method.body;
    if (method.is_constructor() && body != nullptr) unlinked.push_back(&Body::create(method, body->code));
  }
  if (!unlinked.empty()) replace_bodies(unlinked);
}

Method& with_finalizer_check(Method& target, const Class* caller) {
  if (target.holder->super != nullptr || !target.is_constructor()) return target;
  return caller == nullptr || caller->constructs_finalizable ? stand_in_for(target) : target;
}

void register_finalizer(Handle object) {
  if (Class::of(object.get()).has_finalizer && options().finalization) register_in_java.call(object);
}

}  // namespace godwit::vm
