#include "bridge/package/Translate.h"

#include "bridge/code/Location.h"
#include "bridge/package/Literals.h"
#include "bridge/package/Results.h"
#include "bridge/package/Tables.h"
#include "bridge/package/Versions.h"
#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace rcc::package {
namespace {

std::string writeVersion(const Region &Plan, const Function &Root, const std::string &Prefix) {
  const std::string Inputs = writeInputs(Plan, Root);
  const std::optional<std::string> Results = writeResults(Plan, Prefix);
  if (!Results)
    throw refusalOf(Root, why::UnportableResult);
  llvm::Expected<std::string> Code =
      compileToText("#pragma rcc version(1)\n" + Plan.Source, "portable");
  if (!Code)
    throw std::runtime_error(llvm::toString(Code.takeError()));
  constexpr const char *Form = R"(
{1}
{2}
static const rcc_input {0}inputs[] = {{
{3}};

static const rcc_version {0}version = {{
  .inputs = {0}inputs, .input_count = {4}, .outputs = {5}, .buffers = {6},
  .may_warn = {7}, .multiplies = {8}, .region = {0}{9}, .result = {0}result
};
)";
  return formatv(Form, Prefix, *Code, *Results, Inputs, Plan.Inputs.size(), Plan.OutputSlots,
                 Plan.Buffers, static_cast<int>(Plan.MayWarn), static_cast<int>(Plan.Multiplies),
                 EntryName);
}

/// Nobody expects an error to be quick.
void reportGaps(const Session &Owner, const Region &Plan) {
  std::set<const Node *> Told;
  for (const int Number : Plan.LiveGuards)
    if (const Guard &Way = Plan.Guards[Number]; Way.IsGap && Way.Why &&
                                                !(Way.At->Row && Way.At->Row->has(trait::Stops)) &&
                                                Told.insert(Way.At).second)
      signalGap(Owner, {Way.At, refusalOf(Way).Anchor, Way.Why});
}

std::string writeFunction(CompiledFunction &Code, llvm::ArrayRef<Region> Versions,
                          const std::string &Stem, llvm::StringRef Name) {
  std::string Text = writeDependencies(Code, Stem), Listed;
  for (auto [Number, Plan] : llvm::enumerate(Versions)) {
    Text += writeVersion(Plan, Code.function(), prefixOf(Stem, Number));
    Listed += "&" + prefixOf(Stem, Number) + "version, ";
  }
  return formatv("{0}\nstatic rcc_function {1} = {{\n"
                 "  {4}, {{{2}NULL}, {1}_source, {1}_dependencies, .draws = {3}\n};\n",
                 Text, Stem, Listed,
                 static_cast<int>(llvm::any_of(Versions, std::mem_fn(&Region::Draws))),
                 literalOf(Name));
}

} // namespace

std::string translate(Session &Owner, SEXP Frame, const std::string &Stem, llvm::StringRef Name) {
  Scopes Around{parentOf(Frame)};
  CompiledFunction &Code = Owner.resolve(Program::Closed, Around, Frame);
  Code.Names.attach(Around, Frame);
  const llvm::scope_exit Detach([&] { Code.Names.detach(); });
  std::optional<Refusal> Refused;
  try {
    const std::vector<Region> Versions = planVersions(Code, Around, Frame, Stem);
    std::string Text = writeFunction(Code, Versions, Stem, Name);
    reportGaps(Owner, Versions.back());
    return Text;
  } catch (Refusal &Why) {
    Refused = std::move(Why);
  }
  signalUnsupported(Owner, *Refused);
  return "";
}

} // namespace rcc::package
