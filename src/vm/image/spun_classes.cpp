#include "vm/image/spun_classes.h"

#include <fstream>
#include <set>

#include "base/mutex.h"
#include "base/options.h"
#include "base/text/format.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/image/class_image.h"
#include "vm/invoke/linkage.h"
#include "vm/invoke/member_name.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::vm {
namespace {

/// In place of a module's name.
constexpr std::string_view kLambdas;

Mutex forms_lock{LockRank::kLeaf};
std::set<std::string> noted_forms GW_GUARDED_BY(forms_lock);

/// Empty unless the caller is the JDK's, whose names mean the same in every run.
std::string key_of(const Lambda& lambda) {
  const Class& caller = Class::from_mirror(lambda.caller.get());
  const Method* target = method_of_member_name(lambda.implementation.get());
  if (!caller.loader->is_boot() || caller.is_hidden || target == nullptr) return "";
  return format("{} {} {} {} {} {} {}.{}{}", caller.name, utf8_of(lambda.method_name.get()),
                descriptor_of_type(lambda.factory_type.get()), descriptor_of_type(lambda.method_type.get()),
                descriptor_of_type(lambda.dynamic_type.get()),
                static_cast<int>(kind_of_member_name(lambda.implementation.get())), target->holder->name,
                target->name(), target->descriptor());
}

/// With those that the JDK's own holders were made from.
std::set<std::string> wanted_forms() {
  std::set<std::string> forms;
  constexpr std::string_view kPrefix = "@lambda-form-invoker ";
  std::ifstream list(options().java_home + "/lib/classlist");
  for (std::string line; std::getline(list, line);) {
    if (line.starts_with(kPrefix)) forms.insert(line.substr(kPrefix.size()));
  }
  const Locked locked(forms_lock);
  forms.merge(noted_forms);
  return forms;
}

bool is_lambda_site(const ClassFile& file, PoolIndex index) {
  const ConstantPool& pool = file.pool;
  if (pool.tag(index) != Tag::kInvokeDynamic) return false;
  const PoolIndex handle = file.bootstrap_methods[pool.entries[index].first].method_handle;
  return pool.text_of(pool.class_of(pool.entries[handle].second)) == "java/lang/invoke/LambdaMetafactory";
}

/// A program that uses a class is likely to reach other lambdas of it than the training run did.
void link_all_lambdas() {
  for (Class* type : Loader::boot().defined_classes()) {
    if (type->file == nullptr || type->is_hidden) continue;
    for (std::size_t index = 0; index < type->file->pool.entries.size(); ++index) {
      const HandleScope scope;
      if (is_lambda_site(*type->file, index)) link_dynamic_call(*type, index);
    }
  }
}

}  // namespace

Object* define_lambda_from_image(const Lambda& lambda) {
  const std::string key = key_of(lambda);
  const ClassFile* file = key.empty() ? nullptr : find_in_class_image(kLambdas, key);
  if (file == nullptr) return nullptr;
  Class& host = nest_host_of(Class::from_mirror(lambda.caller.get()));
  const std::string source = host.java_name();
  Class& type = Loader::boot().define(
      {.name = file->name(), .bytes = file->bytes, .source = source, .hidden = true, .nest_host = &host});
  initialize(type);
  return type.mirror();
}

void add_lambda_to_image(const Lambda& lambda, Object* mirror) {
  const std::string key = key_of(lambda);
  if (!key.empty()) add_to_class_image(kLambdas, key, Class::from_mirror(mirror).file->bytes);
}

void note_lambda_form(Object* line) {
  std::string text = utf8_of(line);
  const Locked locked(forms_lock);
  noted_forms.insert(std::move(text));
}

void finish_spinning() {
  link_all_lambdas();
  const std::set<std::string> forms = wanted_forms();
  const Handle lines(allocate_array(known::string_class.get().array_class(), static_cast<std::int32_t>(forms.size())));
  std::size_t count = 0;
  for (const std::string& form : forms) {
    Object* line = make_string(form);
    lines.array()->elements<gc::Slot>()[count++].store(line);
  }
  KnownMethod generate("jdk/internal/misc/CDS", "generateLambdaFormHolderClasses",
                       "([Ljava/lang/String;)[Ljava/lang/Object;");
  const std::span<gc::Slot> names_and_bytes = generate.call<Handle>(lines).array()->elements<gc::Slot>();
  for (std::size_t index = 0; index < names_and_bytes.size(); index += 2) {
    add_to_class_image("java.base", utf8_of(names_and_bytes[index].load()),
                       static_cast<Array*>(names_and_bytes[index + 1].load())->elements<std::uint8_t>());
  }
}

}  // namespace godwit::vm
