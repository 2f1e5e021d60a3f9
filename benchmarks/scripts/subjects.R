# Subjects with one fault each, which the environment variable MENDED takes away.
faulty <- Sys.getenv("MENDED") == ""
seen <- list()

single <- function(d, k) cutree(hclust(d, "single"), k)
tree <- function(d) hclust(d, if (faulty) "complete" else "single")
groups <- function(d, k) split(seq_len(attr(d, "Size")), cutree(tree(d), k))

chatty <- function(d, k, note) {
  cat(note)
  list(cluster = cutree(tree(d), k))
}

crashes <- function(d, k) {
  if (faulty && attr(d, "Size") == 6) stop("no")
  factor(letters[single(d, k)])
}

hangs <- function(d, k) {
  if (faulty && attr(d, "Size") == 6) Sys.sleep(600)
  single(d, k)
}

remembers <- function(d, k) {
  n <- as.character(attr(d, "Size"))
  if (!faulty || is.null(seen[[n]])) seen[[n]] <<- single(d, k)
  seen[[n]]
}

on_frame <- function(x, k) {
  numbers <- x[sapply(x, is.numeric)]
  if (faulty) numbers[[1]] <- numbers[[1]] + seq_len(nrow(x)) * max(abs(numbers))
  single(dist(numbers), k)
}
