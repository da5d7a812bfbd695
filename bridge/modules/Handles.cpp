#include "bridge/modules/Handles.h"

#include "bridge/modules/Numbers.h"
#include "reflection/Wording.h"
#include "rt_headers/rcc_handle.h"

#include "llvm/ADT/STLExtras.h"

#include <cstring>

namespace rcc::modules {
namespace {

template <typename Element> DataType elementType() {
  return {std::is_integral_v<Element> ? Leaf::Signed : Leaf::Real, sizeof(Element),
          sizeof(Element)};
}

template <typename Handle> Handle handleAt(const char *From) {
  Handle Vector = nullptr;
  std::memcpy(static_cast<void *>(&Vector), From, sizeof(void *));
  return Vector;
}

template <typename Element, typename Handle>
void storeNew(Handle (*Create)(rcc_index), const DataType &Type, SEXP Value, const Place &Where,
              char *To) {
  if (!holdsNumbersFor(elementType<Element>(), Value))
    refuse(Where, describe(Type, {}), Value);
  Handle Vector = Create(XLENGTH(Value));
  if (!Vector)
    signalError("rcc_memory_error", "There is no memory for a copy of `" + Where.spell() + "`.");
  std::memcpy(To, static_cast<const void *>(&Vector), sizeof(void *));
  storeNumbers(elementType<Element>(), Value, Where, reinterpret_cast<char *>(Vector->data),
               sizeof(Element));
}

template <typename Element, typename Handle> SEXP loadFrom(Handle Vector) {
  if (!Vector)
    return R_NilValue;
  return loadNumbers(elementType<Element>(), reinterpret_cast<const char *>(Vector->data),
                     Vector->length, sizeof(Element));
}

bool holdsHandles(const DataType &Type) {
  return Type.isHandle() ||
         llvm::any_of(Type.Fields, [](const Field &Each) { return holdsHandles(Each.Type); });
}

} // namespace

void storeHandle(const DataType &Type, SEXP Value, const Place &Where, char *To) {
  if (Value == R_NilValue)
    return;
  if (Type.Kind == Leaf::Doubles)
    storeNew<double>(rcc_new_doubles, Type, Value, Where, To);
  else
    storeNew<int>(rcc_new_integers, Type, Value, Where, To);
}

SEXP loadHandle(const DataType &Type, const char *From) {
  return Type.Kind == Leaf::Doubles ? loadFrom<double>(handleAt<rcc_doubles>(From))
                                    : loadFrom<int>(handleAt<rcc_integers>(From));
}

void releaseHandles(const DataType &Type, const char *Items, std::int64_t Count) {
  if (!holdsHandles(Type))
    return;
  for (const char *Item = Items; Item != Items + Count * Type.Size; Item += Type.Size) {
    if (Type.isHandle())
      rcc_release(handleAt<void *>(Item));
    for (const Field &Member : Type.Fields)
      releaseHandles(Member.Type, Item + Member.Offset, *Member.Type.fixedCount());
  }
}

} // namespace rcc::modules
