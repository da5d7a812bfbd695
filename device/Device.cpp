#include "device/Device.h"

#include "device/Failure.h"
#include "device/Program.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace rcc::device {
namespace {

constexpr std::size_t MostBuilds = 64;
constexpr std::size_t StatusBytes = 256;

/// Calls one of OpenCL's functions that give a list, first for its length. Empty if that fails.
template <typename Item, typename Count, typename Query, typename... Subject>
std::vector<Item> listOf(Query Ask, Subject... About) {
  Count Length = 0;
  if (Ask(About..., 0, nullptr, &Length) != CL_SUCCESS)
    return {};
  std::vector<Item> Items(Length);
  return Ask(About..., Length, Items.data(), nullptr) == CL_SUCCESS ? Items : std::vector<Item>();
}

template <typename Query, typename... Subject> std::string textOf(Query Ask, Subject... About) {
  const std::vector<char> Text = listOf<char, std::size_t>(Ask, About...);
  return {Text.begin(), std::ranges::find(Text, '\0')};
}

template <typename Number> Number numberOf(cl_device_id Handle, cl_device_info Property) {
  Number Value = 0;
  openCL().GetDeviceInfo(Handle, Property, sizeof Value, &Value, nullptr);
  return Value;
}

const char *typeOf(cl_device_id Handle) {
  const auto Type = numberOf<cl_device_type>(Handle, CL_DEVICE_TYPE);
  return Type & CL_DEVICE_TYPE_GPU ? "gpu" : Type & CL_DEVICE_TYPE_CPU ? "cpu" : "accelerator";
}

unsigned featuresOf(cl_device_id Handle) {
  const std::string Extensions = textOf(openCL().GetDeviceInfo, Handle, CL_DEVICE_EXTENSIONS) + " ";
  auto If = [&](const std::string &Extension, unsigned Feature) {
    return Extensions.find(Extension + " ") == std::string::npos ? 0 : Feature;
  };
  const bool IsFull = textOf(openCL().GetDeviceInfo, Handle, CL_DEVICE_PROFILE) == "FULL_PROFILE";
  return If("cl_khr_fp64", Doubles) | If("cl_khr_fp16", Halves) |
         If("cl_khr_int64_base_atomics", LongAtomics) | If("cles_khr_int64", LongIntegers) |
         If("cl_khr_global_int32_base_atomics", Atomics) | (IsFull ? LongIntegers | Atomics : 0);
}

std::string megabytes(std::size_t Bytes) {
  return std::to_string((Bytes + 999999) / 1000000) + " MB";
}

std::string binaryOf(cl_program Code) {
  std::size_t Size = 0;
  openCL().GetProgramInfo(Code, CL_PROGRAM_BINARY_SIZES, sizeof Size, &Size, nullptr);
  std::string Binary(Size, '\0');
  char *Start = Binary.data();
  const cl_int Status = openCL().GetProgramInfo(Code, CL_PROGRAM_BINARIES, sizeof Start,
                                                static_cast<void *>(&Start), nullptr);
  return Status == CL_SUCCESS ? Binary : "";
}

cl_int compile(cl_program Code) {
  return openCL().BuildProgram(Code, 0, nullptr, "-w", nullptr, nullptr);
}

std::string firstError(const std::string &Log) {
  const std::size_t Found = Log.find("error"), Start = Found == std::string::npos ? 0 : Found;
  return Log.substr(Start, Log.find('\n', Start) - Start);
}

} // namespace

// ---- Buffers

Buffer::Buffer(Device &Home, std::size_t Bytes) : Home(Home), Bytes(Bytes), Life(Home.Life) {
  Home.open();
  cl_int Status = CL_SUCCESS;
  auto Create = [&] {
    Home.requireRoom(Bytes);
    Memory.reset(openCL().CreateBuffer(Home.Context, CL_MEM_READ_WRITE,
                                       std::max<std::size_t>(Bytes, 1), nullptr, &Status));
  };
  if (Bytes <= Home.room())
    Create();
  if (!Memory) {
    Home.Scratch.reset();
    Create();
  }
  check(Status == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : Status,
        "allocate an array");
  Home.InUse += Bytes;
}

bool Buffer::isStale() const { return Life != Home.Life; }

Buffer::~Buffer() { Home.InUse -= Bytes; }

void Buffer::write(const void *From, std::size_t Offset, std::size_t Count) const {
  if (Count > 0)
    check(openCL().EnqueueWriteBuffer(Home.Queue, handle(), CL_TRUE, Offset, Count, From, 0,
                                      nullptr, nullptr),
          "receive an array");
}

void Buffer::read(void *To, std::size_t Offset, std::size_t Count) const {
  if (Count > 0)
    check(openCL().EnqueueReadBuffer(Home.Queue, handle(), CL_TRUE, Offset, Count, To, 0, nullptr,
                                     nullptr),
          "give back its results");
}

void Buffer::copy(const Buffer &Source, std::size_t Offset, std::size_t Count) const {
  if (Count > 0)
    check(openCL().EnqueueCopyBuffer(Home.Queue, Source.handle(), handle(), Offset, 0, Count, 0,
                                     nullptr, nullptr),
          "copy an array");
}

// ---- Programs

void Binder::bytes(const void *Value, std::size_t Size) {
  check(openCL().SetKernelArg(Code.Handle.get(), Next++, Size, Value), "take an argument");
}

void Binder::buffer(const Buffer *Memory) {
  cl_mem Handle = Memory ? Memory->handle() : nullptr;
  bytes(static_cast<const void *>(&Handle), sizeof(cl_mem));
}

Executable::Executable(Device &Home, Owned<cl_program> Code)
    : Home(Home), Life(Home.Life), Code(std::move(Code)) {}

bool Executable::isStale() const { return Life != Home.Life; }

Entry &Executable::entry(const std::string &Name) {
  Entry &Known = Entries[Name];
  if (Known.Handle)
    return Known;
  cl_int Status = CL_SUCCESS;
  Known.Handle.reset(openCL().CreateKernel(Code.get(), Name.c_str(), &Status));
  check(Status, "find a kernel");
  openCL().GetKernelWorkGroupInfo(Known.Handle.get(), Home.Handle, CL_KERNEL_WORK_GROUP_SIZE,
                                  sizeof Known.LargestGroup, &Known.LargestGroup, nullptr);
  Known.LargestGroup = std::bit_floor(Known.LargestGroup);
  return Known;
}

Owned<cl_program> Device::fromBinary(const std::string &Binary) const {
  const std::size_t Size = Binary.size();
  const auto *Start = reinterpret_cast<const unsigned char *>(Binary.data());
  Owned<cl_program> Code(
      openCL().CreateProgramWithBinary(Context, 1, &Handle, &Size, &Start, nullptr, nullptr));
  return Code && compile(Code.get()) == CL_SUCCESS ? std::move(Code) : nullptr;
}

Owned<cl_program> Device::fromSource(const std::string &Source) const {
  const char *Start = Source.c_str();
  cl_int Status = CL_SUCCESS;
  Owned<cl_program> Code(openCL().CreateProgramWithSource(Context, 1, &Start, nullptr, &Status));
  check(Status, "take a program");
  if (compile(Code.get()) != CL_SUCCESS)
    throw Failure(Failure::Refused, "the device's compiler refused it: " +
                                        firstError(textOf(openCL().GetProgramBuildInfo, Code.get(),
                                                          Handle, CL_PROGRAM_BUILD_LOG)));
  return Code;
}

std::shared_ptr<Executable> Device::build(const std::string &Source, const BinaryStore &Store) {
  open();
  if (Builds.size() >= MostBuilds && !Builds.contains(Source))
    Builds.clear();
  Build &Known = Builds[Source];
  if (!Known.Complaint.empty())
    throw Failure(Failure::Refused, Known.Complaint);
  if (Known.Code)
    return Known.Code;

  const std::string Key = Name + textOf(openCL().GetDeviceInfo, Handle, CL_DEVICE_VERSION) +
                          textOf(openCL().GetDeviceInfo, Handle, CL_DRIVER_VERSION) + Source;
  const std::optional<std::string> Stored = Store.Find ? Store.Find(Key) : std::nullopt;
  Owned<cl_program> Code = Stored ? fromBinary(*Stored) : nullptr;
  if (!Code) {
    try {
      Code = fromSource(Source);
    } catch (const Failure &Problem) {
      Known.Complaint = Problem.Cause == Failure::Refused ? Problem.what() : "";
      throw;
    }
    if (Store.Keep)
      Store.Keep(Key, binaryOf(Code.get()));
  }
  return Known.Code = std::make_shared<Executable>(*this, std::move(Code));
}

// ---- Devices

Device::Device(cl_device_id Handle, std::size_t Number)
    : Id("opencl:" + std::to_string(Number)),
      Name(textOf(openCL().GetDeviceInfo, Handle, CL_DEVICE_NAME)), Type(typeOf(Handle)),
      Memory(numberOf<cl_ulong>(Handle, CL_DEVICE_GLOBAL_MEM_SIZE)),
      LargestBuffer(numberOf<cl_ulong>(Handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
      Units(std::max(numberOf<cl_uint>(Handle, CL_DEVICE_MAX_COMPUTE_UNITS), 1U)),
      ArgumentBytes(numberOf<std::size_t>(Handle, CL_DEVICE_MAX_PARAMETER_SIZE)),
      Features(featuresOf(Handle)),
      IsDiscrete(!numberOf<cl_bool>(Handle, CL_DEVICE_HOST_UNIFIED_MEMORY)),
      HasWideAddresses(numberOf<cl_uint>(Handle, CL_DEVICE_ADDRESS_BITS) == 64), Handle(Handle) {}

std::span<Device *const> Device::all() {
  // Never destroyed: at exit, the drivers may be gone first.
  static const std::vector<Device *> &Devices = *[] {
    auto Found = std::make_unique<std::vector<Device *>>();
    for (cl_platform_id Platform : listOf<cl_platform_id, cl_uint>(openCL().GetPlatformIDs))
      for (cl_device_id Handle :
           listOf<cl_device_id, cl_uint>(openCL().GetDeviceIDs, Platform, CL_DEVICE_TYPE_ALL))
        if (numberOf<cl_bool>(Handle, CL_DEVICE_AVAILABLE) &&
            numberOf<cl_bool>(Handle, CL_DEVICE_COMPILER_AVAILABLE))
          Found->push_back(new Device(Handle, Found->size() + 1));
    return Found.release();
  }();
  return Devices;
}

Device &Device::named(std::string_view Id) {
  const std::span<Device *const> Known = all();
  if (Known.empty())
    throw Failure(Failure::NoDevice,
                  "the OpenCL loader finds no device; install a GPU's driver, or PoCL");
  if (Id == "opencl")
    return **std::ranges::max_element(Known, {}, [](const Device *Each) {
      // Vendors count their units differently, so a weak integrated GPU may have more.
      return std::tuple(Each->Features & Doubles, Each->Type == "gpu", !Each->isCpu(),
                        Each->IsDiscrete, Each->Units, Each->Memory);
    });
  std::string Choices;
  for (Device *Each : Known) {
    if (Each->Id == Id)
      return *Each;
    Choices += (Choices.empty() ? "" : ", ") + Each->label();
  }
  throw Failure(Failure::UnknownDevice,
                "no device has the id '" + std::string(Id) + "'; this machine has " + Choices);
}

void Device::open() {
  if (isInherited())
    throw Failure(
        Failure::Forked,
        "this process is a fork of one that had opened OpenCL, which does not survive that");
  cl_int Status = CL_SUCCESS;
  if (!Context)
    Context = openCL().CreateContext(nullptr, 1, &Handle, nullptr, nullptr, &Status);
  if (Context && !Queue)
    Queue = openCL().CreateCommandQueue(Context, Handle, 0, &Status);
  check(Status, "start");
}

void Device::reset() {
  Builds.clear();
  for (std::unique_ptr<Buffer> *Kept : {&Scratch, &Partials, &Status})
    Kept->reset();
  if (Queue) {
    openCL().Finish(Queue); // Nothing that is queued may go on to touch the host's memory.
    openCL().ReleaseCommandQueue(std::exchange(Queue, nullptr));
  }
  if (Context)
    openCL().ReleaseContext(std::exchange(Context, nullptr));
  ++Life;
}

const Buffer &Device::status() {
  if (!Status) {
    Status = std::make_unique<Buffer>(*this, StatusBytes);
    IsStatusClear = false;
  }
  return *Status;
}

bool Device::cachesBuilds() const {
  return textOf(openCL().GetDeviceInfo, Handle, CL_DEVICE_VERSION).find("PoCL") !=
         std::string::npos;
}

void Device::requireRoom(std::size_t Bytes) const {
  const std::size_t Free = room() + (Scratch ? Scratch->Bytes : 0);
  if (const std::size_t Room = std::min(LargestBuffer, Free); Bytes > Room)
    throw Failure(Failure::NoMemory, label() + " has too little memory: an array needs " +
                                         megabytes(Bytes) + ", and there is room for " +
                                         megabytes(Room));
}

void Device::run(const Entry &Code, Sizes Groups, Sizes Group) {
  const Sizes Items = {Groups[0] * Group[0], Groups[1] * Group[1], Groups[2] * Group[2]};
  check(openCL().EnqueueNDRangeKernel(Queue, Code.Handle.get(), Items.size(), nullptr, Items.data(),
                                      Group.data(), 0, nullptr, nullptr),
        "start a kernel");
}

void Device::finish() { check(openCL().Finish(Queue), "run a kernel"); }

} // namespace rcc::device
