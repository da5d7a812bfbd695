#include <Rinternals.h>
SEXP new_vector(SEXPTYPE type);
