#include "vm/classes/building/class_space.h"

#include <algorithm>
#include <bit>
#include <map>

#include "base/reservation.h"
#include "vm/classes/unloading/belongings.h"
#include "vm/objects/exceptions.h"

namespace godwit::vm {
namespace {

constexpr std::size_t kClassSpaceSize = 512 * kMiB;

class ClassSpace {
 public:
  /// Returns 0 if the space is full.
  Address take(std::size_t size) {
    const Locked locked(lock_);
    if (const auto found = unused_.find(size); found != unused_.end()) return unused_.extract(found).mapped();
    return used_ + size <= memory_.size() ? memory_.begin() + std::exchange(used_, used_ + size) : 0;
  }

  void give_back(Address place, std::size_t size) {
    const Locked locked(lock_);
    unused_.emplace(size, place);
  }

 private:
  const Reservation memory_{kClassSpaceSize, Reservation::Use::kLowData};
  Mutex lock_{LockRank::kLeaf};
  std::size_t used_ GW_GUARDED_BY(lock_) = 0;
  std::multimap<std::size_t, Address> unused_ GW_GUARDED_BY(lock_);  // By size.
};

ClassSpace& class_space() {
  static ClassSpace space;
  return space;
}

/// Mortal classes come in few sizes, so that a freed place soon finds a taker.
std::size_t size_for(std::size_t vtable_length, bool is_mortal) {
  return sizeof(Class) + (is_mortal ? std::bit_ceil(vtable_length) : vtable_length) * kWordSize;
}

}  // namespace

Class& allocate_class(std::span<Method* const> vtable, bool is_mortal) {
  const Address place = class_space().take(size_for(vtable.size(), is_mortal));
  if (place == 0) throw_object(make_out_of_memory_error("Compressed class space"));

  Class& type = *new (pointer_to<void>(place)) Class();
  if (is_mortal) type.belongings = new Belongings;
  type.vtable_length = vtable.size();
  std::ranges::copy(vtable, type.vtable());
  return type;
}

void free_class_space(Class& type) { class_space().give_back(address_of(&type), size_for(type.vtable_length, true)); }

}  // namespace godwit::vm
