#include "device/Program.h"

#include "device/Failure.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <sstream>

namespace rcc::device {
namespace {

constexpr std::string_view Opening = "// rcc device program ", Reduces = "reduces=";
// Each is in the order of its enumeration.
constexpr std::string_view TraitNames[] = {"doubles",  "halves",    "int64",
                                           "atomics",  "atomics64", "abandons",
                                           "gives-up", "allocates", "loops"};
constexpr std::string_view AccessNames[] = {"", "read", "written"};
constexpr std::string_view OriginMarks[] = {"", "*", "&"};

[[noreturn]] void malformed(std::string_view Part) {
  throw Failure(Failure::Refused, "the device program is malformed at '" + std::string(Part) + "'");
}

std::size_t numberIn(std::string_view Text) {
  std::size_t Number = 0;
  const char *First = std::to_address(Text.begin()), *Last = std::to_address(Text.end());
  if (auto [End, Problem] = std::from_chars(First, Last, Number);
      Problem != std::errc() || End != Last)
    malformed(Text);
  return Number;
}

Argument parseArgument(std::string_view Word) {
  Argument Found;
  for (Argument::Origin From : {Argument::Variable, Argument::Address})
    if (Word.starts_with(OriginMarks[From]))
      Found.From = From;
  const std::size_t Start = OriginMarks[Found.From].size(), Sign = Word.find('=');
  if (Sign == std::string_view::npos)
    malformed(Word);
  Found.Name = Word.substr(Start, Sign - Start);
  const std::string_view Use = Word.substr(Sign + 1);
  for (Argument::Access Each : {Argument::Read, Argument::Written})
    if (Use == AccessNames[Each])
      Found.Use = Each;
  if (Found.Use == Argument::Value && (Found.Bytes = numberIn(Use)) > sizeof(std::int64_t))
    malformed(Word);
  return Found;
}

void parseKernel(std::istream &Words, Kernel &Found) {
  std::string Word;
  while (Words >> Word && Word != "|") {
    if (const auto *Known = std::ranges::find(TraitNames, Word); Known != std::end(TraitNames))
      Found.Traits |= 1U << static_cast<unsigned>(Known - TraitNames);
    else if (Word.starts_with(Reduces))
      Found.Accumulator = numberIn(std::string_view(Word).substr(Reduces.size()));
    else
      malformed(Word);
  }
  while (Words >> Word)
    Found.Arguments.push_back(parseArgument(Word));
}

void describeKernel(std::ostream &Out, const Kernel &Shape) {
  Out << "// kernel " << Shape.Name;
  if (Shape.Accumulator > 0)
    Out << ' ' << Reduces << Shape.Accumulator;
  for (unsigned Bit = 0; Bit < std::size(TraitNames); ++Bit)
    if (Shape.has(1U << Bit))
      Out << ' ' << TraitNames[Bit];
  Out << " |";
  for (const Argument &Each : Shape.Arguments)
    Out << ' ' << OriginMarks[Each.From] << Each.Name << '=' << AccessNames[Each.Use]
        << (Each.Use == Argument::Value ? std::to_string(Each.Bytes) : "");
  Out << '\n';
}

} // namespace

std::string_view describeFeature(unsigned Traits) {
  constexpr std::string_view Words[] = {
      "double precision (cl_khr_fp64)", "half precision (cl_khr_fp16)", "64-bit integers",
      "atomic operations", "64-bit atomic operations (cl_khr_int64_base_atomics)"};
  return Words[std::countr_zero(Traits)];
}

std::size_t Kernel::largestGroup() const {
  constexpr std::size_t LocalMemory = 16384, Largest = 256; // OpenCL promises 32 KiB.
  return std::min(std::bit_floor(LocalMemory / std::max<std::size_t>(Accumulator, 1)), Largest);
}

Program Program::parse(std::string Source) {
  std::istringstream Lines(Source);
  std::string Line;
  if (!std::getline(Lines, Line) || !Line.starts_with(Opening))
    malformed(Line);
  const std::size_t Version = numberIn(std::string_view(Line).substr(Opening.size()));
  if (Version > ProgramVersion)
    throw Failure(Failure::Refused, "the device program was made by a newer rcc");
  Program Result{std::move(Source), {}, static_cast<unsigned>(Version)};
  while (std::getline(Lines, Line) && !Line.empty()) {
    std::istringstream Words(Line);
    std::string Slashes, Kind;
    Kernel &Found = Result.Kernels.emplace_back(Kernel{.Version = Result.Version});
    Words >> Slashes >> Kind >> Found.Name >> std::ws;
    if (Kind == "kernel")
      parseKernel(Words, Found);
    else if (Kind != "host" || !std::getline(Words, Found.WhyHost))
      malformed(Line);
  }
  return Result;
}

std::string Program::describe(const std::vector<Kernel> &Kernels) {
  std::ostringstream Out;
  Out << Opening << ProgramVersion << '\n';
  for (const Kernel &Each : Kernels)
    if (Each.WhyHost.empty())
      describeKernel(Out, Each);
    else
      Out << "// host " << Each.Name << ' ' << Each.WhyHost << '\n';
  return Out.str() + "\n";
}

const Kernel *Program::find(std::string_view Name) const {
  auto Found = std::ranges::find(Kernels, Name, &Kernel::Name);
  return Found == Kernels.end() ? nullptr : &*Found;
}

} // namespace rcc::device
