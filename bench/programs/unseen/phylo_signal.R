# Permutation test for phylogenetic signal using parsimony and contrasts on a nested-list tree.
is.tip <- function(node) !is.null(node$label)

fitch <- function(node, habitat) {
  if (is.tip(node)) return(list(set = habitat[[node$label]], steps = 0))
  l <- fitch(node$left, habitat); r <- fitch(node$right, habitat)
  both <- intersect(l$set, r$set)
  if (length(both) > 0) list(set = both, steps = l$steps + r$steps)
  else list(set = union(l$set, r$set), steps = l$steps + r$steps + 1)
}

contrasts.ss <- function(tree, trait) {
  pics <- c()
  down <- function(node) {
    if (is.tip(node)) return(c(x = trait[[node$label]], v = node$length))
    a <- down(node$left); b <- down(node$right)
    pics <<- c(pics, (a["x"] - b["x"]) / sqrt(a["v"] + b["v"]))
    w <- 1 / c(a[["v"]], b[["v"]])
    c(x = sum(w * c(a["x"], b["x"])) / sum(w), v = node$length + 1 / sum(w))
  }
  down(tree)
  mean(pics^2)
}

f <- function(tree, habitat, size, nperm, seed) {
  set.seed(seed)
  shuffle <- function(x) { names(x) <- sample(names(x)); x }
  obs <- c(steps = fitch(tree, habitat)$steps, pic = contrasts.ss(tree, size))
  null <- matrix(0, nperm, 2)
  for (i in 1:nperm) {
    null[i, 1] <- fitch(tree, shuffle(habitat))$steps
    null[i, 2] <- contrasts.ss(tree, shuffle(size))
  }
  list(observed = obs, expected = colMeans(null),
       p = (colSums(sweep(null, 2, obs, "<=")) + 1) / (nperm + 1))
}

inputs <- function(scale) {
  set.seed(1859)
  spp <- paste0("Anolis_sp", 1:90)
  grow <- function(tips) {
    if (length(tips) == 1) return(list(label = tips, length = rexp(1) + 0.05))
    k <- sample(length(tips) - 1, 1)
    list(left = grow(tips[1:k]), right = grow(tips[-(1:k)]), length = rexp(1) + 0.05)
  }
  hab <- rep(sample(c("trunk", "twig", "grass", "crown"), 45, TRUE), each = 2)
  list(tree = grow(spp), habitat = setNames(hab, spp), size = setNames(cumsum(rnorm(90)), spp),
       nperm = round(300 * scale), seed = 1)
}
