#include "gc/cycle/verifier.h"

#include <vector>

#include "base/text/format.h"

namespace godwit::gc {
namespace {

constexpr Address kLowestShape = 64 * kKiB;
constexpr Address kShapeLimit = 2 * kGiB;

void require(bool condition, std::string_view problem, Word value, Address source) {
  if (!condition) fatal(format("heap verification: the reference {:#x} at {:#x} {}", value, source, problem));
}

class Verifier {
 public:
  explicit Verifier(HeapState& heap)
      : heap_(heap), visited_(heap.space.regions().begin(), heap.space.regions().size()) {}

  void add(Address object) {
    if (visited_.set_alone(object)) pending_.push_back(pointer_to<Object>(object));
  }

  void check(Slot& slot) {
    const StoredRef ref = raw(slot).load();
    const auto expect = [&](bool condition, std::string_view problem) {
      require(condition, problem, static_cast<Word>(ref), address_of(&slot));
    };
    const bool is_settled = ref != kFreshNull && !has_any(ref, kMinorBits);
    expect(is_settled || !heap_.is_in_old_object(slot) || heap_.remembered.contains(slot), "is not remembered");
    expect(!is_settled || has_any(ref, kGuarded), "was stored without its colour");
    expect(!has_any(ref, heap_.colors.traced_bits()) || !has_any(ref, heap_.colors.masks().load_bad), "is stale");
    if (address_in(ref) == 0) return;

    expect(heap_.space.regions().contains(address_in(ref)), "is outside the heap");
    const Address object = heap_.resolve(ref);
    verify_object(heap_, object, address_of(&slot));
    expect(!is_settled || !heap_.is_young(object), "is settled, but its object is young");
    expect(heap_.marks.is_alive(object, Strength::kPhantom), "is reachable, but its object is not marked");
    add(object);
  }

  void finish() {
    while (!pending_.empty()) {
      Object* object = pending_.back();
      pending_.pop_back();
      for_each_slot(*object, [&](Slot& slot) { check(slot); });
    }
  }

 private:
  HeapState& heap_;
  Bitmap visited_;
  std::vector<Object*> pending_;
};

}  // namespace

void verify_object(const HeapState& heap, Address object, Address source) {
  require(heap.space.regions().contains(object) && object % kWordSize == 0, "is no heap address", object, source);
  const Region& region = heap.region_of(object);
  require(region.age != Age::kFree, "points into a free region", object, source);
  const Object& header = *pointer_to<Object>(object);
  const Address shape = header.shape_address;
  require(shape >= kLowestShape && shape < kShapeLimit && shape % alignof(Shape) == 0, "has no shape", object, source);
  const Slot* keeper = header.shape().keeper;
  require(keeper == nullptr || !keeper->is_null(), "is of a class that was found dead", object, source);
  require(object % kRegionSize + header.size() <= region.size(), "overruns its region", object, source);
}

void verify_heap(HeapState& heap, std::span<Region* const> condemned) {
  Verifier verifier(heap);
  for (RootStore* store : {&heap.strong_roots, &heap.native_roots, &heap.weak_roots, &heap.class_roots}) {
    store->for_each_chunk([&](std::span<Slot> slots) {
      for (Slot& slot : slots) verifier.check(slot);
    });
  }
  for (const Region* region : condemned) {
    heap.marks.for_each_object(*region, [&](Object& object) { verifier.add(address_of(&object)); });
  }
  verifier.finish();
}

}  // namespace godwit::gc
