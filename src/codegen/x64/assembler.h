// asmjit's assembler, with out-of-line code and a way into the code cache.
#pragma once

#include <vector>

#include "codegen/x64/registers.h"

namespace godwit::codegen {

/// A base class, so that the buffer outlives the assembler that is attached to it.
struct CodeBuffer : asmjit::ErrorHandler {
  asmjit::CodeHolder holder;

  void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* origin) override;
};

class Assembler : private CodeBuffer, public x86::Assembler {
 public:
  Assembler();

  /// Code written in this scope goes after all the code around it, so that rare paths stay out of the way.
  class Cold : Pinned {
   public:
    /// Binds `start` at the first instruction.
    Cold(Assembler& assembler, const Label& start);
    ~Cold();

   private:
    Assembler& assembler_;
  };

  Label here();

  /// Marks the code that follows, cold code too, with a number that means something to the caller.
  void set_tag(std::uint32_t tag) { tags_.emplace_back(here(), tag); }
  const std::vector<std::pair<Label, std::uint32_t>>& tags() const { return tags_; }

  /// To an address in the code cache.
  void call_code(Address target);
  void jump_to_code(Address target);
  /// Four bytes that hold the distance from their end to `target`.
  void embed_distance(const Label& target);

  /// The shortest `mov`. It leaves the flags alone.
  void load_constant(const Gp& target, Word value);
  /// Does nothing if the operand is the target already.
  void move(const Gp& target, const Operand& source);

  /// Copies the code into the code cache. Returns false if that is full.
  bool install();
  // After `install`.
  Address begin() const { return begin_; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(holder.codeSize()); }
  std::uint32_t offset_of(const Label& label) const {
    return static_cast<std::uint32_t>(holder.labelOffsetFromBase(label));
  }
  Address address_of(const Label& label) const { return begin_ + offset_of(label); }

 private:
  /// Ends at `end`, and leads to `label` or else to `address`.
  struct Distance {
    Label end;
    Label label;
    Address address;
  };

  void embed_distance(const Label& label, Address address);
  void switch_to_depth(std::size_t depth);

  std::vector<asmjit::Section*> sections_;  // By how many Cold scopes are open.
  std::size_t depth_ = 0;
  std::vector<Distance> distances_;
  std::vector<std::pair<Label, std::uint32_t>> tags_;
  Address begin_ = 0;
};

}  // namespace godwit::codegen
