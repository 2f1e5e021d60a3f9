# Turns what an R function returned into labels or a tree, or says why it is neither.

NOISE <- -1
LABEL_FIELDS <- c("cluster", "clustering", "classification", "membership")
ZERO_IS_NOISE <- c("dbscan", "fpc", "tclust", "trimcluster", "dynamicTreeCut")

nonsense <- function(...) list(sort = "nonsense", cause = paste0("it returned ", ...))

is_tree <- function(answer) inherits(answer, c("hclust", "twins", "dendrogram"))

from_tree <- function(answer, n) {
  tree <- stats::as.hclust(answer)
  if (!identical(dim(tree$merge), as.integer(c(n - 1, 2))) || length(tree$height) != n - 1) {
    return(nonsense("a tree of ", NROW(tree$merge) + 1, " objects for ", n))
  }
  if (anyNA(tree$merge)) return(nonsense("a tree whose merges make no tree"))
  list(sort = "tree", numbers = c(tree$merge, tree$height))
}

from_groups <- function(groups, n) {
  members <- unlist(groups, use.names = FALSE)
  if (length(strangers <- setdiff(members, seq_len(n)))) {
    return(nonsense("groups with ", strangers[1], ", which is no object from 1 to ", n))
  }
  if (twice <- anyDuplicated(members)) {
    return(nonsense("groups that overlap: object ", members[twice], ", counted from 1, is in two"))
  }
  if (length(absent <- setdiff(seq_len(n), members))) {
    return(nonsense("groups that leave out object ", absent[1], ", counted from 1"))
  }
  list(sort = "labels", numbers = rep(seq_along(groups), lengths(groups))[order(members)])
}

# R's packages number clusters from 1 and call noise 0, but ported code numbers them from 0 to k - 1.
zero_may_be_noise <- function(in_field) in_field || any(ZERO_IS_NOISE %in% loadedNamespaces())
zero_is_noise <- function(labels, k, in_field) zero_may_be_noise(in_field) && (is.null(k) || max(labels) >= k)

from_labels <- function(labels, n, k, in_field) {
  if (length(labels) != n) return(nonsense(length(labels), " labels for ", n, " objects"))
  if (anyNA(labels)) {
    return(nonsense("NA as the label of object ", which(is.na(labels))[1], ", counted from 1 (noise is -1)"))
  }
  if (is.numeric(labels)) {
    labels <- as.double(labels)
    if (any(labels == 0) && zero_is_noise(labels, k, in_field)) labels[labels == 0] <- NOISE
    return(list(sort = "labels", numbers = labels))
  }
  names <- as.character(labels)
  list(sort = "labels", numbers = ifelse(names == as.character(NOISE), NOISE, match(names, names)))
}

# The answer itself, its shape, and the field that held it, if one did.
unpacked <- function(answer) {
  if (is_tree(answer)) return(list(answer = answer, shape = "tree", field = ""))
  # Asked of the bare list, since some classes have a `names` and a `[[` of their own.
  fields <- if (is.list(answer)) unclass(answer)
  field <- c(LABEL_FIELDS[LABEL_FIELDS %in% names(fields)], "")[1]
  if (nzchar(field)) answer <- fields[[field]]
  if (is.data.frame(answer) && length(answer) == 1) answer <- answer[[1]]
  is_group <- function(item) is.null(item) || is.numeric(item)
  shape <- "unknown"
  if (is.atomic(answer) && !is.null(answer)) shape <- "labels"
  if (is.list(answer) && !is.data.frame(answer) && all(vapply(answer, is_group, TRUE))) shape <- "groups"
  list(answer = answer, shape = shape, field = field)
}

understood <- function(returned, n, k) {
  found <- unpacked(returned)
  switch(found$shape,
    tree = from_tree(found$answer, n),
    labels = from_labels(found$answer, n, k, nzchar(found$field)),
    groups = from_groups(found$answer, n),
    nonsense("an object of class ", class(found$answer)[1], " in place of labels, groups or a tree")
  )
}
