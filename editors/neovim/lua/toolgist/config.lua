--- The options in force. Only `setup()` changes them: nothing is read from the project.
local M = {}

M.options = {
  cmd = { "toolgist", "serve" },
  settings = {},
  timeout_seconds = 3600,
  follow = true,
  save = true,
  quickfix = true,
  split = nil,
}

function M.update(options)
  vim.validate("options", options, "table")
  for name, kind in pairs({
    cmd = "table",
    settings = "table",
    timeout_seconds = "number",
    follow = "boolean",
    save = "boolean",
    quickfix = "boolean",
    split = "string",
  }) do
    vim.validate(name, options[name], kind, true)
  end
  M.options = vim.tbl_deep_extend("force", M.options, options)
end

return M
