set.seed(1)
path <- walks::walk(5000)
set.seed(1)
stopifnot(
  identical(path, cumsum(ifelse(runif(5000) < 0.5, 1, -1))),
  rccjit::jit_explain(walks::walk)$mode == "compiled",
  identical(walks::farthest(path, "below"), structure(max(0, -path), side = "below")),
  "compiled" %in% rccjit::jit_explain(walks::farthest)$mode
)
