// WriteOpenCL.cpp: puts a program together from its kernels' entry points and what those use.
//
// What only some kernels need of a device is behind `#if`, so that the others still build there.
#include "backend/opencl/WriteOpenCL.h"

#include "backend/opencl/Entries.h"

namespace rcc {

using namespace opencl;

namespace {

constexpr std::pair<device::Trait, llvm::StringLiteral> Extensions[] = {
    {device::Doubles, "cl_khr_fp64"},
    {device::Halves, "cl_khr_fp16"},
    {device::LongAtomics, "cl_khr_int64_base_atomics"}};

/// `Text`, for devices that have all of `Features`.
std::string onlyWith(unsigned Features, std::string Text) {
  for (auto [Feature, Name] : Extensions)
    if (Features & Feature)
      Text = ("#ifdef " + Name + "\n" + Text + "#endif\n").str();
  return Text;
}

} // namespace

std::string writeOpenCL(clang::ASTContext &Context, llvm::ArrayRef<CheckedKernel> Kernels,
                        bool MayFuse) {
  Unit File(Context);
  std::vector<device::Kernel> Described;
  std::deque<Piece> Entries;
  Needs All;
  unsigned Common = ~0U;
  for (const CheckedKernel &Each : Kernels) {
    device::Kernel &Shape = Described.emplace_back(device::Kernel{.Name = Each.Shape.Name});
    try {
      All.use(Entries.emplace_back(writeEntries(File, Each, Shape)));
      Common &= Shape.Traits;
    } catch (const Unsupported &Problem) {
      Shape.WhyHost = Problem.Why;
    }
  }

  std::string Text = device::Program::describe(Described);
  Text += std::string("#pragma OPENCL FP_CONTRACT ") + (MayFuse ? "ON\n" : "OFF\n");
  for (auto [Feature, Name] : Extensions)
    if (All.Traits & Feature)
      Text +=
          onlyWith(Feature & ~Common, ("#pragma OPENCL EXTENSION " + Name + " : enable\n").str());
  for (const Piece &Each : llvm::concat<const Piece>(File.pieces(), Entries))
    if (All.Pieces.contains(&Each))
      Text += "\n" + onlyWith(Each.Requires.Traits & ~Common, Each.Text);
  return Text;
}

} // namespace rcc
