#include "vm/classes/loading/definition.h"

#include <cstdio>
#include <optional>
#include <stdexcept>

#include "base/clock.h"
#include "base/options.h"
#include "base/process.h"
#include "base/text/format.h"
#include "vm/classes/building/builder.h"
#include "vm/classes/building/mirror.h"
#include "vm/classes/loading/boot_path.h"
#include "vm/classes/loading/supertypes.h"
#include "vm/classes/messages.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/legality.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/classfile/parser.h"
#include "vm/events.h"
#include "vm/hooks.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/monitors/monitors.h"

namespace godwit::vm {
namespace {

constexpr ErrorName kSecurity{"java/lang/SecurityException"};
constexpr ErrorName kUnsupportedClassVersion{"java/lang/UnsupportedClassVersionError"};

constinit Nanos first_load_time = 0;

ErrorName error_for(FormatError::Kind kind) {
  switch (kind) {
    case FormatError::Kind::kUnsupportedVersion: return kUnsupportedClassVersion;
    case FormatError::Kind::kModuleDescriptor: return errors::kNoClassDefFound;
    default: return errors::kClassFormat;
  }
}

void print_loaded(const Class& type, std::string_view source) {
  const double seconds = static_cast<double>(monotonic_now() - first_load_time) / kNanosPerSecond;
  print_text(stdout, to_standard_utf8(
                         format("[{:.3f}s][info][class,load] {} source: {}\n", seconds, type.java_name(), source)));
}

/// One attempt to define a class. The class has an arena of its own, so an attempt that fails gives its memory back.
class Definition {
 public:
  Definition(Loader& loader, const DefineRequest& request, std::unique_ptr<Arena> arena)
      : loader_(loader), request_(request), arena_(std::move(arena)) {}

  /// `bytes` are in the arena, or `parsed` is made of them. Returns null if the loader turns out to have a class of
  /// this name already.
  Class* run(Bytes bytes, bool is_well_formed, const ClassFile* parsed = nullptr) {
    const HandleScope scope;
    const Bytes given = bytes;
    Bytes retransformable = bytes;
    if (!request_.hidden) {
      godwit::publish([&] {
        return ClassBytesRead{request_.name, &loader_, request_.protection_domain, *arena_, bytes, retransformable};
      });
    }
    const bool is_unchanged = bytes.data() == given.data();
    file_ = parsed != nullptr && is_unchanged ? parsed : &parse(bytes, is_well_formed && is_unchanged);
    name_ = choose_name();
    if (!request_.hidden && loader_.find_loaded(name_) != nullptr) return nullptr;
    Package& package = loader_.package(package_name_of(name_), default_module_of(loader_));
    ClassPlan plan{.name = name_,
                   .file = *file_,
                   .package = package,
                   .arena = *arena_,
                   .is_mortal = request_.is_weak || loader_.is_mortal()};
    load_supertypes(plan);
    godwit::publish([&] { return ClassParsed{file_, &loader_, plan.super, *arena_}; });

    // A listener may have put another file in the place of the plan's.
    Class& type = build_class({name_, *file_, package, *arena_, plan.is_mortal, plan.super, plan.interfaces});
    type.is_hidden = request_.hidden;
    type.retransformable_bytes = retransformable;
    type.known_nest_host = request_.hidden && request_.nest_host == nullptr ? &type : request_.nest_host;
    loader_.adopt(type, std::move(arena_));
    create_mirror(type, request_.protection_domain, request_.class_data);
    type.hold();  // Nothing else holds a weak class yet, and a listener may reach a safepoint.
    if (type.is_mortal() && !request_.is_weak) loader_.add_root(type.mirror());
    if (request_.nest_host != nullptr) type.keep_alive(*request_.nest_host);
    return publish(type) ? &type : nullptr;
  }

  Class& existing() const { return *loader_.find_loaded(name_); }

 private:
  const ClassFile& parse(Bytes bytes, bool is_well_formed) {
    try {
      return parse_class_file(bytes, *arena_,
                              {.name = request_.name,
                               .is_well_formed = is_well_formed && !options().verify_boot_classes,
                               .read_hints = request_.trust_hints || loader_.is_trusted(),
                               .enable_preview = options().enable_preview});
    } catch (const FormatError& error) {
      throw_new(error_for(error.kind), error.message);
    }
  }

  std::string_view choose_name() {
    const std::string_view name = request_.name.empty() ? file_->name() : request_.name;
    if (name != file_->name() && !request_.hidden) {
      throw_new(errors::kNoClassDefFound, format("{} (wrong name: {})", name, file_->name()));
    }
    if (name.starts_with("java/") && !loader_.is_trusted()) {
      throw_new(kSecurity, format("Class loader (instance of): {} tried to load prohibited package name: {}",
                                  loader_.label(), dotted(package_name_of(name))));
    }
    return request_.hidden ? arena_->copy_text(format("{}+0x{:016x}", name, address_of(file_))) : file_->name();
  }

  bool publish(Class& type) {
    if (!type.is_hidden && &loader_.record(type) != &type) return false;
    count_loaded_class(type);
    godwit::publish([&] { return ClassDefined{&type, start_, monotonic_now()}; });
    if (logs_classes) print_loaded(type, request_.source.empty() ? "__JVM_DefineClass__" : request_.source);
    return true;
  }

  Loader& loader_;
  const DefineRequest& request_;
  std::unique_ptr<Arena> arena_;
  const ClassFile* file_ = nullptr;
  std::string_view name_;
  const Nanos start_ = start_of<ClassDefined>();
};

}  // namespace

Class& Loader::define(const DefineRequest& request) {
  const HandleScope scope;
  auto arena = std::make_unique<Arena>();
  const Bytes bytes = arena->copy(request.bytes);
  std::optional<MonitorScope> monitor;
  if (Object* lock = request.hidden ? nullptr : loading_lock()) monitor.emplace(Handle(lock));

  Definition definition(*this, request, std::move(arena));
  // Only java.lang.invoke can ask for its hints to be trusted, and it writes those classes itself.
  Class* type = definition.run(bytes, is_boot() && request.trust_hints);
  if (type == nullptr) throw_duplicate_definition(*this, definition.existing());
  return *type;
}

Class* load_boot_class(std::string_view name) {
  if (!is_legal_class_name(name)) return nullptr;
  Loader& boot = Loader::boot();
  const Package* package = boot.find_package(package_name_of(name));
  const Module& module = package != nullptr ? *package->module : default_module_of(boot);
  auto arena = std::make_unique<Arena>();
  const std::optional<BootClassFile> found = read_boot_class(module.name, name, *arena);
  if (!found) return nullptr;

  const bool is_in_image = found->path == nullptr;
  const std::string source = is_in_image ? "jrt:/" + module.name : found->path;
  const DefineRequest request{.name = name, .bytes = found->bytes, .source = source};
  Definition definition(boot, request, std::move(arena));
  Class* type = definition.run(found->bytes, is_in_image, found->parsed);
  if (type == nullptr) return &definition.existing();
  type->package->boot_source = is_in_image ? "jrt:/" : found->path;
  return type;
}

void create_first_classes() {
  first_load_time = monotonic_now();
  open_boot_path();
  for (const std::string_view name : {"java/lang/Object", "java/lang/Class", "java/lang/Cloneable"}) {
    if (load_boot_class(name) == nullptr) throw std::runtime_error(format("The JDK's image has no {}", name));
  }
  create_primitive_classes();
  create_early_mirrors();
  for (int type = static_cast<int>(Type::kBoolean); type < static_cast<int>(Type::kRef); ++type) {
    primitive_class(static_cast<Type>(type)).array_class();
  }
}

}  // namespace godwit::vm
