// The recordings, and the writer thread that serves them.
//
// All recordings share one stream of chunks, made with the union of their settings. A recording is a place to which
// that stream is written, from one chunk's beginning to some flush. jdk.jfr keeps its own list of recordings and counts
// here as one more: it says which file gets the next chunk, and so while it has one, a new chunk begins only at its
// word.
//
// Only the writer thread touches this state, so it needs no lock. Other threads go through `perform`.
#pragma once

#include <list>

#include "jfr/control/recording.h"
#include "jfr/output/live_chunk.h"
#include "jfr/service_thread.h"
#include "jfr/sources/periodic.h"
#include "jfr/writer.h"

namespace godwit::jfr {

/// Published in the writer thread, when Java should ask `wants_rotation` or look at the list of recordings.
struct JavaIsWanted {};

class Controller : Pinned {
 public:
  /// Made at the first call, and never freed: daemon threads may commit until the process is gone.
  static Controller& get();
  static Controller* existing();

  /// Before this, the thread that boots the VM may call the other functions itself.
  void launch();

  /// Runs `work` in the writer thread and passes on what it throws. The caller is blocked meanwhile: a safepoint.
  void perform(FunctionRef<void()> work);

  // These two go through `perform`.
  struct Listed {
    RecordingPlan plan;
    Recording::State state;
  };
  std::vector<Listed> list_recordings();
  /// Does nothing if the recording is gone.
  void with_recording(std::int64_t id, FunctionRef<void(Recording&)> work);

  /// Nothing is written before this: a VM that cannot boot is not worth replacing an earlier recording for.
  static void note_vm_started() { may_write_ = true; }
  /// From a signal handler. Gives the writer a moment to bring the files up to date.
  void flush_after_crash();
  /// Any thread may ask these three.
  bool has_had_reports() const { return has_had_reports_; }
  bool wants_rotation() const { return wants_rotation_; }
  Writer& writer() { return writer_; }

  // The rest is for the writer thread.

  std::list<Recording>& recordings() { return recordings_; }
  bool has_had_recordings() const { return last_id_ != 0; }
  /// The id is at least `least_id`.
  Recording& start(Parameters parameters, std::int64_t least_id = 0);
  /// These two take an empty path for the recording's own destination, and return the size that they wrote.
  std::uint64_t dump(Recording& recording, const std::string& path, const Retention& wanted,
                     std::optional<Nanos> cutoff);
  std::uint64_t stop(Recording& recording, const std::string& path = {});
  void stop_or_warn(Recording& recording);
  void stop_all();

  void set_java_recording(bool is_recording);
  void set_java_choices(std::vector<Choices> choices);
  /// Begins a chunk in that file, or with an empty path, in memory. `ends_streams` is for the file before.
  void set_java_output(const std::string& path, bool ends_streams);
  void commit_chunk_end_events();
  void flush(Flush kind = Flush::kQuiet, const Recording* ending = nullptr);
  static void announce_dump(Nanos cutoff);

 private:
  struct Java {
    bool is_recording = false;
    bool has_failed = false;
    std::vector<Choices> choices;
    std::optional<LiveChunk> output;
    std::optional<ChunkStore> memory;
  };

  Controller();

  std::list<Recording>::iterator find(std::int64_t id);
  void run();
  void serve_requests();
  Nanos step();
  void work_ahead();
  Nanos start_and_stop_on_time();
  bool is_chunk_full(Nanos now) const;
  Nanos flush_interval() const;

  void rotate();
  void end_chunk();
  void begin_chunk();
  void write(Flush kind, const Recording* ending);
  void close_java_output(bool ends_streams);
  void warn(std::string_view place, const std::exception& error);
  void apply_settings();
  void describe_recordings();

  ServiceThread thread_;
  Writer writer_;
  PeriodicEvents periodic_;
  Settings settings_;
  std::list<Recording> recordings_;
  Java java_;
  std::int64_t last_id_ = 0;

  bool has_chunk_ = false;  // Whether anything is recording.
  bool must_describe_ = false;
  bool has_lost_a_recording_ = false;
  Nanos next_flush_ = 0;
  Nanos last_warning_ = 0;

  struct Request;
  std::atomic<Request*> requests_ = nullptr;
  static inline std::atomic<bool> may_write_ = false;
  std::atomic<bool> has_backlog_ = false;
  std::atomic<bool> wants_rotation_ = false;
  std::atomic<bool> has_had_reports_ = false;
  std::atomic<bool> has_crashed_ = false;
};

}  // namespace godwit::jfr
