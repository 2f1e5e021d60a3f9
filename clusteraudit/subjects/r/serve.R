# Answers the requests of process.py. Nothing here is in the global environment, which is the subject's.
local(envir = new.env(parent = baseenv()), {
  for (part in c("answers.R", "sources.R")) {
    sys.source(file.path(Sys.getenv("CLUSTERAUDIT_R"), part), environment())
  }
  pipes <- Sys.getenv(c("CLUSTERAUDIT_REQUESTS", "CLUSTERAUDIT_REPLIES"))
  folder <- getwd()
  subject <- script <- settings <- k_formal <- NULL

  reply <- function(sort, texts = character(), numbers = double()) {
    list(texts = enc2utf8(as.character(c(sort, texts))), numbers = as.double(numbers))
  }

  # An argument with no default is needed, unless the function may ask whether it is missing.
  described <- function(f) {
    defaults <- formals(args(f))
    asked <- asked_if_missing(body(f))
    unlist(lapply(names(defaults), function(name) {
      if (identical(defaults[[name]], quote(expr = ))) {
        is_optional <- name %in% asked || (is.null(script) && match(name, names(defaults)) > 2)
        return(c(name, if (is_optional) "other" else "needed", ""))
      }
      default <- defaults[[name]]
      if (is.numeric(default) && is.finite(default)) return(c(name, "number", as.character(default)))
      if (is.character(default)) c(name, "text", default) else c(name, "other", "")
    }))
  }

  asked_if_missing <- function(code) {
    names <- all.names(code)
    names[which(names %in% c("missing", "hasArg")) + 1]
  }

  # The call holds names and not values, since many functions keep or deparse their call.
  run <- function(x, k) {
    with_k <- if (!is.null(k) && !is.null(k_formal)) structure(list(quote(k)), names = k_formal)
    call <- as.call(c(quote(subject), quote(x), with_k, settings))
    eval(call, list(subject = subject, x = x, k = k), globalenv())
  }

  methods <- list(
    load = function(place, name, is_package) {
      if (is_package) {
        library(place, character.only = TRUE) # some, such as mclust, work only when attached
        home <- asNamespace(place)
      } else {
        script <<- normalizePath(place)
        source(script, keep.source = TRUE) # which reads it by lines, and so passes over a byte order mark
        home <- globalenv()
      }
      subject <<- get0(name, home, mode = "function", inherits = FALSE)
      if (!is.null(subject)) return(reply("formals", described(subject)))
      public <- if (is_package) getNamespaceExports(place) else ls(home)
      reply("unknown", Filter(function(each) is.function(get0(each, home)), sort(public)))
    },
    prepare = function(params, k_name) {
      settings <<- params
      k_formal <<- k_name
      reply("done")
    },
    reseed = function(seed) {
      set.seed(seed)
      reply("done")
    },
    call = function(x, n, k) {
      before <- serialize(x, NULL, xdr = FALSE)
      answer <- understood(run(x, k), n, k)
      wrote <- !identical(x, unserialize(before))
      reply(answer$sort, c(answer$cause, if (wrote) "wrote"), answer$numbers)
    },
    shape = function(x, n, k) {
      found <- unpacked(run(x, k))
      reply(found$shape, c(found$field, zero_may_be_noise(nzchar(found$field))))
    },
    versions = function() {
      package <- setdiff(utils::packageName(environment(subject)), c("base", "stats"))
      reply("texts", c(paste("R", getRversion()), if (length(package)) paste(package, getNamespaceVersion(package))))
    },
    objects_made = function(x, n, k) {
      run(x, k) # the first call also loads packages
      before <- gc(reset = TRUE)["Ncells", "used"]
      run(x, k)
      reply("count", numbers = gc()["Ncells", "max used"] - before)
    },
    files = function() reply("files", files_named(script, folder))
  )

  # The pipes are open only while they are used, so closeAllConnections() does no harm.
  receive <- function() {
    pipe <- file(pipes[[1]], "rb", raw = TRUE)
    on.exit(close(pipe))
    size <- readBin(pipe, "double")
    if (!length(size)) quit("no")
    unserialize(readBin(pipe, "raw", size))
  }

  send <- function(answer) {
    texts <- writeBin(answer$texts, raw(), useBytes = TRUE)
    sizes <- writeBin(c(length(texts), length(answer$numbers)), raw())
    pipe <- file(pipes[[2]], "wb", raw = TRUE)
    on.exit(close(pipe))
    writeBin(c(sizes, texts, writeBin(answer$numbers, raw())), pipe)
  }

  options(warn = -1)
  repeat {
    request <- receive()
    send(tryCatch(
      do.call(methods[[request$method]], request$arguments),
      error = function(error) reply("error", paste(conditionMessage(error), collapse = " "))
    ))
  }
})
