\name{walk}
\alias{walk}
\alias{farthest}
\title{A random walk}
\description{Takes steps of one up or down, and finds how far they have led.}
\usage{
walk(n, bias = 0.5)
farthest(path, side = c("above", "below"))
}
\arguments{
\item{n}{The number of steps.}
\item{bias}{The chance of a step up.}
\item{path}{What \code{walk()} returned.}
\item{side}{Which side of the start to look at.}
}
\value{The position after each step; and the greatest distance from the start.}
\examples{
farthest(walk(1000))
}
