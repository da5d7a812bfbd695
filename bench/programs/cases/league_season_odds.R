# Simulates football seasons match by match to estimate title and relegation odds.
record_result <- function(standings, team, scored, conceded) {
  standings[team, "gf"] <- standings[team, "gf"] + scored
  standings[team, "ga"] <- standings[team, "ga"] + conceded
  earned <- if (scored > conceded) 3 else if (scored == conceded) 1 else 0
  standings[team, "points"] <- standings[team, "points"] + earned
  standings
}

play_season <- function(teams, fixtures) {
  standings <- data.frame(team = teams$name, points = 0, gf = 0, ga = 0, row.names = teams$name)
  for (m in seq_len(nrow(fixtures))) {
    home <- teams[teams$name == fixtures$home[m], ]
    away <- teams[teams$name == fixtures$away[m], ]
    goals <- rpois(2, exp(c(0.35 + home$attack - away$defence, 0.1 + away$attack - home$defence)))
    standings <- record_result(standings, home$name, goals[1], goals[2])
    standings <- record_result(standings, away$name, goals[2], goals[1])
  }
  standings <- standings[with(standings, order(-points, ga - gf, -gf)), ]
  standings$position <- seq_len(nrow(standings))
  standings
}

f <- function(teams, n_seasons) {
  fixtures <- expand.grid(home = teams$name, away = teams$name, stringsAsFactors = FALSE)
  fixtures <- subset(fixtures, home != away)
  seasons <- NULL
  for (s in seq_len(n_seasons)) {
    seasons <- rbind(seasons, cbind(season = s, play_season(teams, fixtures)))
  }
  odds <- lapply(split(seasons, seasons$team), function(d) {
    data.frame(team = d$team[1], points = mean(d$points), title = mean(d$position == 1),
               relegated = mean(d$position > nrow(teams) - 2))
  })
  do.call(rbind, odds)
}

inputs <- function(scale) {
  set.seed(204)
  name <- c("Ashby", "Brigg", "Corby", "Dover", "Ely", "Frome", "Goole", "Hythe", "Ilkley", "Kelso")
  list(teams = data.frame(name, attack = rnorm(10, 0, 0.25), defence = rnorm(10, 0, 0.2)),
       n_seasons = ceiling(14 * scale))
}
