#include "device/Residency.h"

#include "device/Failure.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace rcc::device {
namespace {

/// Beyond this many between two launches, one large copy is quicker than more small ones.
constexpr unsigned MostTouches = 16;

/// Never destroyed: the owner of an entry may outlive this library's statics.
std::map<const void *, std::shared_ptr<Buffer>> &pinnedCopies() {
  static auto &Copies = *new std::map<const void *, std::shared_ptr<Buffer>>;
  return Copies;
}

void pin(Device &Home, const void *Begin, std::size_t Bytes) {
  auto Copy = std::make_shared<Buffer>(Home, Bytes);
  Copy->write(Begin, 0, Bytes);
  pinnedCopies()[Begin] = std::move(Copy);
}

} // namespace

Traffic &Traffic::operator+=(const Traffic &More) {
  In = {In.Copies + More.In.Copies, In.Bytes + More.In.Bytes};
  Out = {Out.Copies + More.Out.Copies, Out.Bytes + More.Out.Bytes};
  return *this;
}

Pinned::Pinned(Device &Home, const void *Begin, std::size_t Bytes) : Begin(Begin) {
  try {
    pin(Home, Begin, Bytes);
  } catch (const Failure &Problem) {
    if (Problem.Cause == Failure::Driver)
      Home.reset();
    throw;
  }
}

Pinned::~Pinned() { pinnedCopies().erase(Begin); }

void Residency::lend(const void *Begin, std::size_t Bytes, Array::Contents Holds,
                     std::size_t Header) {
  Array New{static_cast<char *>(const_cast<void *>(Begin)), Bytes, Holds, Header};
  auto EndOf = [](const Array &Each) { return Each.Begin + std::max<std::size_t>(Each.Bytes, 1); };
  const auto After = Arrays.lower_bound(EndOf(New));
  while (After != Arrays.begin() && EndOf(std::prev(After)->second) > New.Begin) {
    const Array &Before = std::prev(After)->second;
    if (Before.Holds != Array::Constant && Before.Copy && Before.Copy->Bytes >= Bytes)
      New.Copy = Before.Copy;
    Arrays.erase(std::prev(After));
  }
  Arrays.emplace(static_cast<const char *>(Begin), std::move(New));
}

void Residency::forget(const void *Begin) {
  History.beforeFree(static_cast<char *>(const_cast<void *>(Begin)));
  Arrays.erase(static_cast<const char *>(Begin));
}

Array *Residency::find(const void *Pointer) {
  auto After = Arrays.upper_bound(static_cast<const char *>(Pointer));
  if (After == Arrays.begin())
    return nullptr;
  Array &Found = std::prev(After)->second;
  return Pointer <= Found.Begin + Found.Bytes ? &Found : nullptr;
}

void Residency::upload(Array &Used, std::size_t Offset, std::size_t Bytes) {
  Used.Copy->write(Used.Begin + Offset, Offset, Bytes);
  Moved += {.In = {1, Bytes}};
}

void Residency::download(Array &Used, std::size_t Offset, std::size_t Bytes) {
  Settle();
  sendPatches(Used);
  History.beforeDownload(Used.Begin, Offset, Bytes);
  Used.Copy->read(Used.Begin + Offset, Offset, Bytes);
  Moved += {.Out = {1, Bytes}};
}

void Residency::sendPatches(Array &Used) {
  for (auto [Offset, Bytes] : std::exchange(Used.Patches, {}))
    upload(Used, Offset, Bytes);
}

void Residency::toHost(Array &Used, bool Writes) {
  if (!Used.IsOnHost) {
    download(Used, Used.Header, Used.Bytes - Used.Header);
    Used.IsOnHost = true;
    if (std::ranges::all_of(Arrays, [](const auto &Each) { return Each.second.IsOnHost; }))
      History = {};
  }
  if (Writes && Used.Holds != Array::Constant) {
    History.beforeWrite(Used.Begin, Used.Header, Used.Bytes - Used.Header);
    Used.Holds = Array::Variable;
    Used.IsOnDevice = false;
    Used.Patches.clear();
  }
}

void Residency::hostUses(const void *Pointer, bool Writes) {
  Array *Used = find(Pointer);
  if (!Used)
    return;
  Settle();
  toHost(*Used, Writes);
  // Where two arrays meet, it may be the end of the first.
  if (Array *Before = Pointer == Used->Begin ? find(Used->Begin - 1) : nullptr;
      Before && Before->Begin + Before->Bytes == Pointer)
    toHost(*Before, Writes);
}

void Residency::hostTouches(const void *Pointer, std::size_t Bytes, bool Writes) {
  Array *Used = find(Pointer);
  const std::size_t Offset = Used ? static_cast<const char *>(Pointer) - Used->Begin : 0;
  if (!Used || Offset < Used->Header || Offset == Used->Bytes || (Used->IsOnHost && !Writes))
    return;
  if (!Used->IsOnDevice || Bytes > Used->Bytes - Offset || ++Used->Touches > MostTouches)
    toHost(*Used, Writes);
  else if (!Writes)
    download(*Used, Offset, Bytes);
  else {
    History.beforeWrite(Used->Begin, Offset, Bytes);
    Used->Patches.emplace_back(Offset, Bytes);
  }
}

void Residency::hostUsesAll(bool Writes) {
  Settle();
  for (auto &[Begin, Used] : Arrays)
    toHost(Used, /*Writes=*/false);
  History = {};
  for (auto &[Begin, Used] : Arrays)
    toHost(Used, Writes);
}

const Buffer &Residency::onDevice(Array &Used) {
  if (Used.Copy && Used.Copy->isStale()) // A call inside this one has reset the device.
    std::tie(Used.Copy, Used.Spare, Used.IsOnDevice) = std::tuple(nullptr, nullptr, false);
  if (const auto Kept = pinnedCopies().find(Used.Begin);
      !Used.Copy && Used.Holds == Array::Constant && Kept != pinnedCopies().end() &&
      &Kept->second->Home == &Home) {
    if (Kept->second->isStale())
      pin(Home, Used.Begin, Kept->second->Bytes);
    Used.Copy = Kept->second;
    Used.IsOnDevice = true;
  }
  if (!Used.Copy)
    Used.Copy = std::make_shared<Buffer>(Home, Used.Bytes);
  if (!Used.IsOnDevice && Used.Holds != Array::Undefined)
    upload(Used, 0, Used.Bytes);
  sendPatches(Used);
  Used.IsOnDevice = true;
  Used.Touches = 0;
  return *Used.Copy;
}

void Residency::deviceWrote(Array &Used) {
  Used.Holds = Array::Variable;
  Used.IsOnHost = false;
}

bool Residency::copyOnDevice(const void *To, const void *From, std::size_t Bytes) {
  Array *Target = find(To), *Source = find(From);
  if (!Target || !Source || !(Source->IsOnDevice || pinnedCopies().contains(Source->Begin)))
    return false;
  onDevice(*Target).copy(onDevice(*Source), static_cast<const char *>(From) - Source->Begin, Bytes);
  record([Bytes](auto Cells) { std::memcpy(Cells[0].pointer, Cells[1].pointer, Bytes); },
         {{.pointer = Target->Begin}, {.pointer = const_cast<void *>(From)}}, {0, 1});
  deviceWrote(*Target);
  return true;
}

void Residency::record(Journal::Action Repeat, std::vector<rcc_cell> Cells,
                       std::vector<std::size_t> Pointers, std::span<const void *const> Others) {
  auto RelyOn = [&](const void *Pointer) {
    if (const Array *Used = find(Pointer))
      History.relyOn(Used->Begin, Used->Bytes, Used->Holds != Array::Undefined);
  };
  if (!KeepsJournal)
    return;
  std::ranges::for_each(Others, RelyOn);
  for (const std::size_t Position : Pointers)
    RelyOn(Cells[Position].pointer);
  History.add(std::move(Repeat), std::move(Cells), std::move(Pointers));
}

void Residency::shortenJournal() {
  if (History.isLong())
    hostUsesAll(/*Writes=*/false);
}

void Residency::recover() {
  for (auto &[Begin, Used] : Arrays)
    Used = {Used.Begin, Used.Bytes, Used.Holds, Used.Header};
  std::exchange(History, {}).replay();
}

} // namespace rcc::device
