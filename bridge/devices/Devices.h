// Devices.h: devices as R sees them: their ids, their errors, and what a call did there.
#pragma once

#include "bridge/r/RApi.h"
#include "runtime/offload/Offload.h"

namespace rcc {

void signalFailure(const device::Failure &Problem);

/// Does `Work`, and turns a device's failure into an R error.
template <typename Action> auto withDevice(const Action &Work) try {
  return Work();
} catch (const device::Failure &Problem) {
  signalFailure(Problem);
  throw;
}

/// `Ids` is what R's check_devices() gives. Null for the CPU alone.
std::shared_ptr<const Target> targetOf(SEXP Ids);

/// One call into a module, which does nothing unless that was loaded for a device.
class DeviceCall {
public:
  explicit DeviceCall(DeviceModule *Module);

  explicit operator bool() const { return Away != nullptr; }
  void lend(const void *Begin, std::size_t Bytes, device::Array::Contents Holds,
            std::size_t Header = 0) const;
  /// Brings back the array that `Pointer` leads to.
  void fetch(const void *Pointer) const;
  void fetchAll() const;
  /// See Offload::tryDeferring().
  bool tryDeferring(llvm::function_ref<void()> Call) const { return Away->tryDeferring(Call); }
  /// Signals an R error if the device has failed.
  void check() const;

private:
  std::unique_ptr<Offload> Away;
};

/// What jit_explain() shows of a module's latest call: a list of `kernel`, `device` and `reason`,
/// and of `transfers`. It is not protected.
SEXP describeLaunches(const DeviceModule &Module);
/// Copies and bytes, to the device and then from it. It is not protected.
SEXP describeTraffic(const device::Traffic &Moved);

std::vector<R_CallMethodDef> deviceCalls();

} // namespace rcc
