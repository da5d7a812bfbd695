#include "backend/RuntimeHeaders.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace rcc {
namespace {

constexpr EmbeddedHeader Headers[] = {
#include "RuntimeHeaders.inc"
};

void expand(StringRef Name, StringSet<> &Included, std::string &Text) {
  if (!Included.insert(Name).second)
    return;
  const StringRef Own = std::ranges::find(Headers, Name, &EmbeddedHeader::Name)->Text;
  for (StringRef Line : split(Own, '\n'))
    if (Line.consume_front("#include \""))
      expand(Line.split('"').first, Included, Text);
    else if (Line != "#pragma once" && !(Line.empty() && Text.ends_with("\n\n")))
      Text += Line.str() + "\n";
}

} // namespace

ArrayRef<EmbeddedHeader> runtimeHeaders() { return Headers; }

std::string packageRuntime() {
  StringSet<> Included;
  std::string Text;
  expand("rcc_package.h", Included, Text);
  return Text;
}

} // namespace rcc
