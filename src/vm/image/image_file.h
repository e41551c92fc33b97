// The files of the start-up image. Each is plain data that is mapped, read-only, at the address where it was made.
//
// An image is a cache. It is good only for the build of Godwit and the JDK that made it, and whoever reads a part of it
// checks that part's sum first.
#pragma once

#include <span>
#include <string>

#include "base/arena.h"
#include "base/options.h"

namespace godwit::vm {

/// A part of an image.
struct Checked {
  std::span<const Word> words;
  Word sum;

  static Checked between(const void* begin, const void* end);
  bool is_intact() const;
};

class ImageFile {
 public:
  using Kind = ImagePart;

  /// What `write` was given as the root. Null if the file is missing or unfit, which under -Xshare:on is an error.
  static const void* map(Kind kind);

  /// Nothing of this kind is mapped.
  explicit ImageFile(Kind kind);

  /// Contiguous. What is made here may point to nothing outside.
  Arena& arena() { return arena_; }
  /// The part from `root` to the end is checked when the file is mapped. Throws std::runtime_error.
  void write(const void* root);

 private:
  Kind kind_;
  Arena arena_;
};

}  // namespace godwit::vm
