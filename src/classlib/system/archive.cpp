// The class library's hooks for an archive of objects, which the start-up image serves.
#include "base/options.h"
#include "classlib/system/registration.h"
#include "vm/image/object_image.h"

namespace godwit::classlib {
namespace {

using vm::kBuiltin;

/// The library then keeps its boot layer where the image's writer can find it.
std::int32_t status() {
  constexpr std::int32_t kIsDumpingStaticArchive = 1 << 2;
  return options().image_to_write == ImagePart::kObjects ? kIsDumpingStaticArchive : 0;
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
}

}  // namespace godwit::classlib
