// The constant pools, and the one place where the raw keys in records (Class*, Method*, frames) get their names.
//
// Three rules keep every reader right:
//  - A chunk repeats each constant that it uses, since it may be read alone.
//  - A key never stands for two values: the JDK's reader would keep the first.
//  - A thread, class or loader keeps its key from chunk to chunk, since `jfr view` groups by it.
//
// A raw key is followed only here, some time after its commit. So metadata can be freed once the buffers have been
// drained and `forget_metadata` has run.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "base/arena.h"
#include "base/hash_map.h"
#include "jfr/events/record.h"
#include "jfr/events/schema.h"
#include "jfr/events/stack.h"
#include "jfr/output/encoder.h"

namespace godwit::vm {
class Loader;
struct FreeingMetadata;
struct Module;
struct Package;
}  // namespace godwit::vm

namespace godwit::jfr {

/// 0 is null.
using Key = std::uint64_t;

class Constants {
 public:
  Constants() { begin_chunk(); }

  void begin_chunk();

  // Each returns a key, and adds the constant and all that it refers to if the chunk lacks them.
  Key name_key(TypeIndex pool, std::string_view text);
  Key thread_key(const std::optional<ThreadInfo>& thread);
  Key stack_key(RawStack stack);
  Key class_key(const vm::Class* type);
  Key method_key(const vm::Method* method);
  Key loader_key(const vm::Loader* loader);

  /// Starts an entry, whose fields the caller writes before it adds another to the same pool.
  Encoder& add(TypeIndex pool, Key key);

  /// Completes a partial thread, whether its event was added before or is added soon after.
  void describe_thread(const ThreadInfo& thread);
  /// The Java ids of those that the next checkpoint would have to write incomplete.
  std::vector<std::int64_t> partial_threads() const;

  void forget_metadata(const vm::FreeingMetadata& freed);

  /// Writes the constants that were added since the last call, as a checkpoint's list of pools.
  void write_new(Encoder& out);

 private:
  struct Pool {
    Encoder new_entries;
    std::size_t new_count = 0;
    std::uint32_t last_key = 0;  // Some readers take keys as 32 bits.
  };

  struct MetadataEntry {
    Key key = 0;
    std::uint64_t chunk = 0;      // The last one that holds it.
    const void* owner = nullptr;  // The class or loader with which it is freed.
  };

  /// A ThreadInfo that owns its names.
  struct SavedThread {
    std::vector<Word> record;
    Nanos time = monotonic_now();

    explicit SavedThread(const ThreadInfo& thread);
    ThreadInfo info() const { return *RecordReader(record.data()).thread(); }
  };

  /// A raw frame as a stack trace holds it. Most stacks are new, but few of their frames are.
  struct NamedFrame {
    std::string_view bytes;
    std::size_t activations = 0;
    const void* owner = nullptr;
  };

  /// What is forgotten with each chunk, and so is bounded by its size.
  struct ChunkTables {
    Arena contents;
    std::array<HashMap<std::string_view, Key>, kTypeCount> by_content;
    HashMap<Key, bool> threads;
    HashMap<Word, NamedFrame, WordHash> frames;
  };

  struct Lookup {
    Key key;
    bool is_missing;  // The caller then adds it.
  };

  Key next_key(TypeIndex pool);
  Lookup find_content(TypeIndex pool, std::string_view content);
  Lookup find_metadata(TypeIndex pool, const void* raw_key, const void* owner);
  void add(TypeIndex pool, Key key, std::initializer_list<std::uint64_t> fields);

  /// Returns how many it wrote.
  std::size_t write_activations(Word raw_frame, std::size_t skipped, std::size_t most, Encoder& out);
  NamedFrame named_frame(Word raw_frame);

  Key symbol_key(std::string_view modified_utf8);
  Key group_key(std::string_view names);
  Key add_thread(const ThreadInfo& thread);
  Key package_key(const vm::Package* package);
  Key module_key(const vm::Module* module);

  std::array<Pool, kTypeCount> pools_;
  HashMap<const void*, MetadataEntry, PointerHash> metadata_;
  // By Java id.
  std::map<std::int64_t, SavedThread> partial_threads_;
  std::map<std::int64_t, SavedThread> recent_descriptions_;
  std::unique_ptr<ChunkTables> tables_;
  std::uint64_t chunk_ = 0;
  // Scratch.
  Encoder stack_bytes_;
  Encoder frame_bytes_;
};

}  // namespace godwit::jfr
