# .Call(C_commented)
three <- function() .Call(C_three)
absent <- function() .Call("absent", ".Call(C_quoted)")
