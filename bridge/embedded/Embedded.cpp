#include "bridge/embedded/Embedded.h"

#include "bridge/r/RVersions.h"

#include <Rembedded.h>

#include <array>
#include <cstdlib>

namespace {

void startR() {
  setenv("R_HOME", RCC_R_HOME, 1);
  setenv("R_DEFAULT_PACKAGES", "utils,stats", 1);
  setenv("LC_ALL", "C.UTF-8", 1); // Source files are UTF-8, whatever the user's locale.
  std::array<char[16], 3> Words = {"rcc", "--vanilla", "--no-echo"};
  std::array<char *, 3> Arguments = {Words[0], Words[1], Words[2]};
  Rf_initEmbeddedR(Arguments.size(), Arguments.data());
  std::atexit(R_CleanTempDir);
}

} // namespace

void rcc_translate_file(const char *Library, const char *Path, bool ForDevice,
                        std::optional<std::string> &Text) {
  [[maybe_unused]] static const bool IsStarted = (startR(), true);
  SEXP Translate = PROTECT(R_ParseEvalString(
      "function(library, ...) "
      "loadNamespace('rccjit', lib.loc = c(library, .libPaths()))$translate_file(...)",
      R_BaseEnv));
  SEXP Call = PROTECT(Rf_lang4(Translate, R_NilValue, R_NilValue, Rf_ScalarLogical(ForDevice)));
  SETCADR(Call, Rf_mkString(Library));
  SETCADDR(Call, Rf_mkString(Path));
  if (SEXP Result = R_tryEval(Call, R_BaseEnv, nullptr); Result && Rf_isString(Result))
    Text = CHAR(STRING_ELT(Result, 0));
  UNPROTECT(2);
}
