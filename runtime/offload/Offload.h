// Offload.h: sends the launches of a module that was loaded for a device to that device.
//
// A launch that the device cannot run, or hands back, runs on the CPU, and the reason is recorded.
// If the driver fails, the device is reset, and the CPU runs the rest of the call. Any other fault
// abandons that launch and all later ones, and is thrown at the end.
#pragma once

#include "device/Failure.h"
#include "device/Launcher.h"
#include "passes/offload/Redirect.h"
#include "runtime/Loader.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <csetjmp>

namespace rcc {

/// Where launches go. Several share each foreach launch, and the first runs the others.
struct Target {
  std::vector<device::Device *> Devices;
  bool IncludesHost = false;
};

/// A module's device side, and what became of its launches in the latest call.
class DeviceModule {
public:
  DeviceModule(const LoadedModule &Code, Target Where, device::BinaryStore Store);

  struct Record {
    unsigned Launches = 0;
    std::string Places;  ///< The ids of the devices that ran it. Empty if none did.
    std::string WhyHost; ///< Of the latest launch that the CPU ran.
  };

  void forgetCall();

  std::map<std::string, Record, std::less<>> Kernels;
  device::Traffic Moved;
  /// If set, why no launch of this module can go to a device.
  std::string WhyNone;

private:
  friend class Offload;

  const Target Where;
  const device::BinaryStore Store;
  device::Program Program;
  std::map<std::string, ModuleVariable, std::less<>> Variables;
  std::vector<std::shared_ptr<device::Executable>> Built; ///< For each device, on first need.
  bool HasFailedLate = false; ///< So its launches are no longer deferred.
};

/// One launch, as compiled code asks for it.
struct OffloadedLaunch {
  std::string_view Kernel;
  const rcc_cell *Cells; ///< Without one for the grid.
  rcc_grid Grid;
  /// Runs it on the CPU, at any later time, over another range and with other cells. The result of
  /// a reduction is dropped.
  std::function<int(const rcc_grid &, llvm::ArrayRef<rcc_cell>)> RunPart;
  llvm::function_ref<int()> RunOnHost;
  void *Accumulator = nullptr;
};

/// One call into such a module. While it exists, it is this thread's current().
class Offload {
public:
  explicit Offload(DeviceModule &Module);
  ~Offload();
  Offload(const Offload &) = delete;
  Offload &operator=(const Offload &) = delete;

  static Offload *current();

  /// As rcc_run_foreach() answers.
  int launch(const OffloadedLaunch &Asked);

  /// Does `Work` with the arrays. Compiled code cannot be thrown through, so a failure is kept.
  template <typename Action> void withMemory(const Action &Work) noexcept {
    keepFailure([&] { Work(Primary.Memory); });
  }
  /// Runs `Call` without waiting to see whether each launch succeeds. False if that cannot be done,
  /// or if one has not: `Call` has then been left by a jump, and is to be run again in the usual
  /// way. It must own nothing, and change nothing that is needed for that.
  bool tryDeferring(llvm::function_ref<void()> Call);
  /// Throws the first failure, if there has been one.
  void check() const;

  std::set<const void *> OnStack; ///< The local arrays that have been lent.

private:
  void keepFailure(llvm::function_ref<void()> Work) noexcept;
  void recover(const device::Failure &Problem);
  device::Outcome runOnDevice(const OffloadedLaunch &Asked, DeviceModule::Record &Noted);
  device::Request requestFor(const device::Kernel &Shape, const OffloadedLaunch &Asked);
  std::string whyHost(const device::Request &Asked, unsigned Launches);
  device::Outcome send(const device::Request &Asked, const OffloadedLaunch &Original,
                       DeviceModule::Record &Noted);

  DeviceModule &Module;
  device::Launcher Primary;
  std::optional<device::Failure> Fault;
  std::string WhyLost; ///< Set once the devices have been reset.
  std::jmp_buf Restart;
  Offload *const Outer;
};

// The launches of rt_headers/rcc_launch.h, for the kernel `Name`. They use the CPU unless there is
// a current Offload.
int offloadForeach(rcc_expanded *Kernel, const rcc_cell *Cells, const rcc_grid *Grid,
                   const char *Name);
int offloadReduce(const rcc_reducer *Reducer, const rcc_cell *Cells, const rcc_grid *Grid,
                  void *Accumulator, const char *Name);

/// What a module calls once redirectToDevice() has been at it.
std::vector<HostSymbol> offloadSymbols();

} // namespace rcc
