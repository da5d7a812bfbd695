#include "runtime/offload/Offload.h"

#include "device/Sharing.h"
#include "runtime/Grid.h"
#include "runtime/Task.h"

#include "llvm/Support/SaveAndRestore.h"

#include <cstring>
#include <utility>

namespace rcc {

using device::Argument;
using device::Failure;

namespace {

thread_local Offload *Current = nullptr;

/// A trip to a device takes tens of microseconds. So a kernel that keeps being launched over few
/// elements, and whose changing arrays are small, moves to the CPU.
constexpr unsigned SmallLaunchesTolerated = 64;
constexpr rcc_index FewElements = 1024;
constexpr std::size_t FewBytes = 32768;

} // namespace

DeviceModule::DeviceModule(const LoadedModule &Code, Target Where, device::BinaryStore Store)
    : Where(std::move(Where)), Store(std::move(Store)) {
  for (const auto *Each = Code.address<const ModuleVariable>(VariablesSymbol); Each->Name; ++Each)
    Variables.emplace(Each->Name, *Each);
  const std::string Text = Code.address<const char>(ProgramSymbol);
  try {
    if (Text.empty())
      WhyNone = "the module has no code for a device; compile its source again";
    else
      Program = device::Program::parse(Text);
  } catch (const Failure &Problem) {
    WhyNone = Problem.what();
  }
}

void DeviceModule::forgetCall() {
  Kernels.clear();
  Moved = {};
}

Offload::Offload(DeviceModule &Module)
    : Module(Module), Primary(*Module.Where.Devices.front()), Outer(Current) {
  for (const auto &[Name, Each] : Module.Variables)
    Primary.Memory.lend(Each.Address, Each.Bytes,
                        Each.IsConstant ? device::Array::Constant : device::Array::Variable);
  Primary.MayContinue = rcc_poll;
  Current = this;
}

Offload::~Offload() {
  Module.Moved += Primary.Memory.Moved;
  Current = Outer;
}

Offload *Offload::current() { return Current; }

void Offload::recover(const Failure &Problem) {
  WhyLost = Problem.what();
  for (device::Device *Each : Module.Where.Devices)
    Each->reset();
  // What is replayed must finish, so an interrupt stays pending; and its buffers are its own.
  const llvm::SaveAndRestore<Offload *> Unannounced(Current, nullptr);
  const std::size_t Buffers = Task::current() ? Task::current()->Buffers.size() : 0;
  Task Quiet(nullptr);
  Quiet.Buffers.resize(Buffers);
  Primary.Memory.recover();
}

void Offload::keepFailure(llvm::function_ref<void()> Work) noexcept {
  bool StartsAgain = false;
  try {
    try {
      Work();
    } catch (const Failure &Problem) {
      if (Problem.Cause != Failure::Driver && Problem.Cause != Failure::NoMemory)
        throw;
      recover(Problem);
      StartsAgain = Primary.defers();
      if (!StartsAgain)
        Work();
    }
  } catch (const device::LateFailure &Problem) {
    Module.HasFailedLate |= !Problem.LackedRoom;
    Primary.Memory.recover();
    StartsAgain = true;
  } catch (const Failure &Problem) {
    Fault = Fault.value_or(Problem);
  } catch (const std::exception &Problem) {
    Fault = Fault.value_or(Failure(Failure::Driver, Problem.what()));
  }
  // Compiled code cannot be thrown through, and must not go on with what its launches have left.
  if (StartsAgain)
    std::longjmp(Restart, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
}

bool Offload::tryDeferring(llvm::function_ref<void()> Call) {
  if (Module.HasFailedLate || Module.Where.Devices.size() > 1 || Module.Where.IncludesHost)
    return false;
  const auto Earlier = Module.Kernels;
  Primary.defer(true);
  if (setjmp(Restart) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp)
    Module.Kernels = Earlier;
    Primary.defer(false);
    return false;
  }
  Call();
  keepFailure([&] { Primary.settle(); });
  Primary.defer(false);
  return true;
}

void Offload::check() const {
  if (Fault)
    throw Failure(*Fault);
}

device::Request Offload::requestFor(const device::Kernel &Shape, const OffloadedLaunch &Asked) {
  device::Request Made{Shape, Asked.Grid, {}, Asked.Accumulator};
  Made.Repeat = [Run = Asked.RunPart, Grid = Asked.Grid](std::span<const rcc_cell> Cells) {
    Run(Grid, {Cells.data(), Cells.size()});
  };
  const rcc_cell *Next = Asked.Cells;
  for (const Argument &Each : Shape.Arguments) {
    rcc_cell &Cell = Made.Arguments.emplace_back();
    if (Each.From == Argument::Cell) {
      Cell = *Next++;
      continue;
    }
    auto Found = Module.Variables.find(Each.Name);
    if (Found == Module.Variables.end())
      throw Failure(Failure::Refused, "it uses `" + Each.Name + "`, which has another symbol");
    const ModuleVariable &Variable = Found->second;
    Cell.pointer = Variable.Address;
    if (Each.From == Argument::Variable) {
      Primary.Memory.hostUses(Variable.Address, /*Writes=*/false);
      Made.Variables.push_back(Variable.Address);
      std::memcpy(&Cell, Variable.Address, std::min<std::size_t>(Variable.Bytes, sizeof Cell));
    }
  }
  return Made;
}

std::string Offload::whyHost(const device::Request &Asked, unsigned Launches) {
  if (Asked.Grid.order == RCC_SERIAL)
    return "its elements must run in order";
  std::size_t Changing = 0;
  for (auto [Each, Cell] : llvm::zip(Asked.Shape.Arguments, Asked.Arguments)) {
    if (Each.Use == Argument::Value || !Cell.pointer)
      continue;
    const device::Array *Used = Primary.Memory.find(Cell.pointer);
    // A pointer just past one array may be the start of another, which is not known.
    if (!Used || (Used->Bytes > 0 && Cell.pointer == Used->Begin + Used->Bytes))
      return "`" + Each.Name + "` points to memory whose extent is not known";
    Changing += Used->Holds == device::Array::Constant ? 0 : Used->Bytes;
  }
  const bool IsSmall = countElements(Asked.Grid) < FewElements && Changing < FewBytes;
  return IsSmall && Launches > SmallLaunchesTolerated
             ? "it is launched too often for so little work"
             : "";
}

device::Outcome Offload::send(const device::Request &Asked, const OffloadedLaunch &Original,
                              DeviceModule::Record &Noted) {
  const auto &[Devices, IncludesHost] = Module.Where;
  const bool IsShared = (Devices.size() > 1 || IncludesHost) && canShare(Asked.Shape);
  const std::size_t Count = IsShared ? Devices.size() : 1;
  std::string Places;
  for (auto [Number, Each] : llvm::enumerate(llvm::ArrayRef(Devices).take_front(Count))) {
    requireFeatures(*Each, Asked.Shape);
    static const device::BinaryStore Nowhere;
    const bool IsBuilt = Number < Module.Built.size() && !Module.Built[Number]->isStale();
    const device::BinaryStore &Store = IsBuilt || Each->cachesBuilds() ? Nowhere : Module.Store;
    if (!IsBuilt) {
      Module.Built.resize(Number);
      Module.Built.push_back(Each->build(Module.Program.Source, Store));
    }
    if (std::string Why = whyUnfit(*Each, Asked.Shape, Store); !Why.empty())
      return {.WhyHost = std::move(Why)};
    Places += (Places.empty() ? "" : ", ") + Each->Id;
  }
  std::function<device::Outcome(const device::Request &)> OnHost;
  if (IsShared && IncludesHost) {
    Places += ", cpu";
    OnHost = [&](const device::Request &Part) {
      return device::Outcome{Original.RunPart(Part.Grid, Part.Arguments) != 0};
    };
  }
  device::Outcome Ending = IsShared ? launchShared(Module.Built, OnHost, Primary, Asked)
                                    : Primary.launch(*Module.Built.front(), Asked);
  if (Ending.WhyHost.empty())
    Noted.Places = Places;
  return Ending;
}

/// If the CPU is to run it, what it needs is then on the host.
device::Outcome Offload::runOnDevice(const OffloadedLaunch &Asked, DeviceModule::Record &Noted) {
  const device::Kernel *Shape = Module.Program.find(Asked.Kernel);
  device::Outcome Ending{.WhyHost = Shape ? Shape->WhyHost : Module.WhyNone};
  if (!WhyLost.empty())
    Ending.WhyHost = WhyLost;
  if (device::isInherited())
    Ending.WhyHost = "this process is a fork of one that had opened OpenCL";
  try {
    if (Shape && Ending.WhyHost.empty()) {
      const device::Request Made = requestFor(*Shape, Asked);
      Ending.WhyHost = whyHost(Made, Noted.Launches);
      if (Ending.WhyHost.empty())
        Ending = send(Made, Asked, Noted);
      if (!Ending.WhyHost.empty())
        Primary.settle();
      for (auto [Each, Cell] : llvm::zip(Shape->Arguments, Made.Arguments))
        if (!Ending.WhyHost.empty() && Each.Use != Argument::Value)
          Primary.Memory.hostUses(Cell.pointer, Each.Use == Argument::Written);
      return Ending;
    }
  } catch (const Failure &Problem) {
    if (Problem.Cause != Failure::Refused)
      throw;
    Ending.WhyHost = Problem.what();
  }
  Primary.Memory.hostUsesAll(/*Writes=*/true);
  return {.WhyHost = Ending.WhyHost.empty() ? "it has no code for a device" : Ending.WhyHost};
}

int Offload::launch(const OffloadedLaunch &Asked) {
  if (std::optional<rcc_index> Count = countElements(Asked.Grid); Count.value_or(0) == 0)
    return Count ? 0 : 1;
  device::Outcome Ending{.IsAbandoned = true};
  if (!Fault)
    keepFailure([&] {
      DeviceModule::Record &Noted = Module.Kernels[std::string(Asked.Kernel)];
      ++Noted.Launches;
      Ending = runOnDevice(Asked, Noted);
      if (!Ending.WhyHost.empty())
        Noted.WhyHost = Ending.WhyHost;
    });
  return Ending.WhyHost.empty() ? Ending.IsAbandoned : Asked.RunOnHost();
}

} // namespace rcc
