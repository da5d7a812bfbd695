#include "device/Journal.h"

#include <algorithm>
#include <cstdint>

namespace rcc::device {

void Journal::add(Action Repeat, std::vector<rcc_cell> Cells, std::vector<std::size_t> Pointers) {
  Steps.push_back({std::move(Repeat), std::move(Cells), std::move(Pointers)});
  ++Actions;
}

void Journal::relyOn(char *Begin, std::size_t Bytes, bool IsSource) {
  Block &Known = Blocks.try_emplace(Begin, Block{.IsSource = IsSource}).first->second;
  Relied += Bytes - std::min(Bytes, Known.Bytes);
  Known.Bytes = std::max(Known.Bytes, Bytes);
}

void Journal::save(char *At, std::size_t Bytes, bool IsHostsOwn) {
  Steps.push_back({nullptr, {{.pointer = At}}, {0}, {At, At + Bytes}, IsHostsOwn});
  Held += Bytes;
}

void Journal::beforeWrite(char *Begin, std::size_t Offset, std::size_t Bytes) {
  const auto Found = Blocks.find(Begin);
  if (Found == Blocks.end() || Found->second.WhollySavedAt == Actions)
    return;
  Block &Known = Found->second;
  Known.IsSource = true;
  Known.WhollySavedAt = Bytes >= Known.Bytes ? Actions : Known.WhollySavedAt;
  save(Begin + Offset, Bytes, /*IsHostsOwn=*/true);
}

void Journal::beforeDownload(char *Begin, std::size_t Offset, std::size_t Bytes) {
  if (const auto Found = Blocks.find(Begin); Found != Blocks.end() && Found->second.IsSource)
    save(Begin + Offset, Bytes, /*IsHostsOwn=*/false);
}

void Journal::beforeFree(char *Begin) {
  const auto Gone = Blocks.extract(Begin);
  if (!Gone)
    return;
  constexpr std::size_t Alignment = 128; // That of any type of the dialect.
  const std::size_t Bytes = Gone.mapped().Bytes;
  char *Copy = Freed.emplace_back(Bytes + Alignment).data();
  Copy += (reinterpret_cast<std::uintptr_t>(Begin) - reinterpret_cast<std::uintptr_t>(Copy)) %
          Alignment;
  std::copy_n(Begin, Bytes, Copy);
  Held += Bytes;
  Relied -= Bytes;
  for (Step &Each : Steps)
    for (const std::size_t Position : Each.Pointers)
      if (auto *Old = static_cast<char *>(Each.Cells[Position].pointer);
          Old >= Begin && Old < Begin + Bytes)
        Each.Cells[Position].pointer = Copy + (Old - Begin);
}

bool Journal::isLong() const {
  constexpr std::size_t MostSteps = 4096, Trifle = 64U << 20U;
  return Steps.size() > MostSteps || Held > Trifle + 2 * Relied;
}

void Journal::replay() {
  auto Exchange = [](Step &Each) {
    std::swap_ranges(Each.Saved.begin(), Each.Saved.end(),
                     static_cast<char *>(Each.Cells[0].pointer));
  };
  for (std::size_t Left = Steps.size(); Left > 0; --Left)
    if (!Steps[Left - 1].Repeat)
      Exchange(Steps[Left - 1]);
  for (Step &Each : Steps)
    if (Each.Repeat)
      Each.Repeat(Each.Cells);
    else if (Each.IsHostsOwn)
      Exchange(Each);
}

} // namespace rcc::device
