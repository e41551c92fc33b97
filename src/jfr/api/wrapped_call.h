// For a builtin that adds to what a method of the class library does.
#pragma once

#include <vector>

#include "vm/code/body.h"
#include "vm/frames/call.h"
#include "vm/objects/handle.h"

namespace godwit::jfr {

/// Keeps a call's arguments across safepoints.
class WrappedCall {
 public:
  WrappedCall(vm::Method& method, const Word* arguments)
      : method_(method), words_(arguments, arguments + method.info->arguments.size()), objects_(words_.size()) {
    for (std::size_t index = 0; index < words_.size(); ++index) {
      if (method.info->arguments[index] == vm::Type::kRef)
        objects_[index] = vm::Handle(pointer_to<vm::Object>(words_[index]));
    }
  }

  /// The receiver is the first.
  vm::Handle object(std::size_t index) const { return objects_[index]; }

  /// Runs the method's own bytecode.
  Word proceed() {
    // A builtin has no JNI function, so that place keeps the copy.
    if (method_.jni_function == nullptr) method_.jni_function = &vm::copy_with_bytecode(method_);
    for (std::size_t index = 0; index < words_.size(); ++index) {
      if (objects_[index]) words_[index] = address_of(objects_[index].get());
    }
    return vm::call_java(*static_cast<vm::Method*>(method_.jni_function.load()), words_);
  }

 private:
  vm::Method& method_;
  std::vector<Word> words_;
  std::vector<vm::Handle> objects_;
};

template <Word (*kWrapper)(WrappedCall&)>
Word wrapped(vm::Method& method, const Word* arguments) {
  WrappedCall call(method, arguments);
  return kWrapper(call);
}

}  // namespace godwit::jfr
