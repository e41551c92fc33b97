// Collects the tables of a CompiledCode while its machine code is written.
#pragma once

#include "base/hash_map.h"
#include "jit/x64/allocator.h"

namespace godwit::jit {

class TableWriter {
 public:
  TableWriter(codegen::Assembler& assembler, Graph& graph, const Allocator& allocator, vm::CompiledCode& code)
      : as_(assembler), graph_(graph), allocator_(allocator), code_(code) {}

  /// The code that follows comes from here.
  void set_position(vm::Position position);
  /// Just after a call: records where the node's state and all references are now.
  void add_safepoint(const Node& node, vm::Safepoint::Kind kind);
  /// Once the code is installed.
  void finish();

 private:
  void add_removed_objects(const Node& node);
  /// `first_removed` is where the snapshots of `at` start in the code's table.
  vm::Location location_of(const Node* value, const Node& at, std::size_t first_removed);

  codegen::Assembler& as_;
  Graph& graph_;
  const Allocator& allocator_;
  vm::CompiledCode& code_;
  std::vector<codegen::Label> safepoint_labels_;
  std::vector<vm::Position> positions_;  // By the assembler's tag.
  HashMap<Word, std::uint32_t, WordHash> constant_numbers_;
};

}  // namespace godwit::jit
