#include "bridge/devices/DeviceArrays.h"

#include "bridge/devices/Devices.h"
#include "bridge/r/Gate.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Objects.h"

namespace rcc {
namespace {

struct DeviceArray {
  SEXP Vector;
  device::Pinned Copy;
};

std::size_t LiveArrays = 0;

SEXP arrayTag() {
  static SEXP Tag = Rf_install("rcc_device_array");
  return Tag;
}

void freeArray(SEXP Pointer) {
  const auto *Old = static_cast<DeviceArray *>(R_ExternalPtrAddr(Pointer));
  LiveArrays -= Old != nullptr;
  delete Old;
  R_ClearExternalPtr(Pointer);
}

SEXP newArray(SEXP Values, SEXP Id) {
  SEXP Pointer = PROTECT(R_MakeExternalPtr(nullptr, arrayTag(), R_NilValue));
  // The vector is the array's own, so that no C code changes it in place. A weak reference keeps it
  // out of serialize().
  SEXP Vector =
      R_WeakRefValue(R_MakeWeakRefC(Pointer, PROTECT(Rf_duplicate(Values)), freeArray, FALSE));
  MARK_NOT_MUTABLE(Vector);
  const void *Data = DATAPTR_RO(Vector); // It may allocate.
  const std::size_t Bytes = XLENGTH(Vector) * (Rf_isReal(Vector) ? sizeof(double) : sizeof(int));
  fromR([&] {
    R_SetExternalPtrAddr(Pointer, withDevice([&] {
                           return new DeviceArray{
                               Vector,
                               {device::Device::named(modules::stringAt(Id, 0)), Data, Bytes}};
                         }));
    ++LiveArrays;
    AreShortcutsClosed = true; // Any call may now have an argument to unwrap.
    return R_NilValue;
  });
  UNPROTECT(2);
  return Pointer;
}

SEXP countArrays() { return Rf_ScalarReal(static_cast<double>(LiveArrays)); }

} // namespace

bool isDeviceArray(SEXP Value) {
  return TYPEOF(Value) == EXTPTRSXP && R_ExternalPtrTag(Value) == arrayTag();
}

SEXP withoutDevice(SEXP Value) {
  if (!isDeviceArray(Value))
    return Value;
  const auto *Array = static_cast<DeviceArray *>(R_ExternalPtrAddr(Value));
  if (!Array || device::isInherited())
    return callPackage("stop_stale_array", {Rf_ScalarLogical(Array != nullptr)});
  return Array->Vector;
}

void unwrapDeviceArrays(SEXP Formals, SEXP Frame) {
  auto Unwrap = [](const Binding &Bound) {
    if (SEXP Value = quietValue(Bound); Value && isDeviceArray(Value))
      Bound.replaceValue(withoutDevice(Value));
  };
  for (; LiveArrays > 0 && Formals != R_NilValue; Formals = CDR(Formals)) {
    if (TAG(Formals) == R_DotsSymbol)
      forEachDot(Frame, Unwrap);
    else
      Unwrap(Binding::in(Frame, TAG(Formals)));
  }
}

std::vector<R_CallMethodDef> deviceArrayCalls() {
  return {{"device_array", routine(newArray), 2},
          {"device_array_values", routine(withoutDevice), 1},
          {"device_array_count", routine(countArrays), 0}};
}

} // namespace rcc
