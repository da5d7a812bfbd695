#include "bridge/package/Literals.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace rcc::package {

std::string literalOf(llvm::StringRef Text) {
  std::string Escaped;
  llvm::raw_string_ostream(Escaped).write_escaped(Text);
  return "\"" + llvm::join(llvm::split(Escaped, '?'), "\\?") + "\"";
}

std::vector<std::string> literalsOf(SEXP Strings) {
  std::vector<std::string> Literals;
  for (R_xlen_t I = 0; I < XLENGTH(Strings); ++I) {
    const char *Text = nullptr;
    callR([&] {
      SEXP Each = STRING_ELT(Strings, I);
      Text = Each == NA_STRING ? nullptr : Rf_translateCharUTF8(Each);
    });
    Literals.push_back(Text ? literalOf(Text) : "NULL");
  }
  return Literals;
}

} // namespace rcc::package
