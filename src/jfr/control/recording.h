// A recording that the command line or jcmd has started: its place on disk, and its times.
#pragma once

#include "jfr/control/parameters.h"
#include "jfr/output/chunk_store.h"

namespace godwit::jfr {

/// What does not change while it runs, and so may be handed to other threads.
struct RecordingPlan {
  std::int64_t id;
  Parameters parameters;
  std::string destination;  // Absolute, or empty if it has none.
  Nanos start;

  std::string name() const { return parameters.name.empty() ? std::to_string(id) : parameters.name; }
  Nanos end() const { return parameters.duration == 0 ? kNever : start + parameters.duration; }
};

/// Its functions throw std::runtime_error if a file cannot be written.
class Recording : Pinned {
 public:
  enum class State : std::uint8_t {
    kDelayed,
    kStarting,  // It runs from the next chunk on.
    kRunning,
  };

  /// Checks that its destination can be written, and leaves a file that is there as it is.
  Recording(std::int64_t id, Parameters parameters);

  const RecordingPlan& plan() const { return plan_; }
  bool is_running() const { return state == State::kRunning; }

  /// The largest chunk, and the longest, with which it can keep to its limits.
  std::size_t chunk_size_limit() const;
  Nanos chunk_age_limit() const;

  void write(const ChunkUpdate& update, bool is_last);

  /// Brings the destination up to date, or else writes what it has kept to `path`. Returns the size, which is 0 if
  /// nothing was within `wanted`.
  std::uint64_t dump(const std::string& path, const Retention& wanted = {});

  State state = State::kDelayed;

 private:
  std::unique_ptr<RecordingFile> open_file();

  RecordingPlan plan_;
  ChunkStore store_;
  bool has_warned_of_limit_ = false;
};

/// The repository, which this makes, or java.io.tmpdir.
std::string temporary_folder();

/// For what must stay in memory.
ChunkStore make_memory_store();

/// The last value that the command line or the VM gave a system property, or empty.
std::string_view initial_property(std::string_view name);

}  // namespace godwit::jfr
