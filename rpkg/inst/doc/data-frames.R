## ---- include = FALSE-------------------------------------------------------------------------
knitr::opts_chunk$set(collapse = TRUE, comment = "#>", error = FALSE)
options(width = 96, keep.source = TRUE)

## ---------------------------------------------------------------------------------------------
library(rccjit)

set.seed(1)
n <- 1500
people <- data.frame(
  age = sample(40:80, n, replace = TRUE),
  smoker = runif(n) < 0.2,
  state = factor(rep("well", n), c("well", "ill", "dead")),
  cost = 0
)

yearly_risk <- function(age, smoker) plogis(-9 + 0.085 * age + 0.7 * smoker)

simulate <- function(people, years) {
  for (year in seq_len(years)) {
    for (i in seq_len(nrow(people))) {
      if (people$state[i] == "dead") next
      risk <- yearly_risk(people$age[i], people$smoker[i])
      if (people$state[i] == "ill") {
        people$cost[i] <- people$cost[i] + 4000 / 1.03^year
        if (runif(1) < 3 * risk) people$state[i] <- "dead"
      } else if (runif(1) < risk) {
        people$state[i] <- "ill"
      }
      people[i, "age"] <- people[i, "age"] + 1L
    }
  }
  people
}

## ---------------------------------------------------------------------------------------------
jit_compare(simulate, people, 3)

## ---------------------------------------------------------------------------------------------
fast <- jit(simulate)
population <- people[rep(seq_len(n), 100), ]
after <- fast(population, 20)
aggregate(cost ~ smoker + state, after, mean)
jit_explain(fast)

