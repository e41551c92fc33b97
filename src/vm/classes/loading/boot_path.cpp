#include "vm/classes/loading/boot_path.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include <cstdio>
#include <deque>
#include <mutex>
#include <stdexcept>

#include "base/mutex.h"
#include "base/options.h"
#include "base/text/format.h"
#include "base/text/words.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/classfile/parser.h"
#include "vm/image/class_image.h"
#include "vm/threads/thread.h"

namespace godwit::vm {
namespace {

template <typename Signature>
Signature* function_in(void* library, const char* name) {
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) throw std::runtime_error(format("The JDK at {} lacks {}", options().java_home, name));
  return reinterpret_cast<Signature*>(symbol);
}

void* load_jdk_library(std::string_view file) {
  return dlopen(format("{}/lib/{}", options().java_home, file).c_str(), RTLD_LAZY);
}

/// lib/modules, through the JDK's libjimage.
class Image {
 public:
  Image() {
    void* library = load_jdk_library("libjimage.so");
    if (library == nullptr) throw std::runtime_error(format("Unable to load the JDK's image library: {}", dlerror()));
    find_ = function_in<Find>(library, "JIMAGE_FindResource");
    get_ = function_in<Get>(library, "JIMAGE_GetResource");
    const std::string path = options().java_home + "/lib/modules";
    std::int32_t error = 0;
    file_ = function_in<void*(const char*, std::int32_t*)>(library, "JIMAGE_Open")(path.c_str(), &error);
    if (file_ == nullptr) throw std::runtime_error(format("Unable to read the JDK's image {}", path));
  }

  std::optional<Bytes> read(const std::string& module, const std::string& entry, Arena& arena) const {
    std::int64_t size = 0;
    const std::int64_t location = find_(file_, module.c_str(), "25", entry.c_str(), &size);
    if (location == 0) return std::nullopt;
    const std::span<std::uint8_t> bytes = arena.make_array<std::uint8_t>(size);
    get_(file_, location, bytes.data(), size);
    return bytes;
  }

 private:
  using Find = std::int64_t(void* file, const char* module, const char* version, const char* entry, std::int64_t* size);
  using Get = std::int64_t(void* file, std::int64_t location, void* buffer, std::int64_t size);

  void* file_;
  Find* find_;
  Get* get_;
};

std::optional<Bytes> read_file(const std::string& path, Arena& arena) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), &std::fclose);
  if (file == nullptr) return std::nullopt;
  const std::span<std::uint8_t> bytes = arena.make_array<std::uint8_t>(status.st_size);
  return bytes.first(std::fread(bytes.data(), 1, bytes.size(), file.get()));
}

/// A folder or a jar. One that cannot be read holds nothing, as on any class path.
class PathEntry {
 public:
  PathEntry(std::string_view module, std::string_view path) : module_(module), path_(path) {}

  const std::string& module() const { return module_; }
  const std::string& path() const { return path_; }

  bool is_jar() {
    std::call_once(opened_, [&] { open_jar(); });
    return jar_ != nullptr;
  }

  std::optional<Bytes> read(const std::string& entry, Arena& arena) {
    return is_jar() ? read_from_jar(entry, arena) : read_file(path_ + '/' + to_standard_utf8(entry), arena);
  }

 private:
  void open_jar() {
    struct stat status{};
    if (stat(path_.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || zip_library() == nullptr) return;
    char* error = nullptr;
    jar_ = function_in<void*(const char*, char**)>(zip_library(), "ZIP_Open")(path_.c_str(), &error);
  }

  std::optional<Bytes> read_from_jar(const std::string& entry, Arena& arena) const {
    static auto* const find = function_in<void*(void*, const char*, int*, int*)>(zip_library(), "ZIP_FindEntry");
    static auto* const read = function_in<bool(void*, void*, void*, char*)>(zip_library(), "ZIP_ReadEntry");
    int size = 0;
    int name_length = 0;
    void* found = find(jar_, entry.c_str(), &size, &name_length);
    if (found == nullptr || size < 0) return std::nullopt;
    const std::span<std::uint8_t> bytes = arena.make_array<std::uint8_t>(size);
    std::string name(name_length + 1, '\0');
    if (!read(jar_, found, bytes.data(), name.data())) return std::nullopt;
    return bytes;
  }

  std::string module_;
  std::string path_;
  std::once_flag opened_;
  void* jar_ = nullptr;
};

struct BootPath {
  Image image;
  Mutex lock{LockRank::kLeaf};
  std::deque<PathEntry> entries GW_GUARDED_BY(lock);

  /// Null past the last one. Entries never move.
  PathEntry* entry_at(std::size_t index) {
    const Locked locked(lock);
    return index < entries.size() ? &entries[index] : nullptr;
  }

  void add(std::string_view module, std::string_view paths) {
    const Locked locked(lock);
    for (const std::string_view path : split(paths, ':')) entries.emplace_back(module, path);
  }
};

BootPath* boot_path = nullptr;

void check_release(const Image& image) {
  constexpr std::size_t kVersionOffset = 6;
  constexpr int kVersionAboveRelease = 44;
  Arena arena;
  const std::optional<Bytes> object = image.read("java.base", "java/lang/Object.class", arena);
  if (!object || object->size() < kVersionOffset + 2) {
    throw std::runtime_error(format("The image of the JDK at {} has no java.lang.Object", options().java_home));
  }
  const int version = (*object)[kVersionOffset] << 8 | (*object)[kVersionOffset + 1];
  if (version != kNewestClassVersion) {
    throw std::runtime_error(format("Godwit needs JDK {}, but {} is JDK {}", kNewestClassVersion - kVersionAboveRelease,
                                    options().java_home, version - kVersionAboveRelease));
  }
}

}  // namespace

void open_boot_path() {
  boot_path = new BootPath();
  check_release(boot_path->image);
  for (const auto& [key, value] : options().properties) {
    const std::size_t equals = value.find('=');
    if (key.starts_with("jdk.module.patch.") && equals != std::string::npos) {
      boot_path->add(value.substr(0, equals), value.substr(equals + 1));
    }
  }
  boot_path->add("", options().boot_class_path_append);
}

std::optional<BootClassFile> read_boot_class(const std::string& module, std::string_view name, Arena& arena) {
  const std::string entry = std::string(name) + ".class";
  for (std::size_t index = 0;; ++index) {
    PathEntry* place = boot_path->entry_at(index);
    if (place == nullptr) break;
    if (place->module() != module) continue;
    const NativeScope native;
    if (const auto bytes = place->read(entry, arena)) return BootClassFile{*bytes, place->path().c_str()};
  }
  if (module.empty()) return std::nullopt;
  if (const ClassFile* parsed = find_in_class_image(module, name)) return BootClassFile{parsed->bytes, nullptr, parsed};
  if (const auto bytes = read_jdk_class(module, name, arena)) return BootClassFile{*bytes, nullptr};
  return std::nullopt;
}

std::optional<Bytes> read_jdk_class(const std::string& module, std::string_view name, Arena& arena) {
  return boot_path->image.read(module, std::string(name) + ".class", arena);
}

bool is_jar(std::string_view path) {
  const NativeScope native;
  return PathEntry("", path).is_jar();
}

bool append_boot_jar(std::string_view path) {
  if (!is_jar(path)) return false;
  const Locked locked(boot_path->lock);
  boot_path->entries.emplace_back("", path);
  return true;
}

void* zip_library() {
  static void* const library = load_jdk_library("libzip.so");
  return library;
}

}  // namespace godwit::vm
