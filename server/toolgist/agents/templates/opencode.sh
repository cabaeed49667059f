toolgist_folder=${TOOLGIST_COPY-}
export -n TOOLGIST_COPY

toolgist_copy() {
  command tee "$toolgist_folder/output" >&9 && : >"$toolgist_folder/whole"
}

# toolgist_run SHELL FLAGS COMMAND...
# The agent gets the output as it comes, and the plugin a copy, since the agent can lose some of it.
toolgist_run() {
  toolgist_hold "$@"
  exit
}
