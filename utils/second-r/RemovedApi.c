// RemovedApi.c: lets testthat load in R 4.6.
//
// conda-forge builds its R packages for R 4.5 only. Those of rlang and vctrs mention three routines
// that R 4.6 has removed, though nothing that the tests do calls them.
void Rf_error(const char *, ...);

#define REMOVED(name)                                                                              \
  void name(void) { Rf_error("a package built for R 4.5 called " #name ", which R 4.6 lacks"); }

REMOVED(SETLENGTH)
REMOVED(SET_GROWABLE_BIT)
REMOVED(SET_TRUELENGTH)
