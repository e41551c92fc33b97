// The class library's hooks for an archive of objects and of generated classes, which the start-up image serves.
#include "base/options.h"
#include "classlib/system/registration.h"
#include "vm/events.h"
#include "vm/image/class_image.h"
#include "vm/image/object_image.h"
#include "vm/image/spun_classes.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::kBuiltin;

std::int32_t status() {
  constexpr std::int32_t kOffersLambdas = 1 << 0;
  constexpr std::int32_t kKeepsBootLayer = 1 << 2;
  constexpr std::int32_t kLogsLambdaForms = 1 << 3;
  constexpr std::int32_t kAsksForLambdas = 1 << 4;
  if (options().image_to_write == ImagePart::kObjects) return kKeepsBootLayer;
  if (options().image_to_write == ImagePart::kClasses) return kOffersLambdas | kLogsLambdaForms;
  return vm::has_class_image() ? kAsksForLambdas : 0;
}

vm::Object* find_lambda(Handle caller, Handle name, Handle factory, Handle method, Handle target, Handle dynamic) {
  return vm::define_lambda_from_image({caller, name, factory, method, target, dynamic});
}

void add_lambda(Handle caller, Handle name, Handle factory, Handle method, Handle target, Handle dynamic, Handle made) {
  vm::add_lambda_to_image({caller, name, factory, method, target, dynamic}, made.get());
}

void initialize_from_archive(vm::Object* mirror) { vm::set_fields_from_image(vm::Class::from_mirror(mirror)); }

}  // namespace

void register_archive_hooks() {
  register_builtins("jdk/internal/misc/CDS", {
                                                 {"getCDSConfigStatus", kBuiltin<status>},
                                                 {"initializeFromArchive", kBuiltin<initialize_from_archive>},
                                                 {"defineArchivedModules", kBuiltin<vm::define_modules_from_image>},
                                                 {"getRandomSeedForDumping", do_nothing},
                                                 {"needsClassInitBarrier0", do_nothing},
                                             });
  vm::register_builtin("jdk/internal/misc/CDS", "logLambdaFormInvoker", "(Ljava/lang/String;)V",
                       kBuiltin<vm::note_lambda_form>);
  register_builtins("java/lang/invoke/LambdaProxyClassArchive",
                    {{"findFromArchive", kBuiltin<find_lambda>}, {"addToArchive", kBuiltin<add_lambda>}});
  if (options().image_to_write == ImagePart::kClasses) {
    Channel<vm::ExitRequested>::subscribe([](const vm::ExitRequested& /*event*/) { vm::finish_spinning(); });
  }
}

}  // namespace godwit::classlib
