#include "vm/verifier/stack_maps.h"

namespace godwit::vm::verifier {
namespace {

constexpr DeclaredTypes kNoTypes{};

// A frame's first byte. Each of these starts a range that ends at the next.
constexpr int kOneStackItem = 64;
constexpr int kReserved = 128;
constexpr int kOneStackItemExtended = 247;
constexpr int kSameExtended = 251;  // Those just below drop local variables, and those just above add some.
constexpr int kFull = 255;

enum class Item : std::uint8_t {
  kTop,
  kInt,
  kFloat,
  kDouble,
  kLong,
  kNull,
  kUninitializedThis,
  kObject,
  kUninitialized
};

/// A table that cannot even be read is no mere leftover of an earlier version of the code.
[[noreturn]] void reject_unreadable(std::string_view reason) {
  throw Rejection{errors::kClassFormat, std::string(reason), true};
}

class TableReader {
 public:
  TableReader(MethodCode& method, Arena& arena)
      : method_(method), arena_(arena), rest_(method.code().stack_map_table) {}

  std::vector<DeclaredFrame> read() {
    std::vector<DeclaredFrame> frames;
    if (rest_.empty()) return frames;
    DeclaredFrame frame{-1, &kNoTypes, &kNoTypes};
    for (const SlotType argument : method_.arguments()) frame.locals = append(frame.locals, argument);
    for (int count = u2(); count > 0; --count) {
      read_change(frame);
      method_.move_to(frame.bci);
      if (method_.at(frame.bci) == nullptr) reject("no instruction starts at this stack map frame");
      frames.push_back(frame);
    }
    if (!rest_.empty() && !frames.empty()) reject_unreadable("the StackMapTable goes on after its last frame");
    return frames;
  }

 private:
  void read_change(DeclaredFrame& frame) {
    const Code& code = method_.code();
    const int form = u1();
    if (form >= kReserved && form < kOneStackItemExtended) reject_unreadable("a stack map frame has a reserved type");
    frame.bci += 1 + (form < kReserved ? form % kOneStackItem : u2());
    frame.stack = &kNoTypes;
    if (form == kFull) {
      frame.locals = read_types(&kNoTypes, u2(), code.max_locals);
      frame.stack = read_types(&kNoTypes, u2(), code.max_stack);
    } else if (form >= kSameExtended) {
      frame.locals = read_types(frame.locals, form - kSameExtended, code.max_locals);
    } else if (form > kOneStackItemExtended) {
      for (int i = form; i < kSameExtended; ++i) {
        frame.locals = frame.locals->previous;
        if (frame.locals == nullptr) reject_format("a stack map frame drops more local variables than there are");
      }
    } else if (form >= kOneStackItem) {
      frame.stack = read_types(&kNoTypes, 1, code.max_stack);
    }
  }

  const DeclaredTypes* read_types(const DeclaredTypes* list, int count, std::uint32_t most_slots) {
    for (int i = 0; i < count; ++i) list = append(list, read_type());
    if (list->slots > most_slots) reject_format("a stack map frame is larger than the method's limits");
    return list;
  }

  const DeclaredTypes* append(const DeclaredTypes* list, SlotType type) {
    return arena_.make<DeclaredTypes>(list, type, list->slots + type.slots(),
                                      list->has_uninitialized_this || type == kUninitializedThis);
  }

  SlotType read_type() {
    switch (static_cast<Item>(u1())) {
      case Item::kTop: return kTop;
      case Item::kInt: return kInt;
      case Item::kFloat: return SlotType::primitive(Type::kFloat);
      case Item::kDouble: return SlotType::primitive(Type::kDouble);
      case Item::kLong: return SlotType::primitive(Type::kLong);
      case Item::kNull: return kNull;
      case Item::kUninitializedThis: return kUninitializedThis;
      case Item::kObject: {
        const PoolIndex index = u2();
        if (method_.types().pool().tag(index) != Tag::kClass) reject_unreadable("a stack map frame names no class");
        return method_.types().of_class_constant(index);
      }
      case Item::kUninitialized: {
        const Instruction* origin = method_.at(u2());
        if (origin == nullptr || origin->code != Bytecode::kNew) {
          reject_format("an uninitialized object in a stack map frame does not come from a new");
        }
        return SlotType::at(SlotType::Kind::kUninitialized, origin->bci);
      }
    }
    reject_unreadable("a stack map frame holds an unknown type");
  }

  std::uint8_t u1() {
    if (rest_.empty()) reject_unreadable("the StackMapTable is cut short");
    const std::uint8_t byte = rest_.front();
    rest_ = rest_.subspan(1);
    return byte;
  }

  std::uint16_t u2() {
    const int high = u1();
    return high << 8 | u1();
  }

  MethodCode& method_;
  Arena& arena_;
  Bytes rest_;
};

}  // namespace

std::vector<DeclaredFrame> read_stack_maps(MethodCode& method, Arena& arena) {
  return TableReader(method, arena).read();
}

}  // namespace godwit::vm::verifier
