#include "vm/image/class_image.h"

#include <bit>
#include <map>
#include <stdexcept>
#include <vector>

#include "base/mutex.h"
#include "base/options.h"
#include "base/process.h"
#include "base/text/format.h"
#include "vm/classes/loading/boot_path.h"
#include "vm/classes/module.h"
#include "vm/classfile/parser.h"
#include "vm/events.h"
#include "vm/image/image_file.h"
#include "vm/translator/translator.h"

namespace godwit::vm {
namespace {

struct Entry {
  std::size_t name_hash;
  const ClassFile* file;  // Null in a free place.
  std::string_view module;
  std::string_view name;
  /// Everything that the three above lead to.
  Checked contents;
};

/// An open-addressed table, whose size is a power of two.
struct Index {
  std::span<Entry> entries;

  Entry& at(std::size_t probe) const { return entries[probe & (entries.size() - 1)]; }
};

const Index* mapped_index = nullptr;

std::size_t hash_of(std::string_view name) { return std::hash<std::string_view>{}(name); }

/// Keeps the classes in the order of loading, so that a short run touches few of the file's pages.
class Writer {
 public:
  void note(const Class& type) {
    const Locked locked(lock_);
    if (type.loader->is_boot() && !type.is_hidden) loaded_.push_back(&type);
  }

  void add(std::string_view module, std::string_view name, Bytes bytes) {
    const Locked locked(lock_);
    added_[{std::string(module), std::string(name)}].assign(bytes.begin(), bytes.end());
  }

  void write() {
    auto [loaded, added] = take_classes();
    for (const Class* type : loaded) {
      const void* begin = arena_.allocate(0);
      const std::string& module = module_of(*type).name;
      const auto replacement = added.extract({module, std::string(type->name)});
      const std::optional<Bytes> bytes =
          replacement ? arena_.copy(replacement.mapped()) : read_jdk_class(module, type->name, arena_);
      if (bytes) write_class(begin, module, type->name, *bytes, type);
    }
    for (const auto& [key, bytes] : added) {
      const void* begin = arena_.allocate(0);
      write_class(begin, key.first, key.second, arena_.copy(bytes), nullptr);
    }
    file_.write(make_index(entries_));
  }

 private:
  using Added = std::map<std::pair<std::string, std::string>, std::vector<std::uint8_t>>;

  std::pair<std::vector<const Class*>, Added> take_classes() {
    const Locked locked(lock_);
    return {std::move(loaded_), std::move(added_)};
  }

  /// The bytes lie in the arena from `begin` on. `trained` is the class as this run has used it, or null.
  void write_class(const void* begin, std::string_view module, std::string_view name, Bytes bytes,
                   const Class* trained) {
    const ClassFile& file = parse_class_file(bytes, arena_, {.name = {}, .is_well_formed = true, .read_hints = true});
    for (const MethodInfo& method : file.methods) {
      const Method* used = trained == nullptr ? nullptr : trained->declared_method(method.name, method.descriptor);
      if (method.code != nullptr && used != nullptr && used->body != nullptr) add_translation(file, method);
    }
    Entry entry{hash_of(name), &file, arena_.copy_text(module), arena_.copy_text(name), {}};
    entry.contents = Checked::between(begin, arena_.allocate(0));
    entries_.push_back(entry);
  }

  void add_translation(const ClassFile& file, const MethodInfo& method) {
    CodeWriter writer = translate(file, method);
    const RegisterCode code = writer.finish().copied([&](std::size_t bytes) { return arena_.allocate(bytes); });
    const_cast<Code*>(method.code)->translation = arena_.make<RegisterCode>(code);
  }

  const Index* make_index(std::span<const Entry> entries) {
    auto* index = arena_.make<Index>();
    index->entries = arena_.make_array<Entry>(std::bit_ceil(entries.size() + entries.size() / 4 + 1));
    for (const Entry& entry : entries) {
      std::size_t probe = entry.name_hash;
      while (index->at(probe).file != nullptr) ++probe;
      index->at(probe) = entry;
    }
    return index;
  }

  ImageFile file_{ImageFile::Kind::kClasses};
  Arena& arena_ = file_.arena();
  std::vector<Entry> entries_;
  Mutex lock_{LockRank::kLeaf};
  std::vector<const Class*> loaded_ GW_GUARDED_BY(lock_);
  Added added_ GW_GUARDED_BY(lock_);
};

Writer* writer = nullptr;

void write_at_exit(const VmExiting& /*event*/) {
  try {
    writer->write();
  } catch (const std::runtime_error& error) {
    print_error_line(error.what());
    exit_process(1);
  }
}

}  // namespace

void open_class_image() {
  if (options().image_to_write == ImagePart::kClasses) {
    writer = new Writer;
    Channel<ClassDefined>::subscribe([](const ClassDefined& event) { writer->note(*event.type); });
    Channel<VmExiting>::subscribe(write_at_exit);
  } else if (!options().verify_boot_classes) {
    mapped_index = static_cast<const Index*>(ImageFile::map(ImageFile::Kind::kClasses));
  }
}

bool has_class_image() { return mapped_index != nullptr; }

void add_to_class_image(std::string_view module, std::string_view name, Bytes bytes) {
  writer->add(module, name, bytes);
}

const ClassFile* find_in_class_image(std::string_view module, std::string_view name) {
  if (mapped_index == nullptr) return nullptr;
  const std::size_t hash = hash_of(name);
  for (std::size_t probe = hash; mapped_index->at(probe).file != nullptr; ++probe) {
    const Entry& entry = mapped_index->at(probe);
    if (entry.name_hash == hash && entry.contents.is_intact() && entry.name == name && entry.module == module) {
      return entry.file;
    }
  }
  return nullptr;
}

}  // namespace godwit::vm
