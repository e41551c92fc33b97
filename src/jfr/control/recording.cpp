#include "jfr/control/recording.h"

#include <unistd.h>

#include <filesystem>

#include "base/options.h"
#include "base/text/format.h"

namespace godwit::jfr {
namespace {

std::string destination_for(std::int64_t id, const Parameters& parameters) {
  const bool needs_one =
      parameters.dump_on_exit.value_or(false) || parameters.duration != 0 || !parameters.reports.empty();
  if (parameters.filename.empty() && !needs_one) return {};
  return destination_of(parameters.filename, getpid(), id, std::time(nullptr));
}

RecordingPlan make_plan(std::int64_t id, Parameters parameters) {
  std::string destination = destination_for(id, parameters);
  const Nanos start = monotonic_now() + parameters.delay;
  return {id, std::move(parameters), std::move(destination), start};
}

Retention limits_of(const Parameters& parameters) {
  return {parameters.to_disk ? parameters.max_size : recorder_options.memory_size, parameters.max_age};
}

}  // namespace

std::string_view initial_property(std::string_view name) {
  std::string_view last;
  for (const auto& [key, value] : options().properties) {
    if (key == name) last = value;
  }
  return last;
}

std::string temporary_folder() {
  if (!recorder_options.repository.empty()) {
    std::filesystem::create_directories(recorder_options.repository);
    return recorder_options.repository;
  }
  const std::string_view chosen = initial_property("java.io.tmpdir");
  return chosen.empty() ? "/tmp" : std::string(chosen);
}

ChunkStore make_memory_store() {
  return {std::make_unique<RecordingFile>(File::in_memory()), {.max_size = recorder_options.memory_size}};
}

Recording::Recording(std::int64_t id, Parameters parameters)
    : plan_(make_plan(id, std::move(parameters))), store_(open_file(), limits_of(plan_.parameters)) {}

std::unique_ptr<RecordingFile> Recording::open_file() {
  std::string& destination = plan_.destination;
  const std::string place = destination.empty() ? temporary_folder() : destination;
  try {
    std::unique_ptr<RecordingFile> file;
    if (!destination.empty()) {
      file = std::make_unique<RecordingFile>(destination);
      destination = file->path();
    }
    if (!plan_.parameters.to_disk) return std::make_unique<RecordingFile>(File::in_memory());
    return file != nullptr ? std::move(file) : std::make_unique<RecordingFile>(File::temporary_in(place));
  } catch (const std::runtime_error& error) {
    refuse(format("Cannot write the flight recording to {}: {}", place, error.what()));
  }
}

std::size_t Recording::chunk_size_limit() const {
  constexpr std::size_t kSmallest = 128 * kKiB;
  const Parameters& parameters = plan_.parameters;
  const std::size_t chosen =
      parameters.max_chunk_size != 0 ? parameters.max_chunk_size : recorder_options.max_chunk_size;
  const std::size_t kept = limits_of(parameters).max_size;
  return kept == 0 ? chosen : std::min(chosen, std::max(kept / 4, kSmallest));
}

Nanos Recording::chunk_age_limit() const {
  const Nanos kept = plan_.parameters.max_age;
  return kept == 0 ? kNever : std::max(kept / 4, 250 * kNanosPerMilli);
}

void Recording::write(const ChunkUpdate& update, bool is_last) {
  store_.write(update, is_last);
  if (is_last) store_.trim();
  if (plan_.parameters.has_default_limit && store_.has_dropped_chunks() && !std::exchange(has_warned_of_limit_, true)) {
    print_error_line(
        format("Godwit: warning: flight recording {} keeps only its newest {} MB; maxsize=0 would keep all",
               plan_.name(), Parameters::kDefaultMaxSize / kMiB));
  }
}

std::uint64_t Recording::dump(const std::string& path, const Retention& wanted) {
  std::optional<RecordingFile> file;
  if (!plan_.parameters.to_disk || path != plan_.destination) file.emplace(path);
  if (!file || (plan_.parameters.to_disk && file->path() == plan_.destination)) {
    store_.trim();
    return store_.find().size;
  }
  const ChunkStore::Range range = store_.find(wanted);
  if (range.size != 0) file->replace_with(store_.contents(), range.offset, range.size);
  return range.size;
}

}  // namespace godwit::jfr
