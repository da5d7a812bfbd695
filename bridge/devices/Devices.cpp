#include "bridge/devices/Devices.h"

#include "bridge/devices/DeviceArrays.h"
#include "bridge/r/Objects.h"

namespace rcc {

using namespace modules;
using device::Device;
using device::Failure;

namespace {

SEXP newNumbers(llvm::ArrayRef<double> Numbers) {
  SEXP Vector = newVector(REALSXP, std::ssize(Numbers));
  llvm::copy(Numbers, REAL(Vector));
  return Vector;
}

SEXP listDevices() {
  return fromR([]() -> SEXP {
    std::vector<std::string> Ids, Names, Types;
    std::vector<double> Doubles, Memory;
    for (const Device *Each : withDevice(Device::all)) {
      Ids.push_back(Each->Id);
      Names.push_back(Each->Name);
      Types.push_back(Each->Type);
      Doubles.push_back(Each->Features & device::Doubles);
      Memory.push_back(static_cast<double>(Each->Memory));
    }
    const Protected List(newList({"id", "name", "type", "double", "memory"}));
    SET_VECTOR_ELT(List, 0, newNames(Ids));
    SET_VECTOR_ELT(List, 1, newNames(Names));
    SET_VECTOR_ELT(List, 2, newNames(Types));
    SET_VECTOR_ELT(List, 3, newNumbers(Doubles));
    SET_VECTOR_ELT(List, 4, newNumbers(Memory));
    return List;
  });
}

/// The id of the device that `Id` stands for, which has room for `Bytes`.
SEXP findDevice(SEXP Id, SEXP Bytes) {
  return fromR([&] {
    return newString(withDevice([&] {
      const Device &Found = Device::named(stringAt(Id, 0));
      Found.requireRoom(static_cast<std::size_t>(REAL_ELT(Bytes, 0)));
      return Found.Id;
    }));
  });
}

} // namespace

void signalFailure(const Failure &Problem) {
  constexpr const char *Causes[] = {"loader", "missing", "id",      "feature",
                                    "memory", "fork",    "program", "driver"};
  const Protected Cause(newString(Causes[Problem.Cause])), Text(newString(Problem.what()));
  callR([&] { callPackage("stop_device", {Cause, Text}); });
}

std::shared_ptr<const Target> targetOf(SEXP Ids) {
  Target Found;
  for (R_xlen_t I = 0; I < Rf_xlength(Ids); ++I)
    if (const llvm::StringRef Id = stringAt(Ids, I); Id == "cpu")
      Found.IncludesHost = true;
    else if (Device *One = withDevice([&] { return &Device::named(Id); });
             !llvm::is_contained(Found.Devices, One))
      Found.Devices.push_back(One);
  return Found.Devices.empty() ? nullptr : std::make_shared<Target>(std::move(Found));
}

DeviceCall::DeviceCall(DeviceModule *Module)
    : Away(Module ? std::make_unique<Offload>(*Module) : nullptr) {}

void DeviceCall::lend(const void *Begin, std::size_t Bytes, device::Array::Contents Holds,
                      std::size_t Header) const {
  if (Away)
    Away->withMemory([&](device::Residency &Memory) { Memory.lend(Begin, Bytes, Holds, Header); });
}

void DeviceCall::fetch(const void *Pointer) const {
  if (Away)
    Away->withMemory(
        [&](device::Residency &Memory) { Memory.hostTouches(Pointer, SIZE_MAX, false); });
}

void DeviceCall::fetchAll() const {
  if (Away)
    Away->withMemory([](device::Residency &Memory) { Memory.hostUsesAll(/*Writes=*/false); });
}

void DeviceCall::check() const {
  if (Away)
    withDevice([&] { Away->check(); });
}

SEXP describeTraffic(const device::Traffic &Moved) {
  const std::size_t Counts[] = {Moved.In.Copies, Moved.In.Bytes, Moved.Out.Copies, Moved.Out.Bytes};
  return newNumbers(std::vector<double>(std::begin(Counts), std::end(Counts)));
}

SEXP describeLaunches(const DeviceModule &Module) {
  std::vector<std::string> Columns[3];
  for (const auto &[Name, Each] : Module.Kernels) {
    Columns[0].push_back(Name);
    Columns[1].push_back(Each.Places.empty() ? "cpu" : Each.Places);
    Columns[2].push_back(Each.WhyHost);
  }
  const Protected List(newList({"kernel", "device", "reason", "transfers"}));
  for (auto [Position, Column] : llvm::enumerate(Columns))
    SET_VECTOR_ELT(List, Position, newNames(Column));
  SET_VECTOR_ELT(List, 3, describeTraffic(Module.Moved));
  return List;
}

std::vector<R_CallMethodDef> deviceCalls() {
  std::vector<R_CallMethodDef> Calls = {{"devices", routine(listDevices), 0},
                                        {"find_device", routine(findDevice), 2}};
  llvm::append_range(Calls, deviceArrayCalls());
  return Calls;
}

} // namespace rcc
