// Class loaders: finding, defining and recording classes (JVMS 5.3).
//
// Names are in internal form. Unless it says otherwise, a function here may reach a safepoint and throw JavaException.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/arena.h"
#include "base/function_ref.h"
#include "vm/classes/class.h"

namespace godwit::vm {

struct Module;

/// A run-time package. Two classes are in the same one exactly if they point to the same Package.
struct Package {
  std::string_view name;  // With slashes; empty for the unnamed package.
  Loader* loader;
  /// The named module that holds it, or else its loader's unnamed one.
  std::atomic<Module*> module;
  /// In the boot loader, where a class of the package was found. Null if none has been loaded.
  std::atomic<const char*> boot_source = nullptr;
};

struct DefineRequest {
  std::string_view name;  // Empty to take it from the file.
  Bytes bytes;
  Handle protection_domain{};
  std::string_view source{};  // For -verbose:class.

  // For Lookup.defineHiddenClass.
  bool hidden = false;
  bool is_weak = false;  // Its loader does not keep it alive.
  bool trust_hints = false;
  Class* nest_host = nullptr;
  Handle class_data{};
};

class Loader : Pinned {
 public:
  static Loader& boot();
  /// For a java.lang.ClassLoader, or null for the boot loader. No safepoint.
  static Loader& of(Object* java_loader);

  bool is_boot() const { return this == &boot(); }
  /// Null for the boot loader. No safepoint.
  Object* object() const;
  /// What ClassLoader.getName gives, or empty. This and the next are native data, safe to read in any thread.
  std::string name() const;
  /// The class of `object()`; null for the boot loader.
  Class* object_class() const;

  /// Null for the boot loader, and the boot loader for one that has no other. Safe in any thread, as is the next.
  const Loader* parent() const;

  /// Of the classes that it has defined, without arrays, and of the memory that their metadata takes.
  struct Census {
    struct Total {
      std::size_t count = 0;
      std::size_t bytes = 0;
    };

    Total named;
    Total hidden;
  };
  Census census() const;

  /// A class for which this loader is on record as an initiating loader. No safepoint.
  Class* find_loaded(std::string_view name);
  /// Loads a class or an array class. For a missing one the boot loader returns null, and others let their
  /// ClassNotFoundException out or return null.
  Class* try_load(std::string_view name);
  /// The same, with NoClassDefFoundError for a missing class.
  Class& load(std::string_view name);
  /// Loads the class of a field descriptor, or gives the primitive type, void included.
  Class& load_descriptor(std::string_view descriptor);

  Class& define(const DefineRequest& request);

  /// Zeroed memory that lives as long as this loader. Any thread may ask. No safepoint.
  void* allocate(std::size_t size);

  /// All but the JDK's own three loaders may be unloaded.
  bool is_mortal() const;
  /// Whether the collector has found it unreachable. Safe in any thread.
  bool is_dead() const;

  /// Visits the classes that this loader has defined, hidden ones and arrays too, under the rules of `for_each_loader`.
  void for_each_class(FunctionRef<void(Class&)> visit);

  // The rest serves vm/classes and the module system. Only `record` can reach a safepoint.

  explicit Loader(Object* java_loader);
  ~Loader();

  /// As HotSpot's messages give it: 'bootstrap', 'app' or com.example.Loader @1b6d3586.
  const std::string& label() const;
  /// The same of its parent. Empty for the JDK's own three loaders.
  const std::string& parent_label() const;
  /// The boot or the platform loader, whose classes may use the VM's annotations and the java packages.
  bool is_trusted() const;
  /// Its monitor is held while it loads or defines a class. Null if it is parallel-capable.
  Object* loading_lock() const;

  /// A root that lives as long as this loader.
  gc::Slot* add_root(Object* value);
  /// For the collector, which may see a java.lang.ClassLoader that has no Loader yet.
  static void visit_roots_of(Object* java_loader, FunctionRef<void(gc::Slot&)> visit);
  /// Moves its dead classes to the end of `dead`.
  void remove_dead_classes(std::vector<Class*>& dead);

  Module& unnamed_module();
  /// `visit` runs with no lock of the loader held.
  void for_each_module(FunctionRef<void(Module&)> visit);
  Module& add_module(std::string name);
  Package* find_package(std::string_view name);
  /// Makes it, in `module`, if it is new.
  Package& package(std::string_view name, Module& module);
  std::vector<Package*> packages();

  /// Puts this on record as an initiating loader, or throws LinkageError if a loader constraint forbids that. Returns
  /// the class on record, which is another if one of that name came first.
  Class& record(Class& type);
  /// Takes over a class that this loader has defined, and the arena of its metadata if it has one of its own.
  void adopt(Class& type, std::unique_ptr<Arena> arena);
  /// With hidden classes and arrays.
  std::vector<Class*> defined_classes();

 private:
  struct State;

  Class* try_load_array(std::string_view name);
  Class* ask_java_loader(std::string_view name);

  std::unique_ptr<State> state_;
};

/// Visits every loader that is not dead, the boot loader first. Any thread may call this. No loader or class is freed
/// during the walk, so `visit` is brief: it reaches no safepoint, loads nothing, and takes only leaf locks. To keep a
/// class beyond the walk, read its `mirror_slot` with `load_weak`, which gives null if it has just died.
void for_each_loader(FunctionRef<void(Loader&)> visit);

/// Takes the dead out of all later walks, and counts them as unloaded.
void remove_dead_loaders_and_classes(std::vector<Loader*>& loaders, std::vector<Class*>& classes);

Class& primitive_class(Type type);

/// Opens the JDK's image and makes Object, Class, the primitive types and their arrays, with their mirrors. Throws
/// std::runtime_error, with a message for the user, if the image cannot be read or is not of JDK 25.
void create_first_classes();

/// Cumulative, with hidden classes and without arrays. Safe in any thread.
struct ClassCounts {
  std::int64_t loaded;
  std::int64_t unloaded;
};
ClassCounts class_counts();
void count_loaded_class(Class& type);

}  // namespace godwit::vm
