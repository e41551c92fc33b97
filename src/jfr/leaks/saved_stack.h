// A raw stack that outlives the code and the classes in it, without keeping them loaded.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "jfr/events/stack.h"

namespace godwit::vm {
struct FreeingMetadata;
}

namespace godwit::jfr {

/// Stands in for one place in an unloaded method, with just what a recording says about a frame.
struct Epitaph;

/// Makes epitaphs, and frees them once neither a stack nor the writer knows them.
class Graveyard {
 public:
  /// For the length of one vm::FreeingMetadata. Stacks that have the same place share its epitaph.
  std::shared_ptr<Epitaph> epitaph_of(const vm::Activation& frame);
  /// Ends that. Returns the epitaphs that no stack has any more.
  std::vector<std::shared_ptr<Epitaph>> sweep();

  /// Makes the writer drop all that names them, so that they can be freed. No lock is held.
  static void forget(std::span<const std::shared_ptr<Epitaph>> unused);

 private:
  std::map<std::pair<const vm::Method*, vm::Bci>, std::shared_ptr<Epitaph>> fresh_;
  std::vector<std::shared_ptr<Epitaph>> all_;
};

class SavedStack {
 public:
  SavedStack() = default;
  explicit SavedStack(RawStack stack) : words_(stack.begin(), stack.end()) {}

  RawStack raw() const { return words_; }

  /// While vm::FreeingMetadata is delivered. From then on it names no compiled code and no dead class.
  void outlive(std::span<vm::Class* const> sorted_dead_classes, Graveyard& graveyard);

 private:
  std::vector<Word> words_;
  std::vector<std::shared_ptr<Epitaph>> epitaphs_;
};

}  // namespace godwit::jfr
