if vim.g.loaded_toolgist then
  return
end
vim.g.loaded_toolgist = true

vim.api.nvim_create_user_command("Toolgist", function(invocation)
  require("toolgist.commands").dispatch(invocation)
end, {
  nargs = "*",
  range = true,
  desc = "Run a tool, or look at its result",
  complete = function(...)
    return require("toolgist.commands").complete(...)
  end,
})

vim.api.nvim_create_autocmd("BufReadCmd", {
  group = vim.api.nvim_create_augroup("toolgist", {}),
  pattern = "toolgist://*",
  callback = function(event)
    require("toolgist.panel").read(event.buf)
  end,
})

-- Scheduled, so that it follows any call of setup() and does not hold up the first screen.
local watch = vim.schedule_wrap(function()
  require("toolgist.outside").watch()
end)
vim.api.nvim_create_autocmd({ "VimEnter", "DirChanged" }, {
  group = "toolgist",
  callback = function()
    watch()
  end,
})
if vim.v.vim_did_enter == 1 then
  watch()
end

for group, target in pairs({
  ToolgistCall = "Comment",
  ToolgistOk = "DiagnosticVirtualLinesOk",
  ToolgistFailed = "DiagnosticVirtualLinesError",
  ToolgistRunning = "DiagnosticVirtualLinesInfo",
  ToolgistLink = "Underlined",
  ToolgistGrey = "Comment",
  ToolgistRed = "DiagnosticError",
  ToolgistGreen = "DiagnosticOk",
  ToolgistYellow = "DiagnosticWarn",
  ToolgistBlue = "DiagnosticHint",
  ToolgistMagenta = "Special",
  ToolgistCyan = "DiagnosticInfo",
  ToolgistBold = "@markup.strong",
  ToolgistItalic = "@markup.italic",
  ToolgistUnderline = "@markup.underline",
}) do
  vim.api.nvim_set_hl(0, group, { link = target, default = true })
end
